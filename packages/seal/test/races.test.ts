import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { KeyStore } from "../src/keys/key-store.js";
import { backUp, note, sealedFiles, sql, textsOf } from "./support.js";

const ADA = { tenantId: "acme", entityId: "ada" };

const liveKeys = (keyPath) => sql(keyPath, "SELECT handle FROM casemem_keys WHERE secret IS NOT NULL");

/** Stops the first call after it has run, until `resume`. */
function pausing() {
  let [reached, resume] = [() => {}, () => {}];
  const isPaused = new Promise((resolve) => {
    reached = resolve;
  });
  const resumed = new Promise((resolve) => {
    resume = resolve;
  });
  async function intercept(call) {
    const result = await call();
    reached();
    await resumed;
    return result;
  }
  return { intercept, isPaused, resume };
}

test("of several first writes, none is lost, and they share one key", async () => {
  const { open, keyPath } = sealedFiles();
  const stores = [await open(), await open(), await open()];
  const people = Array.from({ length: 10 }, (_, i) => `p${i}`);
  await Promise.all(people.flatMap((id) => stores.map((store) => store.store(note(id, "tea")))));
  expect(await textsOf(stores[0])).toHaveLength(30);
  expect(sql(keyPath, "SELECT count(*) AS keys FROM casemem_keys")).toEqual([{ keys: 10 }]);
});

test("a hold and a write that come between the delete and the key's end are both kept", async () => {
  const { open } = sealedFiles();
  const pause = pausing();
  const [eraser, other] = [await open({ around: { readHolds: pause.intercept } }), await open()];
  await other.store(note("ada", "old"));
  const erasure = eraser.eraseEntity("ada", "acme");
  await pause.isPaused;
  const changes = Promise.all([other.hold({ ...ADA, reference: "R" }), other.store(note("ada", "new"))]);
  await sleep(50);
  pause.resume();
  expect(await erasure).toBe(1);
  await changes;
  expect([await textsOf(eraser), await eraser.listHolds(ADA)]).toMatchObject([["new"], [{ reference: "R" }]]);
  await expect(eraser.eraseEntity("ada", "acme")).rejects.toMatchObject({ held: true });
});

test("an erasure that stalls is taken for dead, and then starts over and meets the new hold", async () => {
  const { open } = sealedFiles();
  const pause = pausing();
  const [eraser, other] = [await open({ around: { readHolds: pause.intercept } }), await open()];
  await other.store(note("ada", "old"));
  const erasure = eraser.eraseEntity("ada", "acme");
  await pause.isPaused;
  await other.store(note("ada", "new"));
  await other.hold({ ...ADA, reference: "R" });
  pause.resume();
  await expect(erasure).rejects.toMatchObject({ held: true });
  expect(await textsOf(other)).toEqual(["new"]);
});

test.each(["remove", "readHolds", "addHold", "swapStoreValue", "removeHold"])(
  "an erasure that fails after %s is finished by a second, and the restriction stays",
  async (method) => {
    const { open, path } = sealedFiles();
    const other = await open();
    await other.store(note("ada", "old"));
    await other.hold({ ...ADA, domain: "billing", reference: "R", restrict: true });
    const backup = backUp(path);
    const failing = await open({
      around: { [method]: (call) => call().then(() => Promise.reject(new Error("down"))) },
    });
    await expect(failing.eraseEntity("ada", "acme")).rejects.toMatchObject({ code: "UNAVAILABLE" });
    await other.eraseEntity("ada", "acme");

    expect(await other.listHolds({ tenantId: "acme" })).toMatchObject([
      { ...ADA, domain: "billing", reference: "R" },
    ]);
    await expect(other.store(note("ada", "new", { domain: "billing" }))).rejects.toMatchObject({
      code: "RESTRICTED",
    });
    expect(await textsOf(await open({ path: backup.path }))).toEqual([]);
  },
);

test.each([
  ["one write", (store) => store.store(note("ada", "new"))],
  ["a batch", (store) => store.storeAll([note("ada", "new"), note("bo", "new")])],
])("%s from a process that still has the destroyed key is stored under a new one", async (_name, write) => {
  const { open } = sealedFiles();
  const [eraser, other] = [await open(), await open()];
  await other.store(note("ada", "old"));
  await eraser.eraseEntity("ada", "acme");
  await write(other);
  expect(await textsOf(eraser, "ada")).toEqual(["new"]);
});

test("a write that the fence or a missing source refuses makes no key for the erased person", async () => {
  const { open, keyPath } = sealedFiles();
  const [eraser, other] = [await open(), await open()];
  const [ticket] = await other.takeTickets({
    tenantId: "acme",
    places: [{ entityId: "ada", domain: "chat" }],
  });
  await eraser.eraseEntity("ada", "acme");
  await expect(other.store(note("ada", "late", { ticket }))).rejects.toMatchObject({ code: "ERASED" });
  await expect(other.store(note("ada", "drawn", { sourceId: "m1" }))).rejects.toThrow(/source "m1"/);
  expect(liveKeys(keyPath)).toEqual([]);
});

test("a tenant's erasure also destroys the key of an entity that came while it ran", async () => {
  const { open, keyPath } = sealedFiles();
  const other = await open();
  const eraser = await open({
    around: { removeTenant: (call) => other.store(note("bo", "late")).then(call) },
  });
  await other.store(note("ada", "old"));
  expect([await eraser.eraseTenant("acme"), liveKeys(keyPath)]).toEqual([2, []]);
});

test("an erasure that another overtakes leaves no spare key, and no spare hold", async () => {
  const { open, path, keyPath } = sealedFiles();
  const [slow, quick] = [await open(), await open()];
  const holdId = await quick.hold({ ...ADA, reference: "R" });
  const { put } = KeyStore.prototype;
  vi.spyOn(KeyStore.prototype, "put").mockImplementationOnce(async function (...args) {
    await quick.eraseEntity("ada", "acme");
    return put.apply(this, args);
  });
  await slow.eraseEntity("ada", "acme");
  expect(await quick.releaseHold({ ...ADA, holdId })).toBe(true);
  await quick.eraseEntity("ada", "acme");
  expect([liveKeys(keyPath), sql(path, "SELECT * FROM casemem_holds")]).toEqual([[], []]);
});

test("a tenant's holds are all listed while an erasure moves them", async () => {
  const { open } = sealedFiles();
  const [moving, listing, other] = [pausing(), pausing(), await open()];
  for (const reference of ["R", "S"]) await other.hold({ ...ADA, reference });
  const erasure = (await open({ around: { addHold: moving.intercept } })).eraseEntity("ada", "acme");
  await moving.isPaused;
  const holds = (await open({ around: { readHolds: listing.intercept } })).listHolds({ tenantId: "acme" });
  await listing.isPaused;
  moving.resume();
  await erasure;
  listing.resume();
  expect(await holds).toHaveLength(2);
});

test("a release that an erasure overtakes says that there was a hold", async () => {
  const { open } = sealedFiles();
  const pause = pausing();
  const [eraser, other] = [await open(), await open({ around: { removeHold: pause.intercept } })];
  const holdId = await other.hold({ ...ADA, reference: "R" });
  const release = other.releaseHold({ ...ADA, holdId });
  await pause.isPaused;
  await eraser.eraseEntity("ada", "acme");
  pause.resume();
  expect(await release).toBe(true);
});
