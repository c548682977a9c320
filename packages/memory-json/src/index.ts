import { type BackendDescriptor, defineBackend } from "@casemem/core";
import { jsonStore } from "./store.js";
import { pathOf } from "./url.js";

export { type JsonStoreOptions, jsonStore } from "./store.js";

const backend: BackendDescriptor = defineBackend({
  name: "json",
  priority: 20,
  schemes: ["json"],
  defaultUrl: "json:casemem.json",
  options: [],
  open: async (url, options) => jsonStore({ ...options, path: pathOf(url) }),
});

export default backend;
