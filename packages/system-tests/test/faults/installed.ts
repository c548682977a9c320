import { optionalServer, postgresProgram, startLocalRedis } from "@casemem/testkit/servers";

const hasPostgres = (await optionalServer(async () => postgresProgram("postgres"))) !== undefined;
const redis = await optionalServer(startLocalRedis);
await redis?.stop();

/** Whether this machine has the programs to run a place's server. */
export function installed(place: string): boolean {
  if (place === "postgres") return hasPostgres;
  return !place.startsWith("redis") || redis !== undefined;
}
