// Builds the root package's command. It needs neither pnpm nor tsc, so it also runs when npm installs from git.
import "./assemble-scan.mjs";
import "./build-inspector.mjs";
import "./embed-migrations.mjs";
import { readFileSync, rmSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { build } from "esbuild";
import { root, sourceEntries } from "./workspace.mjs";

rmSync(join(root, "dist"), { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: { casemem: join(root, "packages/cli/src/bin.ts") },
  outdir: join(root, "dist"),
  alias: sourceEntries(),
  bundle: true,
  splitting: true,
  packages: "external",
  platform: "node",
  format: "esm",
  target: "node20",
  metafile: true,
  logLevel: "warning",
});

const { dependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const undeclared = Object.values(metafile.outputs)
  .flatMap(({ imports }) => imports)
  .filter(({ external, path }) => external && !isBuiltin(path))
  .map(({ path }) => path.match(/^(@[^/]+\/)?[^/]+/)[0])
  .filter((name) => !(name in dependencies));
if (undeclared.length > 0)
  throw new Error(`Add to the root package's dependencies: ${[...new Set(undeclared)].join(", ")}`);
