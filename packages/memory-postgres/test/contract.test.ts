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
  runCaseMemoryStoreContract("postgres behind PgBouncer", contractFactory(pooler?.url, postgres?.url), {
    lacks: [],
  });
});
