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

it.for(["postgres", "redis"])(
  "%s fences replicas that spell its address differently",
  async (name, { skip }) => {
    skip(!installed(name));
    const { url, stop } = await startBackend(name);
    onTestFinished(stop);
    const respelt = url.replace("127.0.0.1", "localhost");
    const stores = [await openAt(url, { principal: ADMIN }), await openAt(respelt, { principal: ADMIN })];
    onTestFinished(() => Promise.all(stores.map((store) => store.close())));
    const [one, other] = stores;
    expect(other.location).not.toBe(one.location);
    const place = { entityId: "ada", domain: "chat" };
    const [ticket] = await one.takeTickets({ tenantId: "acme", places: [place] });
    const write = () => other.store({ tenantId: "acme", ...place, text: "late", ticket });
    await write();
    await one.eraseEntity("ada", "acme");
    await expect(write()).rejects.toMatchObject({ code: "ERASED" });
  },
);
