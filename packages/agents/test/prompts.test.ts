import { agentMemory } from "@casemem/agents";
import { memoryMiddleware } from "@casemem/agents/ai-sdk";
import { langGraphStore } from "@casemem/agents/langgraph";
import { decorateStore } from "@casemem/core";
import { wrapLanguageModel } from "ai";
import { describe, expect, test, vi } from "vitest";
import { CHATS, scriptedLanguageModel } from "./chats.js";
import { REQUESTS } from "./requests.js";
import { adminStore, FACT, linesOf, QUESTION, SCOPE, texts, timeline } from "./support.js";

const NEW = { ...SCOPE, threadId: "new" };
const OWN = { tenantId: "acme", entityId: "alice", domain: "chat" };
const said = (lines) => lines.map((line) => JSON.parse(line.slice(line.indexOf(': "') + 2)));

describe.each(Object.entries(REQUESTS))("through %s", (_name, request) => {
  const send = ({ store, memory }, messages, options = {}, stop = false) =>
    request(store, { adapter: memory, scope: NEW, ...options }, messages, stop);
  const recalled = async (...args) => linesOf((await send(...args)).system.join("\n"));

  test("copies take one slot, and the correction follows them", async () => {
    const chat = timeline();
    await chat.tell("first", "My dentist is Dr Okafor.");
    for (let i = 0; i < 60; i++)
      await chat.tell(
        `t${i}`,
        i % 2 ? "hi, who is my dentist" : "Who is my dentist?",
        "Your dentist is Dr Okafor.",
      );
    await chat.tell("last", "I switched, my dentist is now Dr Lindqvist.");
    expect(said(await recalled(chat, ["Who is my dentist?"]))).toEqual([
      "My dentist is Dr Okafor.",
      "hi, who is my dentist",
      "Your dentist is Dr Okafor.",
      "I switched, my dentist is now Dr Lindqvist.",
    ]);
  });

  test.each(["How much was my refund?", "What was the 79.99 for?"])(
    "%s brings the whole exchange",
    async (question) => {
      const chat = timeline();
      await chat.tell("t1", "Can I get a refund?", "Yes, 79.99 GBP is on its way.");
      await chat.tell("t1", "Do you open on Sundays?", "From ten.");
      expect(await recalled(chat, [question])).toEqual([
        '- 2026-06-01, user: "Can I get a refund?"',
        '- 2026-06-01, assistant: "Yes, 79.99 GBP is on its way."',
      ]);
    },
  );

  test("a short follow-up is read with the messages before it", async () => {
    const chat = timeline({ profile: false });
    await chat.tell("t1", "The kettle came dented.");
    await chat.tell("t2", "And that was when we sold the boat.");
    const lines = await recalled(chat, ["Did I complain of my kettle?", "You did.", "and when was that?"]);
    expect(said(lines)).toEqual(["The kettle came dented."]);
  });

  test("a question that names only a day brings that day", async () => {
    const chat = timeline();
    await chat.tell("t1", "The gate squeaks.");
    chat.at("2026-06-09T10:00:00Z");
    await chat.tell("t2", "The boiler is leaking.");
    chat.at("2026-06-10T10:00:00Z");
    expect(said(await recalled(chat, ["What did we talk about yesterday?"]))).toEqual([
      "The boiler is leaking.",
    ]);
  });

  test("last time is the thread before the one in progress", async () => {
    const chat = timeline();
    await chat.tell("t1", "The gate squeaks.");
    await chat.tell("t2", "The boiler is leaking.");
    await chat.tell("new", "Good day", "And to you.");
    const lines = await recalled(chat, ["Good day", "And to you.", "What did we talk about last time?"]);
    expect(said(lines)).toEqual(["The boiler is leaking."]);
  });

  test("days are the user's own", async () => {
    const chat = timeline({ timeZone: ({ userId }) => ({ alice: "America/Los_Angeles" })[userId] });
    chat.at("2026-06-09T19:00:00-07:00");
    await chat.tell("t1", "I ate ramen.");
    chat.at("2026-06-10T19:00:00-07:00");
    await chat.tell("t2", "I ate soup.");
    chat.at("2026-06-10T19:10:00-07:00");
    expect((await chat.memory.recall(NEW, "What did I eat yesterday?")).fragments[0].text).toBe(
      "I ate ramen.",
    );
    expect(await recalled(chat, ["What did I eat yesterday?"])).toEqual([
      '- 2026-06-09, user: "I ate ramen."',
      '- 2026-06-10, user: "I ate soup."',
    ]);
  });

  test.each([false, true])("what the request holds is left out, with profile: %s", async (profile) => {
    const chat = timeline({ profile });
    await chat.tell("t1", "The old codename was Tulip.", "");
    await chat.tell("new", FACT, "A fine codename.");
    expect(said(await recalled(chat, [FACT, "A fine codename.", QUESTION]))).toEqual([
      "The old codename was Tulip.",
    ]);
  });

  test("there is one system message", async () => {
    const chat = timeline();
    await chat.tell("t1", FACT);
    expect((await send(chat, [QUESTION])).system).toEqual([
      expect.stringMatching(/^Be brief\.\n\nMemories.*Orchid/s),
    ]);
  });

  test("recall can go just before the last message, and is stored nowhere", async () => {
    const chat = timeline();
    await chat.tell("t1", FACT);
    const { system, messages } = await send(chat, ["Good day", "And to you.", QUESTION], {
      placement: "last-message",
    });
    expect([system, messages.slice(0, 2)]).toEqual([["Be brief."], ["Good day", "And to you."]]);
    expect(messages.slice(2).join("\n\n")).toMatch(
      /^Memories.*\n- .*Orchid\."\n\nWhat is the project codename\?$/,
    );
    expect(await texts(chat.store)).toEqual([FACT, "Noted.", QUESTION, "Very well, then."]);
    expect((await texts(chat.store, "transcript")).join()).not.toContain("Orchid");
  });

  test("a stopped reply leaves the user's message, once", async () => {
    const [chat, onSave] = [timeline(), vi.fn()];
    await send(chat, [FACT], { onSave }, true);
    await vi.waitFor(() => expect(onSave).toHaveBeenCalled());
    expect([await texts(chat.store), onSave.mock.calls.length]).toEqual([[FACT], 1]);
  });

  test("a message whose fact has changed is marked, and the current fact follows it", async () => {
    const extract = ({ user }) =>
      user.match(/Starter|Business/g)?.map((plan) => ({ text: `Plan: ${plan}`, factId: "plan" }));
    const chat = timeline({ extract });
    await chat.tell("t1", "I signed up for Starter.");
    chat.at("2026-07-01T12:00:00Z");
    await chat.tell("t2", "Bump me to Business.");
    await chat.tell("t3", "Business suits me.");
    expect(await recalled(chat, ["When was it that I first signed up with you, roughly?"])).toEqual([
      '- 2026-06-01, user (since changed): "I signed up for Starter."',
      '- 2026-07-01, user: "Bump me to Business."',
      '- 2026-07-01, user: "Business suits me."',
      '- 2026-07-01, fact, as the user said: "Plan: Business"',
    ]);
    expect((await chat.memory.recall(NEW, "bump")).systemPrompt).toContain('user: "Bump me to Business."');
  });
});

