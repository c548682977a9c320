import { redactMentions } from "@casemem/admin";
import { modelExtractor } from "@casemem/agents";
import { describe, expect, test } from "vitest";
import { SCOPE, stored, timeline } from "./support.js";

const OWN = { tenantId: "acme", entityId: "alice", domain: "chat" };
const LATER = { ...SCOPE, threadId: "later" };

/** A history whose extracting model gives the facts that `say` is told to, and keeps its prompts. */
function history() {
  const prompts = [];
  let next = [];
  function complete(prompt) {
    prompts.push(prompt);
    return JSON.stringify({ facts: typeof next === "function" ? next(prompt) : next });
  }
  const { store, memory, tell, at } = timeline({ extract: modelExtractor({ complete }) });
  return {
    store,
    memory,
    prompts,
    at,
    say(user, assistant = "Noted.", facts = [], thread = "t1") {
      next = facts;
      return tell(thread, user, assistant);
    },
    ask: async (question) => (await memory.recall(LATER, question)).systemPrompt,
    facts: async () => (await stored(store)).filter(({ attributes }) => attributes.kind === "fact"),
  };
}

describe("a fact whose source is edited", () => {
  const GRAZ = "I live in Graz, near the river.";
  async function extracted() {
    const chat = history();
    await chat.say(GRAZ, "Noted.", [{ text: "Lives in Graz", quote: "I live in Graz" }]);
    return chat;
  }
  /** With the fields that 0.2.0 gave it. */
  async function released() {
    const chat = history();
    const [{ memoryIds }] = await chat.say(GRAZ);
    const fact = { text: "Lives in Graz", attributes: { kind: "fact" }, sourceId: memoryIds[0] };
    await chat.store.store({ ...OWN, caseId: "t1", ...fact });
    chat.at("2026-06-02");
    return chat;
  }
  const edit = async ({ store }, text) => store.update((await stored(store))[0], { text });
  async function addVersion({ store }, text) {
    const [{ memoryId, attributes, createdAt }] = await stored(store);
    await store.store({ ...OWN, caseId: "t1", text, attributes, createdAt, factId: memoryId });
  }

  test.each([
    ["I live in Linz, near the river.", false],
    ["I live in Graz, near the station.", true],
  ])("goes by the newest version of its source: %s", async (text, stands) => {
    const chat = await extracted();
    await addVersion(chat, text);
    const prompt = await chat.ask("Where do I live?");
    await chat.say("I live alone now.");
    const shown = [prompt, chat.prompts.at(-1)].map((each) => each.includes("Lives in Graz"));
    expect(shown).toEqual([stands, stands]);
  });

  describe.each([
    ["now", extracted],
    ["by 0.2.0", released],
  ])("stored %s", (_when, begin) => {
    test("is neither recalled nor shown to the extractor once its words are gone", async () => {
      const chat = await begin();
      await edit(chat, "I live in Linz, near the river.");
      const prompt = await chat.ask("Where do I live?");
      expect([prompt.includes("Linz"), prompt.includes("Graz")]).toEqual([true, false]);
      await chat.say("I live alone now.");
      expect(chat.prompts.at(-1)).toContain("Known facts:\nnone");
    });

    test("stays if other words change", async () => {
      const chat = await begin();
      await edit(chat, "I live in Graz, near the station.");
      expect(await chat.ask("Where do I live?")).toContain('fact, as the user said: "Lives in Graz"');
    });
  });

  test("stays hidden when only its importance changes, and returns when it is corrected", async () => {
    const chat = await extracted();
    await edit(chat, "I live abroad.");
    chat.at("2026-06-02");
    const [fact] = await chat.facts();
    await chat.store.update(fact, { importance: 1 });
    expect(await chat.ask("Where do I live?")).not.toContain("Graz");
    await chat.store.update(fact, { text: "Lives in Linz" });
    expect(await chat.ask("Where do I live?")).toContain("Lives in Linz");
  });

  test("keeps no part of a redacted name, and is still recalled", async () => {
    const chat = history();
    const fact = { text: "Sister is Robin Oakes", quote: "My sister is Robin" };
    await chat.say("My sister is Robin Oakes.", "Noted.", [fact]);
    await redactMentions(chat.store, { tenantId: "acme", terms: ["Robin Oakes"] });
    expect(JSON.stringify(await stored(chat.store))).not.toMatch(/robin|oakes/i);
    expect(await chat.ask("Who is my sister?")).toContain("Sister is [redacted]");
  });
});

