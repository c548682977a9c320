// Assembles the vector scan from WebAssembly text into a module, so that the bytes travel with the code.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import loadWabt from "wabt";
import { root } from "./workspace.mjs";

const folder = join(root, "packages/core/src/recall/vectors");
const parsed = (await loadWabt()).parseWat("scan.wat", readFileSync(join(folder, "scan.wat"), "utf8"));
parsed.validate();
const bytes = Buffer.from(parsed.toBinary({}).buffer);
const source = `// Generated from scan.wat.\nexport const SCAN_WASM: string = "${bytes.toString("base64")}";\n`;
const target = join(folder, "scan.generated.ts");
if (!existsSync(target) || readFileSync(target, "utf8") !== source) writeFileSync(target, source);
