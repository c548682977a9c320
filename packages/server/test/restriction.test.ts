import { expect, test } from "vitest";
import { keyFor, memory, served } from "./support.js";

const ADA = { tenantId: "acme", entityId: "ada" };

test("a restricted person is in no search of Mem0's, cannot be written to, and can still export", async () => {
  const { request, client, texts } = await served();
  const own = { entityId: "ada", can: ["read", "write"] };
  const [desk, ada, { key }] = [await client(), await client(own), await keyFor(own)];
  const send = (path, body) => request(path, { key, body });
  const add = (content) =>
    send("/v3/memories/add/", { user_id: "ada", messages: [{ role: "user", content }] });
  const search = async () =>
    (await (await send("/v3/memories/search/", { query: "bees", filters: { user_id: "ada" } })).json())
      .results;
  await add("I keep bees");
  expect(await search()).toHaveLength(1);

  const { result: holdId } = await desk("hold", { ...ADA, reference: "Objection 7", restrict: true });
  expect(await search()).toEqual([]);
  expect((await add("I keep hens")).status).toBe(409);
  expect(await ada("store", memory("more"))).toMatchObject({ status: 409, code: "RESTRICTED" });
  expect(await ada("store", memory("more", { underHold: holdId }))).toMatchObject({ status: 403 });
  expect(await texts()).toEqual(["I keep bees"]);
  const exported = await (await send("/casemem/v1/exportMemories", ADA)).json();
  expect(exported).toMatchObject({ text: "I keep bees", restrictedBy: [{ reference: "withheld" }] });
});

test("a page of Mem0's list does not count a restricted run, or link to a page of it", async () => {
  const { request, client } = await served();
  const [desk, { key }] = [await client(), await keyFor({ entityId: "ada", can: ["read", "write"] })];
  for (const run_id of ["open", "closed"])
    await request("/v3/memories/add/", {
      key,
      body: { user_id: "ada", run_id, messages: [{ role: "user", content: run_id }] },
    });
  await desk("hold", { ...ADA, caseId: "closed", reference: "Objection 7", restrict: true });
  const page = await request("/v3/memories/?page_size=1", { key, body: { filters: { user_id: "ada" } } });
  expect(await page.json()).toMatchObject({ count: 1, next: null, results: [{ memory: "open" }] });
});