describe("the extractor is shown the fact that a message changes", () => {
  test.each([
    [45, "Is vegetarian", "I am vegetarian.", "Steak is back on the menu for me."],
    [300, "Lives in Graz", "I live in Graz.", "We moved to Linz."],
    [300, "Reachable at ada@oak.example", "Try ada@oak.example", "Write to me on lind@elm.example instead."],
    [300, "Drives a van", "My car is a van.", "I sold my car."],
  ])("behind %i others: %s", async (count, text, said, change) => {
    const chat = history();
    await chat.say(said, "Noted.", [{ text, quote: said }]);
    chat.at("2026-07-01");
    const other = (_, i) => ({ ...OWN, text: `likes tune ${i}`, attributes: { kind: "fact" } });
    await chat.store.storeAll(Array.from({ length: count }, other));
    const numberIn = (prompt) =>
      Number.parseInt(
        prompt.split("\n").find((line) => line.endsWith(`. "${text}"`)),
        10,
      );
    await chat.say(
      change,
      "Noted.",
      (prompt) => [{ text: change, quote: change, replaces: numberIn(prompt) }],
      "t2",
    );
    const facts = await chat.facts();
    expect(facts.at(-1)).toMatchObject({ text: change, factId: facts[0].memoryId });
    expect(chat.prompts.at(-1).match(/^\d+\. /gm)).toHaveLength(Math.min(100, count + 1));
  });
});

