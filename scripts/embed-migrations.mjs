// Compiles migrations/<engine>/*.sql, and those in its optional/ folder, into a module,
// so the SQL travels with the code.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./workspace.mjs";

function declare(constant, folder) {
  const migrations = readdirSync(folder)
    .filter((file) => file.endsWith(".sql"))
    .sort()
    .map((file) => {
      const sql = readFileSync(join(folder, file), "utf8");
      return {
        version: Number.parseInt(file, 10),
        name: file.slice(0, -".sql".length),
        olderCanUse: sql.startsWith("-- Older releases can use the store: yes"),
        sql,
      };
    });
  const type = "readonly { version: number; name: string; olderCanUse: boolean; sql: string }[]";
  return `export const ${constant}: ${type} = ${JSON.stringify(migrations, null, 2)};\n`;
}

for (const engine of readdirSync(join(root, "migrations"))) {
  const folder = join(root, "migrations", engine);
  const optional = join(folder, "optional");
  let source = `// Generated from migrations/${engine}.\n${declare("MIGRATIONS", folder)}`;
  if (existsSync(optional)) source += declare("OPTIONAL_MIGRATIONS", optional);
  const target = join(root, "packages", `memory-${engine}`, "src", "migrations.generated.ts");
  if (!existsSync(target) || readFileSync(target, "utf8") !== source) writeFileSync(target, source);
}