test.each(Object.entries(CHATS))(
  "%s keeps recall before the last message through a tool loop",
  async (_name, connect) => {
    const store = adminStore();
    const onError = vi.fn();
    const say = connect(store, { placement: "last-message", onError });
    await say(SCOPE, FACT);
    const { prompts, calls } = await say(NEW, QUESTION);
    expect(prompts).toEqual(["Be brief.", "Be brief."]);
    expect(calls.map((call) => JSON.stringify(call).split("Orchid").length - 1)).toEqual([1, 1]);
    expect([await texts(store), onError.mock.calls]).toEqual([[FACT, "Noted.", QUESTION, "Noted."], []]);
    expect((await texts(store, "transcript")).join()).not.toContain("Memories");
  },
);

test("an AI SDK stream that is cancelled with no signal leaves the user's message", async () => {
  const store = adminStore();
  const middleware = memoryMiddleware({ adapter: agentMemory(store), scope: SCOPE });
  const model = wrapLanguageModel({ model: scriptedLanguageModel(), middleware });
  const { stream } = await model.doStream({
    prompt: [{ role: "user", content: [{ type: "text", text: FACT }] }],
  });
  await stream.cancel();
  expect(await texts(store)).toEqual([FACT]);
});

test.each([
  ["Fixed a crash in parseInvoiceDate", "invoice date"],
  ["The retry count is five", "retryCount"],
  ["Order A-88412", "A88412"],
  ["The Wi-Fi key", "wifi"],
  ["My dentist", "dentsit"],
  ["I'm allergic", "allergies"],
])("%j is found by %j, in LangGraph too", async (text, query) => {
  const { store, memory, tell } = timeline();
  await tell("t1", text);
  const graph = langGraphStore(store, { entityOf: () => "alice" });
  await graph.put(["m"], "k", { text });
  expect((await memory.recall(NEW, query)).fragments).toMatchObject([{ text }]);
  expect(await graph.search(["m"], { query })).toMatchObject([{ key: "k" }]);
});

