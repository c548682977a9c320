import { execFileSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { type LocalRedis, postgresProgram, type TestServer } from "@casemem/testkit/servers";

type Backup = (server: TestServer) => Promise<() => unknown>;

const copyOfFile: Backup = async ({ url }) => {
  const path = url.slice(url.indexOf(":") + 1);
  copyFileSync(path, `${path}.backup`);
  return () => copyFileSync(`${path}.backup`, path);
};

/** Each takes a backup with the engine's own means, and resolves to the way to restore it. SQLite must be closed. */
export const BACKUPS: Record<"json" | "sqlite" | "postgres" | "redis", Backup> = {
  json: copyOfFile,
  sqlite: copyOfFile,
  async postgres({ url }) {
    const input = execFileSync(postgresProgram("pg_dump"), ["--clean", url]);
    return () => execFileSync(postgresProgram("psql"), ["-X", "-v", "ON_ERROR_STOP=1", url], { input });
  },
  async redis(given) {
    const server = given as LocalRedis;
    await server.command("SAVE");
    copyFileSync(join(server.dataDir, "dump.rdb"), join(server.dataDir, "backup"));
    return async () => {
      await server.crash();
      copyFileSync(join(server.dataDir, "backup"), join(server.dataDir, "dump.rdb"));
      await server.start();
    };
  },
};
