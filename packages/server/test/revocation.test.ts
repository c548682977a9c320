import { copyStore } from "@casemem/admin";
import { inMemoryStore } from "@casemem/memory-inmem";
import { revokeKey, revokeKeys } from "@casemem/server";
import { expect, test } from "vitest";
import { asAdmin, keyFor, memory, served } from "./support.js";

const GRANTS = {
  tenant: {},
  ada: { entityId: "ada" },
  bob: { entityId: "bob" },
  admin: { can: ["admin"] },
  globex: { tenantId: "globex", entityId: "ada" },
};

async function issue() {
  const made = Object.entries(GRANTS).map(async ([name, grant]) => [name, await keyFor(grant)]);
  return Object.fromEntries(await Promise.all(made));
}

const kept = ({ store }) => asAdmin(async () => (await store.scan({ tenantId: "casemem-server" })).memories);

/** The names of the keys that get 401. */
async function refused({ request }, keys) {
  const names = [];
  for (const [name, key] of Object.entries(keys))
    if ((await request("/casemem/v1/principal", key)).status === 401) names.push(name);
  return names;
}

test("revoking an entity's or a tenant's keys ends those issued so far, and names nobody", async () => {
  const server = await served();
  const keys = await issue();
  expect(await refused(server, keys)).toEqual([]);
  await revokeKeys(server.store, { tenantId: "acme", entityId: "ada" });
  expect(await refused(server, keys)).toEqual(["ada"]);
  await revokeKeys(server.store, { tenantId: "acme" });
  expect(await refused(server, keys)).toEqual(["tenant", "ada", "bob", "admin"]);
  expect(await refused(server, await issue())).toEqual([]);
  expect(JSON.stringify(await kept(server))).not.toMatch(/acme|\bada\b/);
});

test("an entity's id that is missing does not widen a revocation", async () => {
  await expect(revokeKeys(inMemoryStore(), { tenantId: "acme", entityId: undefined })).rejects.toThrow(
    "entityId",
  );
});

test("a copy of one tenant carries its revocations, and not those of another's groups", async () => {
  const [source, target] = [await served(), await served()];
  await source.seed(memory("hello"));
  const keys = await issue();
  await Promise.all([
    revokeKey(source.store, keys.bob.id),
    revokeKeys(source.store, { tenantId: "acme", entityId: "ada" }),
    revokeKeys(source.store, { tenantId: "globex" }),
  ]);
  const later = await issue();
  const copy = () => asAdmin(() => copyStore(source.store, target.store, { tenantIds: ["acme"] }));
  expect([await copy(), await copy()]).toMatchObject([{ ok: true, copied: 1 }, { ok: true }]);
  expect([await refused(target, keys), await refused(target, later)]).toEqual([["ada", "bob"], []]);
  expect(await kept(target)).toHaveLength(2);

  const whole = await served();
  await asAdmin(() => copyStore(source.store, whole.store));
  expect(await refused(whole, keys)).toEqual(["ada", "bob", "globex"]);
});

test("erasing a tenant ends its keys but for an admin's, unless a hold refuses it", async () => {
  const server = await served();
  await server.seed(memory("hello"));
  const keys = await issue();
  const call = await server.client({ can: ["admin", "erase", "hold"] });
  const hold = { tenantId: "acme", entityId: "ada", holdId: "h" };
  await call("hold", { ...hold, reference: "Matter 12" });
  expect(await call("eraseTenant", { tenantId: "acme" })).toMatchObject({ held: true });
  expect(await refused(server, keys)).toEqual([]);
  await call("releaseHold", hold);
  expect(await call("eraseTenant", { tenantId: "acme" })).toMatchObject({ result: 1 });
  expect(await refused(server, keys)).toEqual(["tenant", "ada", "bob"]);
  expect(await refused(server, await issue())).toEqual([]);
});