describe("exchanges", () => {
  const recalledTexts = async (memory, query) =>
    said(linesOf((await memory.recall(NEW, query)).systemPrompt));

  test("texts that differ in a word, a sign or their order are not copies", async () => {
    const { memory, tell } = timeline();
    const told = [
      "I like tea over coffee",
      "I like coffee over tea",
      "I do not like tea",
      "tea at -5",
      "tea at 5",
      "tea of grade A+",
      "tea of grade A-",
    ];
    for (const text of told) await tell(text, text);
    expect(await recalledTexts(memory, "tea")).toEqual(told);
  });

  test("a question asked often, and answered in ever other words, does not crowd out a correction", async () => {
    const { memory, tell } = timeline();
    await tell("first", "My dentist is Dr Okafor.");
    for (let i = 0; i < 30; i++)
      await tell(`t${i}`, "Who is my dentist?", `Your dentist is Dr Okafor (check ${i}).`);
    await tell("last", "I switched, my dentist is now Dr Lindqvist.");
    const lines = await recalledTexts(memory, "Who is my dentist?");
    expect(lines.at(-1)).toContain("Lindqvist");
    expect(lines.filter((line) => line === "Who is my dentist?").length).toBeLessThanOrEqual(2);
  });

  test("of copies the newest is shown, so that a return to an old value comes last", async () => {
    const { memory, tell } = timeline();
    for (const [at, city] of ["Lyon", "Porto", "Lyon"].entries()) await tell(`t${at}`, `I live in ${city}.`);
    expect(await recalledTexts(memory, "Where do I live?")).toEqual(["I live in Porto.", "I live in Lyon."]);
  });

  test.each([
    ["Chicken or fish?", "the second one", "Booked for 19:30."],
    ["You asked for chicken.", "No, I never did", "Sorry, changed."],
  ])("the reply %j brings the turn that follows it", async (reply, ...next) => {
    const { memory, tell } = timeline();
    await tell("t1", "About my dinner", reply);
    await tell("t1", ...next);
    expect(await recalledTexts(memory, "dinner")).toEqual(["About my dinner", reply, ...next]);
  });

  test("a fact is no copy of the message that it repeats, since render may want only facts", async () => {
    const { memory, tell } = timeline({ extract: ({ user }) => [{ text: user, kind: "preference" }] });
    await tell("t1", "I like tea");
    const { fragments } = await memory.recall(NEW, "tea");
    expect(fragments.map(({ kind }) => kind).sort()).toEqual(["message", "preference"]);
  });

  test.each(["May I leave the gym without a fee?", "can i leave the gym without a fee"])(
    "a bare OK is shown where it answers %j",
    async (question) => {
      const { memory, tell } = timeline();
      await tell("t1", question, "OK.");
      await tell("t2", "I joined a gym.", "OK.");
      expect(await recalledTexts(memory, "gym")).toEqual([question, "OK.", "I joined a gym."]);
    },
  );

  test("a short answer comes with the question that it answers", async () => {
    const { memory, tell } = timeline();
    await tell("t1", "Close my account", "Are you sure?");
    await tell("t1", "Yes", "It ends on 3 July.");
    expect(await recalledTexts(memory, "What ends?")).toEqual([
      "Close my account",
      "Are you sure?",
      "Yes",
      "It ends on 3 July.",
    ]);
  });

  test("a busy thread keeps each reply with its own message, and recall costs no more for it", async () => {
    const { store, at } = timeline();
    const query = vi.fn((request) => store.query(request));
    const memory = agentMemory(decorateStore(store, { query }));
    for (let i = 0; i < 400; i++) {
      at(new Date(Date.UTC(2026, 6, 1) + i).toISOString());
      await memory.save(SCOPE, { user: `Where is parcel ${i}?`, assistant: `Depot x${i}x.` });
    }
    const lines = await recalledTexts(memory, "x7x");
    expect(lines[lines.indexOf("Depot x7x.") - 1]).toBe("Where is parcel 7?");
    query.mockClear();
    expect(await recalledTexts(memory, "parcel")).toHaveLength(24);
    expect(query).toHaveBeenCalledTimes(1);
  });

  test("a store without the newer capabilities is sent none of their fields", async () => {
    const { store } = timeline();
    const [query, storeAll] = [vi.fn((each) => store.query(each)), vi.fn((each) => store.storeAll(each))];
    const capabilities = new Set(
      [...store.capabilities].filter((name) => !["history", "loose-match"].includes(name)),
    );
    const { eraseFact: _, ...plain } = decorateStore(store, { capabilities, query, storeAll });
    const extract = () => [{ text: "Wants a refund", factId: "wish" }];
    const memory = agentMemory(plain, { extract, profile: true, timeZone: "Asia/Tokyo" });
    await memory.save(SCOPE, { user: "Can I get a refund?", assistant: "Yes, 80 GBP." });
    expect(await recalledTexts(memory, "refund")).toEqual([
      "Can I get a refund?",
      "Yes, 80 GBP.",
      "Wants a refund",
    ]);
    expect(JSON.stringify([query.mock.calls, storeAll.mock.calls])).not.toMatch(
      /match|gather|timeZone|Superseded|factId|sourceId/,
    );
  });
});

