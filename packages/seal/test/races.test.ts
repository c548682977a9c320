import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { backUp, note, sealedFiles, sql, textsOf } from "./support.js";

const ADA = { tenantId: "acme", entityId: "ada" };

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
  expect(sql(keyPath, "SELECT handle FROM casemem_keys WHERE secret IS NOT NULL")).toEqual([]);
});
