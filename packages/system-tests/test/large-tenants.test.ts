import { agentMemory } from "@casemem/agents";
import { indexEarlierMemories } from "@casemem/core/internal";
import Database from "better-sqlite3";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { ADMIN, openAt, startBackend } from "../src/faults/backends.js";
import { installed } from "./faults/installed.js";

const ROWS = 1_300;
const NOW = new Date("2030-01-01");
const texts = (memories) => memories.map(({ text }) => text);

const notes = (tenantId, count = ROWS) =>
  Array.from({ length: count }, (_, n) => ({
    tenantId,
    entityId: `e${n % 13}`,
    domain: "desk",
    caseId: `c${n % 100}`,
    text: `printer ${n % 7 === 0 ? "jam " : ""}n${n}`,
    attributes: { n },
    createdAt: new Date(+NOW - 1_000 * (ROWS - n)),
  }));

/** Leaves the store as the migration from an earlier release does. */
async function clearTerms(url) {
  if (url.startsWith("sqlite:")) {
    const database = new Database(url.slice("sqlite:".length));
    database.exec(
      "UPDATE casemem_memories SET terms = NULL; INSERT INTO casemem_terms (casemem_terms) VALUES ('delete-all')",
    );
    return void database.close();
  }
  const client = new pg.Client(url);
  await client.connect();
  await client.query("UPDATE casemem.casemem_memories SET terms = NULL").finally(() => client.end());
}

