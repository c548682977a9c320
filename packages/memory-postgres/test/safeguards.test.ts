// An open transaction stops one side of each race at its worst moment.
import { optionalServer, startLocalPostgres } from "@casemem/testkit/servers";
import { afterAll, describe, expect, it, vi } from "vitest";
import { open, QUERY, SCOPE, session, sql, uniqueName } from "./support.js";

const server = await optionalServer(() => startLocalPostgres({ settings: { fsync: "off" } }));
const url = server?.url;
afterAll(() => server?.stop());

const PLACE = { tenantId: "acme", places: [{ entityId: "ann", domain: "chat" }] };
const HOLD = { tenantId: "acme", entityId: "ann", reference: "M-7" };

async function race() {
  const store = await open({ url, schema: uniqueName() });
  const client = await session(url);
  await client.query("BEGIN");
  return {
    store,
    joined: store.within(client),
    /** Commits once `call` is waiting for a lock, and gives its result or its error. */
    async commitUnder(call) {
      const outcome = call.catch((error) => error);
      await vi.waitFor(
        async () => expect(await sql(url, "SELECT FROM pg_locks WHERE NOT granted")).not.toEqual([]),
        4000,
      );
      await client.query("COMMIT");
      return outcome;
    },
  };
}

describe.skipIf(!server)("holds and tickets go by the entity's lock", () => {
  it("a turn that starts during an erasure waits for it, and so recalls nothing", async () => {
    const { store, joined, commitUnder } = await race();
    await store.store({ ...SCOPE, text: "old" });
    await joined.eraseEntity("ann", "acme");
    expect(await commitUnder(store.takeTickets(PLACE).then(() => store.query(QUERY)))).toEqual([]);
  });

  it("a first write cannot slip under the erasure of an entity that has only a ticket", async () => {
    const { store, joined, commitUnder } = await race();
    const [ticket] = await store.takeTickets(PLACE);
    await joined.eraseEntity("ann", "acme");
    expect(await commitUnder(store.store({ ...SCOPE, text: "late", ticket }))).toMatchObject({
      code: "ERASED",
    });
  });

  it("an erasure takes a ticket that was being issued when its entity had no memories yet", async () => {
    const { store, joined, commitUnder } = await race();
    const [ticket] = await joined.takeTickets(PLACE);
    await store.store({ ...SCOPE, text: "first" });
    expect(await commitUnder(store.eraseEntity("ann", "acme"))).toBe(1);
    await expect(store.store({ ...SCOPE, text: "late", ticket })).rejects.toMatchObject({ code: "ERASED" });
  });

  it("a tenant's erasure takes a write whose ticket was checked just before", async () => {
    const { store, joined, commitUnder } = await race();
    const [ticket] = await store.takeTickets(PLACE);
    await joined.store({ ...SCOPE, text: "late", ticket });
    expect(await commitUnder(store.eraseTenant("acme"))).toBe(1);
  });

  it("an erasure that waits for a hold obeys it", async () => {
    const { store, joined, commitUnder } = await race();
    await store.store({ ...SCOPE, text: "evidence" });
    await joined.hold(HOLD);
    expect(await commitUnder(store.eraseEntity("ann", "acme"))).toMatchObject({ code: "CONFLICT" });
  });

  it("a hold on an entity with no memories keeps a first write waiting, and lists no entity", async () => {
    const { store, joined, commitUnder } = await race();
    await joined.hold(HOLD);
    expect((await joined.listEntities({ tenantId: "acme" })).entityIds).toEqual([]);
    await commitUnder(store.store({ ...SCOPE, text: "first" }));
    expect(await store.query(QUERY)).toHaveLength(1);
  });
});
