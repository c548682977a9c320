import { runCaseMemoryStoreContract } from "@casemem/testkit";
import { optionalServer, startPgBouncer, startPostgres } from "@casemem/testkit/servers";
import { afterAll, describe } from "vitest";
import { contractFactory } from "./support.js";

const postgres = await optionalServer(startPostgres);
const pooler = postgres && (await optionalServer(() => startPgBouncer(postgres.url)));
afterAll(async () => {
  await pooler?.stop();
  await postgres?.stop();
});

describe.skipIf(!postgres)("direct", () => {
  runCaseMemoryStoreContract("postgres", contractFactory(postgres?.url), { lacks: [] });
});

describe.skipIf(!pooler)("pooled", () => {
  // So small a cache sends every question to the engine's index.
  const factory = contractFactory(pooler?.url, postgres?.url, { indexCache: { maxBytes: 1 } });
  runCaseMemoryStoreContract("postgres behind PgBouncer, as a large tenant", factory, { lacks: [] });
});
