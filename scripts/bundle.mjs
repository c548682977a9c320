// Builds the root package's command. It needs neither pnpm nor tsc, so it also runs when npm installs from git.
import "./assemble-scan.mjs";
import "./build-inspector.mjs";
import "./embed-migrations.mjs";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { writeLicences } from "./licences.mjs";
import { root, sourceEntries } from "./workspace.mjs";

/** Every command needs these, and loading their hundreds of files would double its time. */
const COPIED_IN = /^(inversify|@inversifyjs\/.*|uuid)$/;

const { dependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const outdir = join(root, "dist");
rmSync(outdir, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: { casemem: join(root, "packages/cli/src/bin.ts") },
  outdir,
  absWorkingDir: root,
  alias: sourceEntries(),
  external: Object.keys(dependencies),
  bundle: true,
  splitting: true,
  platform: "node",
  format: "esm",
  target: "node20",
  metafile: true,
  logLevel: "warning",
});
writeLicences(metafile, outdir);

const undeclared = Object.keys(metafile.inputs)
  .flatMap((file) => /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1] ?? [])
  .filter((name) => !COPIED_IN.test(name));
if (undeclared.length > 0)
  throw new Error(`Add to the root package's dependencies: ${[...new Set(undeclared)].join(", ")}`);
