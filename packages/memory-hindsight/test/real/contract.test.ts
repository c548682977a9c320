import { execFile } from "node:child_process";
import { promisify } from "node:util";
import backend from "@casemem/memory-hindsight";
import { NO_SERVICE_HAS, realFixture } from "@casemem/test-support/services";
import { runCaseMemoryStoreContract } from "@casemem/testkit";
import { postgresProgram, startLocalPostgres } from "@casemem/testkit/servers";
import { afterAll, beforeAll } from "vitest";
import { startHindsight } from "./server.js";
import { startStubEmbedder } from "./stub-embedder.js";

const servers = {};

beforeAll(async () => {
  servers.postgres = await startLocalPostgres({ settings: { fsync: "off" } });
  servers.embedder = await startStubEmbedder();
  servers.hindsight = await startHindsight(servers.postgres.url, servers.embedder.url);
});

afterAll(async () => {
  for (const server of Object.values(servers).reverse()) await server.stop();
});

async function dump() {
  const flags = ["--data-only", servers.postgres.url];
  return (await promisify(execFile)(postgresProgram("pg_dump"), flags, { maxBuffer: 2 ** 28 })).stdout;
}

runCaseMemoryStoreContract(
  "hindsight, real server",
  async (options) => ({
    ...(await realFixture(backend, `hindsight+${servers.hindsight.url}`, options)),
    dump,
  }),
  { lacks: [...NO_SERVICE_HAS, "keyword-search"] },
);
