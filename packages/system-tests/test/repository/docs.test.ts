import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { root, workspacePackages } from "../../../../scripts/workspace.mjs";

const manual = readdirSync(join(root, "docs")).filter((file) => file.endsWith(".md"));
const pages = [
  ...["README.md", "CONTRIBUTING.md", "CHANGELOG.md", "SECURITY.md"].map((file) => join(root, file)),
  ...manual.map((file) => join(root, "docs", file)),
  ...workspacePackages().map(({ path }) => join(path, "README.md")),
];

test("every example compiles against the built packages", () => {
  const folder = join(root, "node_modules", ".casemem-docs");
  mkdirSync(folder, { recursive: true });
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const write = (file, content) =>
    writeFileSync(join(folder, file), typeof content === "string" ? content : JSON.stringify(content));

  let examples = 0;
  for (const page of pages) {
    for (const [, code] of readFileSync(page, "utf8").matchAll(/^```ts\n([\s\S]*?)^```$/gm)) {
      write(`${relative(root, page).replaceAll("/", "-")}-${examples++}.ts`, `${code}export {};\n`);
    }
  }
  // Examples import as an application would, so the folder links to every package and to what those depend on.
  for (const { path, manifest } of workspacePackages()) {
    link(folder, manifest.name, path);
    for (const name of Object.keys({ ...manifest.dependencies, ...manifest.devDependencies }))
      link(folder, name, join(path, "node_modules", name));
  }
  write("store.d.ts", 'declare const store: import("@casemem/core").MemoryStore;\n');
  write("package.json", { type: "module" });
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: "nodenext",
    target: "es2023",
    lib: ["es2024", "esnext.disposable"],
    types: ["node"],
  };
  write("tsconfig.json", {
    compilerOptions,
    files: readdirSync(folder).filter((file) => file.endsWith(".ts")),
  });

  const { stdout, status } = spawnSync(
    process.execPath,
    [join(root, "node_modules/typescript/bin/tsc"), "-p", folder],
    { encoding: "utf8" },
  );
  expect(examples).toBeGreaterThan(20);
  expect({ stdout, status }).toEqual({ stdout: "", status: 0 });
});

function link(folder, name, target) {
  const path = join(folder, "node_modules", name);
  mkdirSync(dirname(path), { recursive: true });
  if (!existsSync(path)) symlinkSync(target, path, "junction");
}

test("every link leads to a file and a heading", () => {
  const anchorsOf = (file) =>
    [...readFileSync(file, "utf8").matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w\- ]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages.flatMap((page) =>
    [
      ...readFileSync(page, "utf8")
        .replace(/^```[\s\S]*?^```$/gm, "")
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g),
    ]
      .filter(([, file, anchor]) => {
        const target = file ? join(dirname(page), file) : page;
        return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([text]) => `${relative(root, page)} ${text}`),
  );
  expect(broken).toEqual([]);
});

test("the README lists every page of the manual", () => {
  const readme = readFileSync(join(root, "README.md"), "utf8");
  expect(manual.filter((file) => !readme.includes(`(docs/${file})`))).toEqual([]);
});
