// Bundles the inspector into a module of the server, so that its page travels with the code.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { root } from "./workspace.mjs";

const source = join(root, "packages/inspector/src");
const target = join(root, "packages/server/src/inspector/bundle.generated.ts");
const licence = readFileSync(join(root, "node_modules/preact/LICENSE"), "utf8");

const { outputFiles } = await build({
  entryPoints: [join(source, "main.tsx"), join(source, "style/index.css")],
  outdir: "unwritten",
  write: false,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  banner: { js: `/* Includes Preact. ${licence.replace(/\s+/g, " ")}*/` },
  logLevel: "warning",
});
const [script, style] = [".js", ".css"].map((ending) =>
  JSON.stringify(outputFiles.find(({ path }) => path.endsWith(ending)).text),
);
const text = `export const SCRIPT: string = ${script};\nexport const STYLE: string = ${style};\n`;
// An untouched file spares tsc a rebuild.
if (!existsSync(target) || readFileSync(target, "utf8") !== text) writeFileSync(target, text);
