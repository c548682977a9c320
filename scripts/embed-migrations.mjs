// Compiles migrations/<engine>/*.sql into a module, so the SQL travels with the code.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname, "..");

for (const engine of readdirSync(join(root, "migrations"))) {
  const folder = join(root, "migrations", engine);
  const migrations = readdirSync(folder)
    .filter((file) => file.endsWith(".sql"))
    .sort()
    .map((file) => ({
      version: Number.parseInt(file, 10),
      name: file.slice(0, -".sql".length),
      sql: readFileSync(join(folder, file), "utf8"),
    }));
  const source = `// Generated from migrations/${engine}.
export const MIGRATIONS: readonly { version: number; name: string; sql: string }[] = ${JSON.stringify(migrations, null, 2)};
`;
  const target = join(root, "packages", `memory-${engine}`, "src", "migrations.generated.ts");
  if (!existsSync(target) || readFileSync(target, "utf8") !== source) writeFileSync(target, source);
}
