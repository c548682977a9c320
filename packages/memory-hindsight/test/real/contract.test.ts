import { execFile } from "node:child_process";
import { promisify } from "node:util";
import backend from "@casemem/memory-hindsight";
import { browse, NO_SERVICE_HAS, realFixture, scope } from "@casemem/test-support/services";
import { runCaseMemoryStoreContract } from "@casemem/testkit";
import { postgresProgram, startLocalPostgres } from "@casemem/testkit/servers";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { START_MS, startHindsight } from "./server.js";
import { startStubEmbedder } from "./stub-embedder.js";

const servers = {};

beforeAll(async () => {
  servers.postgres = await startLocalPostgres({ settings: { fsync: "off" } });
  servers.embedder = await startStubEmbedder();
  servers.hindsight = await startHindsight(servers.postgres.url, servers.embedder.url);
}, START_MS + 20_000);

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

it("returns a memory that Hindsight finds only by its link to another", async () => {
  const url = `hindsight+${servers.hindsight.url}`;
  const { store, cleanup } = await realFixture(backend, url, { principal: { tenantId: scope.tenantId } });
  onTestFinished(() => store.close().then(cleanup));
  const linked = "left behind the blue garden shed";
  await store.store({ ...scope, text: `parcel ${linked}` });
  await store.store({ ...scope, text: linked, attributes: { by: "courier" } });
  expect(await store.query({ ...browse, question: "parcel" })).toMatchObject([
    { text: `parcel ${linked}` },
    { text: linked, attributes: { by: "courier" } },
  ]);
});
