import { join } from "node:path";
// TypeScript 7 has no compiler API, so its declarations are read with version 6.
import ts from "typescript-api";
import { expect, test } from "vitest";
import { workspacePackages } from "../../../../scripts/workspace.mjs";

const published = workspacePackages().filter(({ manifest }) => manifest.exports && !manifest.private);
const entryPoints = ({ path, manifest }) =>
  Object.entries(manifest.exports)
    .filter(([subpath]) => subpath !== "./internal")
    .map(([subpath, { types }]) => ({
      specifier: manifest.name + subpath.slice(1),
      file: join(path, types),
    }));

const program = ts.createProgram(
  published.flatMap(entryPoints).map(({ file }) => file),
  { module: ts.ModuleKind.NodeNext, types: [] },
);
const checker = program.getTypeChecker();
const printer = ts.createPrinter({ removeComments: true });
const resolved = (symbol) =>
  symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
const statementOf = (node) => (ts.isVariableDeclaration(node) ? node.parent.parent : node);
const byName = (a, b) => (a.name < b.name ? -1 : 1);

function declarationOf(symbol) {
  return symbol.declarations
    .map((node) => printer.printNode(ts.EmitHint.Unspecified, statementOf(node), node.getSourceFile()))
    .map((text) => text.replace(/^(export )?(declare )?/, ""))
    .join("\n");
}

/** Adds to `found` the package's own top-level declarations that `node` names. */
function collectNamed(node, folder, found) {
  const named = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
  const symbol = named && resolved(named);
  const [declaration] = symbol?.declarations ?? [];
  const isTopLevel = declaration && ts.isSourceFile(statementOf(declaration).parent ?? declaration);
  if (isTopLevel && declaration.getSourceFile().fileName.startsWith(folder)) found.add(symbol);
  ts.forEachChild(node, (child) => collectNamed(child, folder, found));
}

/** Each exported symbol by name, then the types that they mention. No file is named, so a move changes nothing. */
function publicTypes(workspacePackage) {
  const exported = new Set();
  const sections = entryPoints(workspacePackage).map(({ specifier, file }) => {
    const symbols = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
    const declarations = symbols.toSorted(byName).map((symbol) => {
      exported.add(resolved(symbol));
      const alias = symbol.name === resolved(symbol).name ? "" : `// As ${symbol.name}\n`;
      return alias + declarationOf(resolved(symbol));
    });
    return [`// Exported by ${specifier}`, ...declarations].join("\n");
  });
  const reached = new Set(exported);
  for (const { declarations } of reached) {
    for (const node of declarations) collectNamed(node, join(workspacePackage.path, "dist"), reached);
  }
  const mentioned = [...reached].filter((symbol) => !exported.has(symbol)).sort(byName);
  if (mentioned.length > 0)
    sections.push(["// Mentioned above, but not exported", ...mentioned.map(declarationOf)].join("\n"));
  return `${sections.join("\n\n")}\n`;
}

// A difference here is a change to the public API. docs/compatibility.md says which are allowed.
test.each(published)("$folder keeps its public types", async (workspacePackage) => {
  await expect(publicTypes(workspacePackage)).toMatchFileSnapshot(`fixtures/${workspacePackage.folder}.txt`);
});
