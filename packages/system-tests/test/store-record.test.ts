import { decorateStore } from "@casemem/core";
import { storeRecordOf } from "@casemem/core/internal";
import { inMemoryStore } from "@casemem/memory-inmem";
import { expect, it, onTestFinished } from "vitest";
import { ADMIN, BACKENDS, openAt, startBackend } from "../src/faults/backends.js";
import { installed } from "./faults/installed.js";

it.for(BACKENDS)("%s keeps one record, and loses no change to it in a race", async (name, { skip }) => {
  skip(!installed(name));
  const place = await startBackend(name);
  onTestFinished(() => place.stop());
  const stores = [];
  for (const readOnly of [false, false, true])
    stores.push(await openAt(place.url, { principal: ADMIN, readOnly }));
  onTestFinished(() => Promise.all(stores.map((store) => store.close())));
  const [one, other, reader] = stores.map(storeRecordOf);
  const { id } = await one.read();
  expect(id).toMatch(/^[\w-]{32,}$/);

  const countUp = (record) => record.change("count", (value = "0") => `${Number(value) + 1}`);
  const counts = await Promise.all([one, other, one, other, one, other].map(countUp));
  expect(counts.sort()).toEqual(["1", "2", "3", "4", "5", "6"]);
  expect(await other.change("count", () => undefined)).toBe("6");
  await stores[0].eraseTenant("acme");
  expect(await reader.read()).toEqual({ id, count: "6" });
  await expect(countUp(reader)).rejects.toMatchObject({ code: "READ_ONLY" });
});

it("gives each store in memory its own id, also through a decorator", async () => {
  const store = inMemoryStore();
  const stores = [store, decorateStore(store, {}), inMemoryStore()];
  const [own, decorated, other] = await Promise.all(stores.map((each) => storeRecordOf(each).read()));
  expect(decorated).toEqual(own);
  expect(other.id).not.toBe(own.id);
});
