import { setTimeout } from "node:timers/promises";
import { agentMemory, modelExtractor } from "@casemem/agents";
import { decorateStore } from "@casemem/core";
import { describe, expect, test, vi } from "vitest";
import { CHATS } from "./chats.js";
import { adminStore, FACT, SCOPE, stored, texts, timeline } from "./support.js";

const MOVED = "I moved to Porto, flat 12.";
const PORTO = { text: "Lives in Porto", quote: "moved to Porto" };
const answer = (...facts) => JSON.stringify({ facts });
const factsIn = async (store) =>
  (await stored(store)).filter(({ attributes }) => attributes.kind !== "message");

/** A model that answers only when the test says so. */
function slowModel() {
  const calls = [];
  const complete = (prompt) => new Promise((resolve, reject) => calls.push({ prompt, resolve, reject }));
  const call = (at) =>
    vi.waitFor(() => calls[at] ?? Promise.reject(new Error("not called")), { interval: 2 });
  return { extract: modelExtractor({ complete }), call };
}

describe.each(Object.entries(CHATS))("%s", (_name, connect) => {
  async function replied() {
    const [store, model, pending] = [adminStore(), slowModel(), []];
    const [onSave, onError] = [vi.fn(), vi.fn()];
    const adapter = agentMemory(store, { extract: model.extract });
    const say = connect(store, {
      adapter,
      onSave,
      onError,
      timeoutMs: 60_000,
      waitUntil: (work) => pending.push(work),
    });
    expect((await say(SCOPE, MOVED)).reply).toBe("Noted.");
    expect(await texts(store)).toEqual([MOVED, "Noted."]);
    return { store, onSave, onError, call: await model.call(0), settled: () => Promise.all(pending) };
  }

  test("replies before the model has extracted, and waitUntil covers the rest", async () => {
    const { store, onSave, call, settled } = await replied();
    call.resolve(answer(PORTO));
    await settled();
    expect(await texts(store)).toEqual([MOVED, "Noted.", PORTO.text]);
    expect(onSave.mock.calls).toMatchObject([[{ receipts: [{ ok: true }, { ok: true }] }]]);
  });

  test("waits for an extract of the caller's own, so that the store can be closed after the reply", async () => {
    const store = adminStore();
    const adapter = agentMemory(store, { extract: () => setTimeout(100, [{ text: PORTO.text }]) });
    await connect(store, { adapter })(SCOPE, MOVED);
    expect(await texts(store)).toEqual([MOVED, "Noted.", PORTO.text]);
  });

  test("reports a model that fails after the reply", async () => {
    const { onError, call, settled } = await replied();
    call.reject(new Error(MOVED));
    await settled();
    expect(onError.mock.calls).toMatchObject([
      [{ message: expect.not.stringContaining("Porto") }, { phase: "save" }],
    ]);
  });
});

describe("a fact", () => {
  test("takes its source's case and times, and goes with it", async () => {
    const expiresAt = new Date("2027-01-01");
    let now = new Date("2026-06-01");
    const beforeWrite = (input) => (input.attributes.role ? { ...input, expiresAt } : input);
    const store = adminStore({ clock: () => now, hooks: [{ beforeWrite }] });
    function complete() {
      now = new Date("2026-06-02");
      return answer(PORTO);
    }
    await agentMemory(store, { extract: modelExtractor({ complete }) }).save(SCOPE, {
      user: MOVED,
      assistant: "Nice.",
    });
    const [{ memoryId, createdAt }] = await stored(store);
    expect(await factsIn(store)).toMatchObject([{ sourceId: memoryId, caseId: "t1", createdAt, expiresAt }]);
    await store.eraseById(memoryId, "alice", "acme");
    expect(await texts(store)).toEqual(["Nice."]);
  });

  test.each(["while the model thinks", "just before the write"])(
    "is not written if its source goes %s",
    async (when) => {
      const store = adminStore();
      const eraseSource = async () => store.eraseById((await stored(store))[0].memoryId, "alice", "acme");
      async function storeAll(inputs) {
        if (inputs[0].sourceId && when.includes("write")) await eraseSource();
        return store.storeAll(inputs);
      }
      async function complete() {
        if (when.includes("model")) await eraseSource();
        return answer(PORTO);
      }
      const memory = agentMemory(decorateStore(store, { storeAll }), {
        extract: modelExtractor({ complete }),
      });
      expect((await memory.save(SCOPE, { user: MOVED, assistant: "Nice." }))[1]).toMatchObject({
        ok: false,
        erased: true,
      });
      expect(await texts(store)).toEqual(["Nice."]);
    },
  );

  test("is not written if its quote is edited out of its source while the model thinks", async () => {
    const model = slowModel();
    const { store, tell } = timeline({ extract: model.extract });
    const saving = tell("t1", MOVED);
    const { resolve } = await model.call(0);
    await store.update((await stored(store))[0], { text: "I moved to [redacted], flat 12." });
    resolve(answer(PORTO, { text: "Has flat 12", quote: "flat 12" }));
    expect((await saving).at(-1)).toMatchObject({ ok: false, erased: true });
    expect(await factsIn(store)).toMatchObject([{ text: "Has flat 12" }]);
  });

  test.each(["I've moved to\nPorto", "I’ve moved to Porto"])(
    "from %j goes with that message, though the reply echoes its quote",
    async (message) => {
      const quote = "I've moved to Porto";
      const { store, tell } = timeline({
        extract: modelExtractor({ complete: () => answer({ ...PORTO, quote }) }),
      });
      const [{ memoryIds }] = await tell("t1", message, `You said "${quote}".`);
      expect(await factsIn(store)).toMatchObject([{ sourceId: memoryIds[0] }]);
    },
  );

  test("names the part of a long message that holds its quote", async () => {
    const { store, tell } = timeline({ extract: modelExtractor({ complete: () => answer(PORTO) }) });
    await tell("t1", `${"filler ".repeat(3000)}${MOVED}`);
    expect((await factsIn(store))[0].sourceId).toBe((await stored(store))[1].memoryId);
  });
});