describe("profile", () => {
  test("gives a history that fits whole, whatever the question", async () => {
    const { memory, tell } = timeline({ profile: true });
    const turns = [
      ["I am Ada.", "Hello, Ada."],
      [`My notes: ${"so on ".repeat(100)}`, "Filed."],
    ];
    for (const turn of turns) await tell("t1", ...turn);
    expect(said(linesOf((await memory.recall(NEW, "bananas")).systemPrompt))).toEqual(turns.flat());
  });

  test.each(["with", "without"])(
    "gives the matches, then facts however old, then the newest statements, %s the index",
    async (how) => {
      const { store, tell } = timeline();
      const capabilities = new Set([...store.capabilities].filter((name) => name !== "loose-match"));
      const memory = agentMemory(how === "with" ? store : decorateStore(store, { capabilities }), {
        maxChars: 400,
      });
      for (const text of ["Lives in Lyon", "Lives in Porto"])
        await store.store({ ...OWN, text, factId: "home", attributes: { kind: "fact" } });
      await tell("t1", FACT);
      for (let i = 100; i < 250; i++)
        await tell("t2", `I always take bus ${i}`, `A lengthy answer on bus ${i}`);
      await tell("t2", "Perfect.");
      const { systemPrompt, fragments } = await memory.recall(NEW, QUESTION);
      expect(fragments.map(({ text }) => text)).toEqual([
        FACT,
        "Lives in Porto",
        ...[249, 248, 247].map((i) => `I always take bus ${i}`),
      ]);
      expect(systemPrompt.length).toBeLessThanOrEqual(400);
    },
  );

  test("reads old facts through a decorator that overrides only query", async () => {
    const { store, tell } = timeline();
    const query = async (request) =>
      (await store.query(request)).map((found) => ({ ...found, text: found.text.replace("4417", "****") }));
    await store.store({ ...OWN, text: "PIN 4417", attributes: { kind: "fact" } });
    for (let i = 0; i < 20; i++) await tell("t1", `Remark number ${i}`);
    const memory = agentMemory(decorateStore(store, { query }), { profile: true, maxChars: 400 });
    expect((await memory.recall(NEW, QUESTION)).systemPrompt).toContain("PIN ****");
  });

  test("equal answers to different questions are not copies", async () => {
    const { memory, tell } = timeline({ profile: true });
    const turns = [5512, 7730].flatMap((order) => [
      [`Cancel ${order}`, "Are you sure?"],
      ["No", "Kept."],
    ]);
    for (const turn of turns) await tell("t1", ...turn);
    expect(said(linesOf((await memory.recall(NEW, "bananas")).systemPrompt))).toEqual(turns.flat());
  });

  test("long replies that match leave room for what the user said later", async () => {
    const { memory, tell } = timeline({ profile: true });
    await tell(
      "t1",
      "Our database is MySQL. How do I add an index?",
      "Run this on the database. ".repeat(300),
    );
    await tell("t2", "We moved everything to Postgres on Friday. How do I list the tables in it?");
    const { systemPrompt } = await memory.recall(NEW, "Which database do we use?");
    expect(linesOf(systemPrompt).join()).toMatch(/MySQL.*Postgres/);
    expect(systemPrompt.length).toBeGreaterThan(3700);
    expect(systemPrompt.length).toBeLessThanOrEqual(4000);
  });

  test("a match that was cut keeps the words that matched as it grows", async () => {
    const { memory, tell } = timeline({ profile: true, maxChars: 600 });
    for (let i = 0; i < 20; i++) await tell("t1", `Remark number ${i}`);
    await tell("t2", `${"so on ".repeat(200)}${FACT}${" so on".repeat(200)}`);
    expect((await memory.recall(NEW, QUESTION)).systemPrompt).toContain("Orchid");
  });

  test("keeps to kinds and acrossThreads", async () => {
    const { store, tell } = timeline({ extract: () => [{ text: "Likes orchids" }] });
    await tell("t1", FACT);
    const recall = async (options) =>
      (await agentMemory(store, { profile: true, ...options }).recall(NEW, "hm")).fragments;
    expect(await recall({ kinds: ["fact"] })).toMatchObject([{ text: "Likes orchids" }]);
    expect(await recall({ acrossThreads: false })).toEqual([]);
  });
});

