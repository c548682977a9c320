import { join } from "node:path";
import { jsonStore } from "@casemem/memory-json";
import { childRunner, opener, temporaryFolder } from "./files.js";

export * from "./files.js";

export const temporaryPath = () => join(temporaryFolder(), "store.json");
export const open = opener(jsonStore);
export const child = childRunner(
  join(import.meta.dirname, "../../memory-json"),
  'import { jsonStore } from "./dist/index.js";',
);