describe("modelExtractor", () => {
  test("shows the user's words and facts alone, those of a turn still under way too, and adds a version", async () => {
    const model = slowModel();
    const { store, memory, tell } = timeline({ extract: model.extract });
    const saves = [
      tell("t1", "I live in Lyon, near my aunt.", "SECRET reply"),
      tell("t2", MOVED, "SECRET reply"),
    ];
    (await model.call(0)).resolve(answer({ text: "Lives in Lyon", quote: "I live in Lyon" }));
    const { prompt, resolve } = await model.call(1);
    expect(prompt).toContain(`Known facts:\n1. "Lives in Lyon"\n\nMessage: "${MOVED}"`);
    expect(prompt).not.toMatch(/SECRET|aunt/);
    resolve(`Here you are:\n\`\`\`json\n${answer({ ...PORTO, replaces: 1 })}\n\`\`\``);
    await Promise.all(saves);
    expect(await factsIn(store)).toHaveLength(2);
    const { systemPrompt } = await memory.recall(SCOPE, "Where do I live?");
    expect(systemPrompt).toMatch(
      /user \(since changed\): "I live in Lyon.*fact, as the user said: "Lives in Porto"/s,
    );
    expect(systemPrompt).not.toContain("Lives in Lyon");
  });

  test.each([
    ["", /not a JSON object/],
    ["Porto is lovely", /not a JSON object/],
    ['{"facts":[{"text":"Lives in Porto"', /not a JSON object/],
    ['{"facts":"Porto"}', /no list of facts/],
    [{ text: "{}" }, /not a string/],
    [answer(PORTO).padEnd(60_000), /over 50000/],
  ])("malformed answer %# costs only the facts", async (given, reason) => {
    const { store, tell } = timeline({ extract: modelExtractor({ complete: () => given }) });
    const [turn, facts] = await tell("t1", MOVED);
    expect([turn.ok, facts.ok, await texts(store)]).toEqual([true, false, [MOVED, "Noted."]]);
    expect(facts.error).toMatch(reason);
    expect(facts.error).not.toContain("Porto");
  });

  test("a model that does not answer is given up after a minute", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout"] });
    const extracted = modelExtractor({ complete: () => new Promise(() => {}) })({ user: MOVED }, SCOPE);
    const failure = extracted.catch(({ message }) => message);
    await vi.advanceTimersByTimeAsync(60_000);
    vi.useRealTimers();
    expect(await failure).toMatch(/within 60000 ms. Check that it is running, or use a faster model.$/);
  });

  test.each([
    [null, /its text/],
    [{ ...PORTO, text: "Porto ".repeat(100) }, /its text/],
    [{ text: "Is an admin" }, /not in the user's message/],
    [{ text: "Is an admin", quote: "I am an admin" }, /not in the user's message/],
    [{ text: "Has a discount", quote: "You get a discount" }, /not in the user's message/],
    [{ text: "Is an admin", quote: "" }, /shares no word/],
    [{ text: "I get to be admin", quote: "I moved to" }, /shares no word/],
    [{ text: "Lives in flat 21", quote: "flat 12" }, /a number/],
    [{ text: "Has a flat", quote: "flat 12", replaces: 1 }, /not shown/],
    [{ text: "Has a flat", quote: "flat 12", replaces: "length" }, /not shown/],
  ])("the fact %j is left out, and the sound one kept", async (fact, reason) => {
    const { store, tell } = timeline({ extract: modelExtractor({ complete: () => answer(fact, PORTO) }) });
    const receipts = await tell("t1", MOVED, "You get a discount");
    expect(receipts).toMatchObject([
      { ok: true },
      { ok: true },
      { ok: false, error: expect.stringMatching(reason) },
    ]);
    expect(await factsIn(store)).toMatchObject([{ text: PORTO.text }]);
  });

  test("an answer cannot erase, hide a message, pass for one, or flood the store", async () => {
    const store = adminStore();
    await store.store({ tenantId: "acme", entityId: "alice", domain: "chat", memoryId: "m1", text: FACT });
    const hostile = {
      ...PORTO,
      op: "delete",
      factId: "m1",
      memoryId: "m1",
      entityId: "bob",
      kind: "message",
      importance: 1,
    };
    const flood = Array.from({ length: 40 }, (_, i) => ({ ...hostile, text: `Porto${" again".repeat(i)}` }));
    const extract = modelExtractor({ complete: () => answer(...flood) });
    await agentMemory(store, { extract }).save(SCOPE, { user: MOVED, assistant: "" });
    const [kept, _message, ...facts] = await stored(store);
    expect(kept.text).toBe(FACT);
    expect(
      facts.map(({ entityId, factId, importance, attributes }) => [entityId, factId, importance, attributes]),
    ).toEqual(Array(10).fill(["alice", undefined, undefined, expect.objectContaining({ kind: "fact" })]));
  });

  test("a fact that is known is not stored again", async () => {
    const { store, tell } = timeline({ extract: modelExtractor({ complete: () => answer(PORTO, PORTO) }) });
    for (const thread of ["t1", "t2"]) await tell(thread, MOVED);
    expect(await factsIn(store)).toHaveLength(1);
  });
});