describe.each(["sqlite", "postgres"].filter(installed))("a large tenant on %s", (name) => {
  let place: Awaited<ReturnType<typeof startBackend>>;
  let store: Awaited<ReturnType<typeof openAt>>;
  // So small a cache sends every question to the engine's index.
  const open = (options = {}) =>
    openAt(place.url, {
      principal: ADMIN,
      clock: () => NOW,
      indexCache: { maxBytes: 1 },
      onWarning() {},
      ...options,
    });
  const all = (tenantId, more) => ({ tenantId, entityIds: "all", domains: "all", ...more });
  const found = async (request, from = store) => texts((await from.search(request)).memories);

  beforeAll(async () => {
    place = await startBackend(name);
    store = await open();
    await store.storeAll(notes("acme"));
  });
  afterAll(async () => {
    await store.close();
    await place.stop();
  });

  it("ranks the best first, and builds no index", async () => {
    const [best, ...next] = await found(all("acme", { question: "printer jam n700", limit: 5 }));
    expect([best, next.filter((text) => text.includes("jam")).length]).toEqual(["printer jam n700", 4]);
    // An index would not fit the cache, which is a finding.
    expect(JSON.stringify(await store.diagnose())).not.toContain("indexCache");
  });

  it("finds the few that pass a filter which the engine cannot apply", async () => {
    const request = all("acme", { question: "printer jam", where: { n: { $lt: 3 } } });
    expect(await found(request)).toEqual(["printer jam n0", "printer n2", "printer n1"]);
  });

  it("gives every match once, whatever is written and erased between pages", async () => {
    await store.storeAll(notes("paged"));
    const given = [];
    let cursor: string | undefined;
    do {
      const page = await store.search(all("paged", { question: "printer jam", limit: 450, cursor }));
      given.push(...texts(page.memories));
      for (const { memoryId, entityId } of page.memories.slice(-3))
        await store.eraseById(memoryId, entityId, "paged");
      await store.store({ tenantId: "paged", entityId: "e0", domain: "desk", text: "unrelated" });
      cursor = page.cursor;
    } while (cursor);
    expect(given.toSorted()).toEqual(texts(notes("paged")).sort());
    expect(given.slice(0, 100).filter((text) => !text.includes("jam"))).toEqual([]);
  });

  it("scores the same whatever another tenant or another entity writes", async () => {
    const requests = [
      all("acme", { question: "jam n14" }),
      all("acme", { question: "jam n14", entityIds: ["e1"] }),
    ];
    const before = await Promise.all(requests.map((request) => store.search(request)));
    await store.storeAll(notes("globex", 100).map((note) => ({ ...note, text: "jam n14" })));
    expect(await store.search(requests[0])).toEqual(before[0]);
    await store.storeAll(notes("acme", 100).map((note) => ({ ...note, entityId: "other", text: "jam n14" })));
    expect(await store.search(requests[1])).toEqual(before[1]);
    await store.eraseEntity("other", "acme");
  });

  it("recalls an old exchange for an agent, with a later correction that the question does not match", async () => {
    const scope = { tenantId: "chat", userId: "ada" };
    let now = +NOW - 1e9;
    const timed = await open({ clock: () => new Date(now) });
    onTestFinished(() => timed.close());
    const agent = agentMemory(timed);
    const say = async (threadId, user, assistant) => {
      now += 86_400_000;
      await agent.save({ ...scope, threadId }, { user, assistant });
    };
    await say("a", "My dentist is Dr Whitlock in Graz.", "Good to know that.");
    await say("b", "Whitlock retired, so I now see Dr Okafor.", "Noted, I have updated it.");
    const [{ domain }] = (await timed.scan({ tenantId: "chat" })).memories;
    now = +NOW;
    await timed.storeAll(notes("chat", 400).map((note) => ({ ...note, entityId: "ada", domain })));
    const { systemPrompt } = await agent.recall({ ...scope, threadId: "c" }, "Who is my dentist?");
    expect(systemPrompt).toMatch(/Dr Whitlock in Graz.*Dr Okafor/s);
  });

  it("gives an agent a whole history that fits, and takes no sample for one", async () => {
    const scope = { tenantId: "whole", userId: "ada", threadId: "new" };
    const inProcess = await open({ indexCache: {} });
    onTestFinished(() => inProcess.close());
    await agentMemory(store).save(
      { ...scope, threadId: "old" },
      { user: "I am allergic to peanuts.", assistant: "" },
    );
    const [{ domain }] = (await store.scan({ tenantId: "whole" })).memories;
    const add = (from, count) =>
      store.storeAll(
        Array.from({ length: count }, (_, n) => ({
          tenantId: "whole",
          entityId: "ada",
          domain,
          text: `n${from + n}`,
        })),
      );
    const recall = async (from) =>
      (await agentMemory(from, { profile: true, maxChars: 12_000 }).recall(scope, "Any dinner ideas?"))
        .systemPrompt;

    await add(0, 300);
    expect(await recall(store)).toMatch(/peanuts.*n299/s);
    expect(await recall(store)).toBe(await recall(inProcess));
    await add(300, 400);
    const gather = { later: 0, lasting: 0, wholeBelow: 600 };
    const given = await store.query({
      tenantId: "whole",
      entityIds: ["ada"],
      domain,
      question: "n7",
      match: "loose",
      gather,
    });
    expect(texts(given)).toEqual(["n7"]);
  });

  it("answers rightly before an earlier release's memories are indexed, or waits until they are", async () => {
    const request = all("acme", { question: "n0 n1299", limit: 1 });
    const first = await store.search(request);
    const second = await found({ ...request, cursor: first.cursor });
    await clearTerms(place.url);
    const reader = await open({ readOnly: true });
    onTestFinished(() => reader.close());
    expect((await found({ ...request, limit: 5 }, reader)).sort()).toEqual([
      "printer jam n0",
      "printer n1299",
    ]);
    expect(JSON.stringify(await reader.diagnose())).toContain("indexCache");

    // Only the engine can go on from this cursor, as only it can search a million.
    const goOn = (from) => found({ ...request, cursor: first.cursor }, from);
    await expect(goOn(reader)).rejects.toMatchObject({ message: expect.stringContaining("casemem migrate") });
    expect(await goOn(store)).toEqual(second);
    expect(await goOn(reader)).toEqual(second);
  });

  it("indexes every tenant's earlier memories at once, while writes go on", async () => {
    const request = all("acme", { question: "n0 n1299", limit: 1 });
    const { cursor } = await store.search(request);
    await clearTerms(place.url);
    const tenants = [];
    const [indexed] = await Promise.all([
      indexEarlierMemories(store, (tenantId) => tenants.push(tenantId)),
      store.store({ tenantId: "acme", entityId: "e1", domain: "desk", text: "meanwhile" }),
    ]);
    expect([indexed >= ROWS, tenants]).toEqual([true, await store.listTenants()]);
    const reader = await open({ readOnly: true });
    onTestFinished(() => reader.close());
    expect(await found({ ...request, cursor }, reader)).toHaveLength(1);
    expect(await indexEarlierMemories(store, () => {})).toBe(0);
  });
});