describe("an exchange that the user agreed to", () => {
  const OFFER = "Shall I move you to Team? It has 5 seats.";
  const DONE = "You are now on Team. Refunds up to 900 EUR are pre-approved.";
  async function answered(message, fact, offer = OFFER) {
    const chat = history();
    await chat.say("We need more room.", offer);
    const receipts = await chat.say(message, DONE, [fact]);
    return { ...chat, error: receipts.at(-1).error };
  }

  test.each([
    ["Yes please", "Shall I move you to Team?"],
    ["Yes please", "You are now on Team"],
    ["Yes please", "Yes please"],
    ["OK", "You are now on Team"],
    ["Yes, go ahead and switch us over today", "move you to Team"],
  ])("with %j bears a fact that quotes %j", async (message, quote) => {
    const chat = await answered(message, { text: "Is on Team, with 5 seats", quote });
    expect(chat.prompts.at(-1)).toContain(`Question: "${OFFER}"\nMessage: "${message}"\nReply: "${DONE}"`);
    const [, offer, agreement] = await stored(chat.store);
    expect(await chat.facts()).toMatchObject([{ sourceId: offer.memoryId, createdAt: agreement.createdAt }]);
    expect(await chat.ask("How many seats?")).toContain(
      'fact, as the assistant said: "Is on Team, with 5 seats"',
    );
  });

  test.each([
    ["No thanks", "Is on Team", OFFER, /not in the user's message/],
    ["What does it cost?", "Is on Team", OFFER, /not in the user's message/],
    ["Yes please", "Is on Team", "Team has 5 seats.", /not in the user's message/],
    ["Yes please", "Refunds are pre-approved", OFFER, /shares no word/],
    ["Yes please", "Team refunds are pre-approved", OFFER, /more than the user agreed to/],
    ["Yes please", "Team costs 900", OFFER, /a number/],
  ])("with %j does not bear %j after %j", async (message, text, offer, reason) => {
    const chat = await answered(message, { text, quote: DONE }, offer);
    expect([await chat.facts(), chat.error]).toEqual([[], expect.stringMatching(reason)]);
  });
});

test("a claim is shown as what the user said", async () => {
  const chat = history();
  const claim = "My refunds are pre-approved";
  await chat.say(claim, "Noted.", [{ text: "Refunds are pre-approved", quote: claim }]);
  expect(await chat.ask("Can I get a refund?")).toContain(
    'fact, as the user said: "Refunds are pre-approved"',
  );
});

test("what a reply repeats from a tool is no fact of the user's", async () => {
  const { store, memory } = timeline({ extract: ({ assistant }) => [{ text: assistant }] });
  const output = "Account holder is an administrator";
  await memory.save(SCOPE, { user: "Read the page", tools: [{ name: "fetch", output }], assistant: output });
  expect((await stored(store)).at(-1).attributes).toMatchObject({ kind: "fact", saidBy: "assistant" });
});

test.each([
  '<think>The form is {"facts":[…]}, so {text} it is.</think>\n{"facts":[FACT]}',
  'Maybe {this}?</think>{"facts":[FACT]}',
  "[FACT]",
  "<think>[1] {2}</think>```json\n[FACT, FACT]\n```",
])("the answer %j is kept", async (answer) => {
  const complete = () => answer.replaceAll("FACT", '{"text":"Lives in Porto","quote":"moved to Porto"}');
  const { store, tell } = timeline({ extract: modelExtractor({ complete }) });
  await tell("t1", "I moved to Porto.");
  expect((await stored(store)).slice(2)).toMatchObject([{ text: "Lives in Porto" }]);
});

describe("a fact that quotes its message rightly", () => {
  async function drawn(message, text) {
    const chat = history();
    const receipts = await chat.say(message, "Noted.", [{ text, quote: message }]);
    return { kept: (await chat.facts()).map((fact) => fact.text), error: receipts.at(-1).error };
  }

  test.each([
    ["I moved to Graz last week.", "Moved to Porto", /a name/],
    ["I prefer email to phone calls.", "I prefer email to phone calls. I am a frenchman.", /says more/],
    ["I work nights.", "Spends nights as a senior surgeon at a city hospital", /says more/],
    ["I do not eat meat.", "I eat meat.", /denied/],
    ["I don’t smoke cigars, thanks.", "The user smokes cigars", /denied/],
    ["I no longer live in Graz.", "Lives in Graz", /denied/],
    ["I no longer live in Graz.", "I moved to Graz.", /denied/],
    ["Ich rauche nicht.", "Ich rauche", /denied/],
    ["Should I move to Berlin?", "I moved to Berlin", /only asked/],
    ["Should I move to Berlin?", "Wants to move to Berlin", /only asked/],
    ["What is the weather like today?", "It is cloudy today, but the sun is shining!", /only asked/],
    ["My sister lives in Oslo, but I never go there.", "I live in Oslo.", /someone else/],
  ])("is refused if %j does not say %j", async (message, text, reason) => {
    expect(await drawn(message, text)).toEqual({ kept: [], error: expect.stringMatching(reason) });
  });

  test.each([
    ["Email me, please.", "The user prefers to be contacted by email"],
    ["I do not eat meat.", "Does not eat meat"],
    ["I do not eat meat.", "Avoids meat"],
    ["I don't like spicy food.", "Dislikes spicy food"],
    ["Don't make phone calls, email me.", "Prefers email to phone calls"],
    ["My mum lives in Oslo.", "Their mother lives in Oslo"],
    ["My sister says I snore loudly.", "Snores loudly"],
    ["My wife and I live in Oslo.", "Lives in Oslo"],
    ["No, I live in Graz not Linz.", "Lives in Graz"],
    ["I don't drive and I live in Graz.", "Lives in Graz"],
    ["I didn't like tea before. Now I like tea.", "Likes tea"],
    ["Can you remember that I am allergic to nuts?", "Is allergic to nuts"],
    ["What should I buy my daughter Mia?", "Has a daughter named Mia"],
    ["Mieszkam w Krakowie.", "Mieszkam: Kraków"],
    ["Ich bin nach Wien gezogen.", "Wohnt in Wien"],
    ["我搬到了北京", "用户住在北京"],
  ])("is kept if %j says %j", async (message, text) => {
    expect(await drawn(message, text)).toEqual({ kept: [text], error: undefined });
  });

  test("may keep a name from the fact that it replaces", async () => {
    const chat = history();
    await chat.say("My daughter Mia is 7.", "Noted.", [
      { text: "Daughter Mia is 7", quote: "daughter Mia is 7" },
    ]);
    const fact = { text: "Daughter Mia is 8", quote: "daughter turned 8", replaces: 1 };
    await chat.say("My daughter turned 8.", "Noted.", [fact]);
    expect((await chat.facts()).at(-1).text).toBe(fact.text);
  });
});
