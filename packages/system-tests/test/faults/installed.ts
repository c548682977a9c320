import { optionalServer, postgresProgram, startLocalRedis } from "@casemem/testkit/servers";
import { onTestFinished } from "vitest";
import { openAt, startBackend } from "../../src/faults/backends.js";

const hasPostgres = (await optionalServer(async () => postgresProgram("postgres"))) !== undefined;
const redis = await optionalServer(startLocalRedis);
await redis?.stop();

/** Whether this machine has the programs to run a backend's server. */
export function installed(backend: string): boolean {
  if (backend === "postgres") return hasPostgres;
  return !backend.startsWith("redis") || redis !== undefined;
}

/** An admin's store on a new server or file. Both go when the test ends. */
export async function newStore(backend) {
  const server = await startBackend(backend);
  onTestFinished(() => server.stop());
  const store = await openAt(server.url);
  onTestFinished(() => store.close());
  return { store, server };
}
