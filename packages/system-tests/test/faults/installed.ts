import { optionalServer, postgresProgram, startLocalRedis } from "@casemem/testkit/servers";

const hasPostgres = (await optionalServer(async () => postgresProgram("postgres"))) !== undefined;
const redis = await optionalServer(startLocalRedis);
await redis?.stop();

/** Whether this machine has the programs to run a backend's server. */
export function installed(backend: string): boolean {
  if (backend === "postgres") return hasPostgres;
  return !backend.startsWith("redis") || redis !== undefined;
}
