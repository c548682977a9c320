import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, relative } from "node:path";
import { VERSION } from "@casemem/core/internal";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { root, sourceEntries, workspacePackages } from "../../../../scripts/workspace.mjs";

const published = workspacePackages().filter(({ manifest }) => !manifest.private);
const packageOf = (specifier) => specifier.match(/^(@[^/]+\/)?[^/]+/)[0];

function importsOf(path) {
  return readdirSync(join(path, "src"), { recursive: true })
    .filter((file) => file.endsWith(".ts"))
    .map((file) => join(path, "src", file))
    .flatMap((file) =>
      [
        ...readFileSync(file, "utf8").matchAll(
          /(?:^(?:import|export|\}) (?:[^"\n]* )?from |^import |\bimport\(\s*)"([^"]+)"/gm,
        ),
      ].map(([, specifier]) => ({ file, specifier })),
    );
}

test.each(published)(
  "$folder imports only downwards, and only what it declares",
  ({ folder, path, manifest }) => {
    const declared = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
    const allowed = ({ file, specifier }) => {
      if (specifier.startsWith("."))
        return !relative(join(path, "src"), join(dirname(file), specifier)).startsWith("..");
      if (isBuiltin(specifier)) return true;
      const name = packageOf(specifier);
      const sibling = name.startsWith("@casemem/");
      return (
        declared.includes(name) &&
        (!sibling ||
          folder === "cli" ||
          (folder === "server" && ["@casemem/admin", "@casemem/agents"].includes(name)) ||
          (name === "@casemem/core" && specifier !== "@casemem/core/container"))
      );
    };
    const imports = importsOf(path);
    expect(imports.length).toBeGreaterThan(0);
    expect(imports.filter((entry) => !allowed(entry))).toEqual([]);
  },
);

test("only @casemem/core/container loads inversify", async () => {
  const alias = sourceEntries();
  const loading = [];
  for (const [name, entry] of Object.entries(alias)) {
    const { metafile } = await build({
      entryPoints: [entry],
      alias,
      bundle: true,
      packages: "external",
      platform: "node",
      format: "esm",
      write: false,
      metafile: true,
    });
    if (
      Object.values(metafile.outputs)[0].imports.some(({ path }) =>
        /^(inversify|reflect-metadata)/.test(path),
      )
    )
      loading.push(name);
  }
  expect(loading).toEqual(["@casemem/core/container"]);
});

test("the root package asks for the same versions as the packages that it bundles", () => {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  // The bundle carries these two itself.
  const { inversify, uuid } = devDependencies;
  const bundled = published
    .filter(({ folder }) => folder !== "testkit" && folder !== "embed-local")
    .flatMap(({ manifest }) => Object.entries(manifest.dependencies ?? {}));
  expect({ ...dependencies, inversify, uuid }).toEqual(
    Object.fromEntries(bundled.filter(([name]) => !name.startsWith("@casemem/"))),
  );
});

test("every package has the version that the code states", () => {
  const manifests = [
    JSON.parse(readFileSync(join(root, "package.json"), "utf8")),
    ...workspacePackages().map(({ manifest }) => manifest),
  ];
  expect(new Set(manifests.map(({ version }) => version))).toEqual(new Set([VERSION]));
});
