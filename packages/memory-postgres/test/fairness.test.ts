import { optionalServer, startLocalPostgres } from "@casemem/testkit/servers";
import { afterAll, describe, expect, it, vi } from "vitest";
import { open, QUERY, SCOPE, session, sql, texts, uniqueName } from "./support.js";

const server = await optionalServer(() => startLocalPostgres({ settings: { fsync: "off" } }));
const url = server?.url;
afterAll(() => server?.stop());

const waiting = (count) =>
  vi.waitFor(
    async () => expect(await sql(url, "SELECT FROM pg_locks WHERE NOT granted")).toHaveLength(count),
    10_000,
  );

async function begun(options = {}) {
  const schema = uniqueName();
  const [store, client] = [await open({ url, schema, ...options }), await session(url)];
  await client.query("BEGIN");
  return { schema, store, client, joined: store.within(client) };
}

describe.skipIf(!server)("a transaction that stays open", () => {
  it("over 5,000 entities holds up no other tenant, and no other writer of its own", async () => {
    const { store, joined } = await begun();
    await joined.storeAll(
      Array.from({ length: 5000 }, (_, i) => ({ ...SCOPE, entityId: `e${i}`, text: "tea" })),
    );
    for (const tenantId of ["globex", "acme"]) {
      await store.store({ ...SCOPE, tenantId, memoryId: "m", text: "tea" });
      await store.storeAll(
        ["ann", "bob"].map((entityId) => ({ ...SCOPE, tenantId, entityId, text: "milk" })),
      );
      expect(texts(await store.query({ ...QUERY, tenantId, question: "tea" }))).toEqual(["tea"]);
      expect(await store.eraseById("m", "ann", tenantId)).toBe(1);
    }
    expect(await store.eraseEntity("nobody", "globex")).toBe(0);
    expect(await store.purge({ tenantId: "globex", expired: true })).toBe(0);
    expect(await store.eraseTenant("globex")).toBe(2);
  });

  it("with one entity's first memory does not hold up the erasure of another that has none", async () => {
    const { store, joined } = await begun({ timeoutMs: 2000 });
    await joined.store({ ...SCOPE, text: "tea" });
    expect(await store.eraseEntity("nobody", "acme")).toBe(0);
  });

  it("does not let the writes that wait for it take the whole pool", async () => {
    const { store, client, joined } = await begun();
    const inputs = Array.from({ length: 30 }, (_, i) => ({ ...SCOPE, entityId: `e${i}`, text: "tea" }));
    await joined.storeAll(inputs);
    const writes = Promise.all(inputs.map((input) => store.store(input)));
    await waiting(8);
    await store.store({ ...SCOPE, tenantId: "globex", text: "tea" });
    expect(await store.query({ ...QUERY, tenantId: "globex" })).toHaveLength(1);
    await client.query("COMMIT");
    await writes;
    expect(await store.eraseTenant("acme")).toBe(60);
  });

  it.for([
    ["eraseEntity", 1, (store) => store.eraseEntity("ann", "acme")],
    ["erase", 1, (store) => store.erase(SCOPE)],
    ["eraseTenant", 1, (store) => store.eraseTenant("acme")],
    [
      "eraseEntity, in a batch for many entities",
      100,
      (store) => store.eraseEntity("ann", "acme"),
      "entityId",
    ],
    ["eraseEntity, in a batch for many tenants", 100, (store) => store.eraseEntity("ann", "acme")],
  ])("with an entity's first memory is waited for by %s", async ([, count, erase, varied = "tenantId"]) => {
    const { store, client, joined } = await begun();
    await joined.storeAll(
      Array.from({ length: count }, (_, i) => ({
        ...SCOPE,
        [varied]: `${SCOPE[varied]}${i || ""}`,
        text: "tea",
      })),
    );
    const erased = erase(store);
    await waiting(1);
    await client.query("COMMIT");
    expect(await erased).toBe(1);
  });

  it("and one that crosses it end in a CONFLICT, not a stall", async () => {
    const { store, client, joined } = await begun();
    const other = await session(url);
    await other.query("BEGIN");
    const crossing = store.within(other);
    await joined.store({ ...SCOPE, text: "tea" });
    await crossing.store({ ...SCOPE, entityId: "bob", text: "tea" });
    const outcomes = await Promise.all([
      joined
        .store({ ...SCOPE, entityId: "bob", text: "tea" })
        .catch((error) => client.query("ROLLBACK").then(() => error.code)),
      crossing
        .store({ ...SCOPE, text: "tea" })
        .catch((error) => other.query("ROLLBACK").then(() => error.code)),
    ]);
    expect(outcomes.filter((outcome) => outcome === "CONFLICT")).toHaveLength(1);
  });
});
