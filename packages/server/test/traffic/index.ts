import { nativeTraffic } from "./native.js";

/** For each protocol, a function from a key's grant to an arbitrary of `{ method, path, body?, headers? }`. */
export const TRAFFIC = {
  native: nativeTraffic,
};
