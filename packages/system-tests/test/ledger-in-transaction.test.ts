import {
  eraseEntities,
  eraseWithReceipt,
  openLedger,
  purgeMemories,
  recordErasures,
  verifyLedger,
} from "@casemem/admin";
import { traceStore } from "@casemem/admin/tracing";
import { decorateStore } from "@casemem/core";
import { postgresStore } from "@casemem/memory-postgres";
import { principal } from "@casemem/test-support/files";
import { temporaryPath } from "@casemem/test-support/json";
import { optionalServer, startLocalPostgres } from "@casemem/testkit/servers";
import pg from "pg";
import { expect, it, onTestFinished } from "vitest";

it("refuses a ledger for erasures that a transaction may roll back", async ({ skip }) => {
  const server = await optionalServer(startLocalPostgres);
  skip(!server);
  const store = await postgresStore({ url: server.url, principal });
  const client = new pg.Client(server.url);
  onTestFinished(() => Promise.all([client.end(), store.close()]).then(() => server.stop()));
  const ledger = await openLedger({ path: temporaryPath(), key: "a key that is only for tests" });
  const ann = { tenantId: "acme", entityId: "ann" };
  await store.store({ ...ann, domain: "chat", text: "tea", importance: 0 });
  await client.connect();
  await client.query("BEGIN");

  const joined = store.within(client);
  const refusal = "A ledger cannot record";
  const withOwnGuard = decorateStore(joined, { checkErasure: (erasure) => joined.checkErasure(erasure) });
  for (const each of [joined, traceStore(joined), withOwnGuard]) {
    expect(() => recordErasures(each, { ledger })).toThrow(refusal);
    await expect(eraseWithReceipt(each, { kind: "eraseEntity", ...ann }, { ledger })).rejects.toThrow(
      refusal,
    );
    await expect(eraseEntities(each, [ann], { ledger })).rejects.toThrow(refusal);
    const purge = purgeMemories(each, { importanceBelow: 1 }, { tenantIds: ["acme"], ledger });
    await expect(purge).rejects.toThrow(refusal);
  }
  expect(await verifyLedger(store, ledger)).toMatchObject({ erasures: 0 });
  expect(await eraseWithReceipt(joined, { kind: "eraseEntity", ...ann })).toMatchObject({ erased: 1 });
});
