import { join } from "node:path";
import { jsonStore } from "@casemem/memory-json";
import { childRunner, opener, temporaryFolder } from "../../core/test/file-backend-support.js";

export * from "../../core/test/file-backend-support.js";

export const temporaryPath = () => join(temporaryFolder(), "store.json");
export const open = opener(jsonStore);
export const child = childRunner(
  join(import.meta.dirname, ".."),
  'import { jsonStore } from "./dist/index.js";',
);
