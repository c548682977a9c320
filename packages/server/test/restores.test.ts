import { openLedger, recordErasures, replayLedger } from "@casemem/admin";
import { createStorageStore, MemoryTable } from "@casemem/core";
import { revokeKey } from "@casemem/server";
import { temporaryPath } from "@casemem/test-support/sqlite";
import { expect, test } from "vitest";
import { asAdmin, keyFor, memory, SECRET, served } from "./support.js";

const ADA = { tenantId: "acme", entityId: "ada" };
const REFUSED = { status: 503, message: expect.stringContaining("casemem ledger replay") };

/** Makes the change, and then starts a server on a backup from before it. */
async function restoredAfter(change) {
  const ledger = await openLedger({ path: temporaryPath(), key: SECRET });
  const [live, backup] = [0, 1].map(() => new MemoryTable("table", "table:", { id: "the store" }));
  const server = await served({ store: createStorageStore(live), ledger });
  await server.seed(memory("I am Ada"));
  backup.load(structuredClone(live.dump()));
  await change(server, ledger);
  const restored = await served({ store: createStorageStore(backup), ledger });
  return { ...restored, replay: () => asAdmin(() => replayLedger(restored.store, ledger)) };
}

test("a restored server gives out no memories and is not ready, but says what is back", async () => {
  const { client, request, replay } = await restoredAfter(async (live) => {
    const call = await live.client();
    await call("eraseEntity", ADA);
    await call("hold", { ...ADA, entityId: "bob", reference: "Matter 1" });
  });
  const call = await client();
  for (const method of ["scan", "exportMemories"]) expect(await call(method, ADA)).toMatchObject(REFUSED);
  expect((await request("/readyz", { method: "GET" })).status).toBe(503);
  expect((await call("verifyLedger", { tenantId: "acme" })).result).toMatchObject({
    survivors: [ADA],
    safeguards: [{ kind: "hold", entityId: "bob" }],
  });
  await replay();
  expect(await call("scan", ADA)).toMatchObject({ result: { memories: [] } });
});

test("a key that was revoked after the backup works neither before the replay nor after it", async () => {
  const { id, key } = await keyFor();
  const { request, replay } = await restoredAfter(({ store }, ledger) =>
    revokeKey(recordErasures(store, { ledger }), id),
  );
  const statusOf = async () => (await request("/casemem/v1/listHolds", { key, body: ADA })).status;
  expect(await statusOf()).toBe(503);
  await replay();
  expect(await statusOf()).toBe(401);
});