describe("include", () => {
  const TEAM = { entityId: "team\nx", domain: "notes" };

  test("says what is not the user's own, and stays in the tenant", async () => {
    const { store, memory, tell } = timeline({ include: () => [TEAM, { entityId: "alice", domain: "crm" }] });
    await store.store({ ...OWN, ...TEAM, text: "Codenames are flowers." });
    await store.store({ ...OWN, ...TEAM, tenantId: "beta", text: "Codenames are birds." });
    await store.store({ ...OWN, domain: "crm", text: "Chose the codename." });
    await tell("t1", FACT);
    expect(linesOf((await memory.recall(NEW, "codename")).systemPrompt)).toEqual([
      '- 2026-06-01, note (from "team\\nx", not this user): "Codenames are flowers."',
      '- 2026-06-01, note: "Chose the codename."',
      `- 2026-06-01, user: "${FACT}"`,
    ]);
    const abroad = agentMemory(store, { include: () => [{ ...TEAM, tenantId: "beta" }] });
    await expect(abroad.recall(NEW, "codename")).rejects.toThrow(/in the user's tenant/);
  });

  test.each(Object.entries(CHATS))("in %s, a step after its erasure loses it", async (_name, connect) => {
    const { store, memory } = timeline({ include: () => [TEAM] });
    await store.store({ ...OWN, ...TEAM, text: FACT });
    const { prompts } = await connect(store, { adapter: memory })(NEW, QUESTION, () =>
      store.eraseEntity(TEAM.entityId, "acme"),
    );
    expect(prompts).toEqual([expect.stringContaining("Orchid"), "Be brief."]);
  });
});

test("a time zone that does not exist is named", async () => {
  expect(() => agentMemory(adminStore(), { timeZone: "Mars/Olympus" })).toThrow(/IANA/);
  await expect(agentMemory(adminStore(), { timeZone: () => "Mars" }).recall(NEW, "a")).rejects.toThrow(
    /IANA/,
  );
});
