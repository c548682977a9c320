// Builds dist/cjs in each package whose exports have a `require` condition. It serves loaders that cannot require an
// ES module, such as Jest. Node and bundlers take the ES build from `require` too, and so hold one copy.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build, transform } from "esbuild";
import { writeLicences } from "./licences.mjs";
import { root, sourceEntries, workspacePackages } from "./workspace.mjs";

/** These have no CommonJS form, so they are copied in. */
const ESM_ONLY = [
  "@secretlint/secretlint-rule-preset-recommend",
  "hucre",
  "inversify",
  "jose",
  "marked",
  "p-limit",
  "p-map",
  "p-retry",
];

async function buildPackage({ path, manifest }, sources) {
  if (!manifest.exports?.["."]?.require) return;
  const entryPoints = Object.entries(manifest.exports).map(([subpath, target]) => {
    const name = manifest.name + subpath.slice(1);
    if (!target.require) throw new Error(`Give ${name} the same conditions as its package's main export.`);
    return { in: sources[name], out: target.require.replace(/^\.\/dist\/cjs\/|\.js$/g, "") };
  });
  const outdir = join(path, "dist", "cjs");
  const declared = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
  // Entry points must share their modules, and esbuild splits only ES output. Each file is converted afterwards.
  const { outputFiles, metafile } = await build({
    entryPoints,
    outdir,
    absWorkingDir: root,
    external: declared.filter((name) => !ESM_ONLY.includes(name)),
    define: { COMMONJS_BUILD: "true" },
    bundle: true,
    splitting: true,
    platform: "node",
    format: "esm",
    target: "node20",
    metafile: true,
    write: false,
  });

  function write(file, text) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
  rmSync(outdir, { recursive: true, force: true });
  const toCommonJs = { format: "cjs", platform: "node", supported: { "dynamic-import": false } };
  for (const file of outputFiles)
    write(file.path, `"use strict";\n${(await transform(file.text, toCommonJs)).code}`);
  write(join(outdir, "package.json"), '{ "type": "commonjs" }\n');
  writeLicences(metafile, outdir);
}

const sources = sourceEntries();
await Promise.all(workspacePackages().map((each) => buildPackage(each, sources)));
