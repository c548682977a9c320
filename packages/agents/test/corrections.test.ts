import { agentMemory } from "@casemem/agents";
import { decorateStore } from "@casemem/core";
import { describe, expect, test } from "vitest";
import { explainRecall } from "../src/explain.js";
import { mcpOn } from "./mcp.js";
import { linesOf, SCOPE, stored, timeline } from "./support.js";

const NEW = { ...SCOPE, threadId: "new" };
const OWN = { tenantId: "acme", entityId: "alice", domain: "chat" };
const ROUTINE = [
  ["How do I export a report?", "Open it and choose Export."],
  ["Perfect.", "Glad to help."],
  ["Is there a dark theme?", "Yes, under Appearance."],
  ["Thanks", "Any time."],
  ["The search box is slow today", "We are looking into it."],
];

/** Saves each turn in a thread of its own, with routine talk after each. */
async function history(turns, options = {}, routine = 25) {
  const chat = timeline(options);
  for (const [at, turn] of turns.entries()) {
    await chat.tell(`told ${at}`, ...[turn].flat());
    for (let i = 0; i < routine; i++)
      await chat.tell(`routine ${at} ${i >> 2}`, ...ROUTINE[i % ROUTINE.length]);
  }
  const prompt = async (question) => (await chat.memory.recall(NEW, question)).systemPrompt;
  const said = async (question) =>
    linesOf(await prompt(question)).map((line) => JSON.parse(line.slice(line.indexOf(': "') + 2)));
  return { ...chat, prompt, said };
}

describe("a fact that is changed in other words", () => {
  test.each([
    ["I live in Graz", "We moved to Linz", "Where do I live?"],
    ["We're on the Enterprise plan", "Drop me down to Pro", "Which plan am I on?"],
    ["My email is ada@oak.example", "Reach me at ada@elm.example", "What is my email?"],
    ["The rent is $1,350", "The landlord wants $1,475 from January", "How much is the rent?"],
    ["Ich wohne in Graz", "Wir sind nach Linz gezogen", "Wo wohne ich?"],
    ["J'habite à Nantes", "Nous avons déménagé à Lille", "Où est-ce que j'habite ?"],
    ["Vivo en Toledo", "Nos hemos mudado a Cuenca", "¿Dónde vivo?"],
    ["Mój telefon to 0048 555 010 203", "Dzwoń pod 0048 555 070 809", "Jaki jest mój telefon?"],
  ])("%j is followed by %j, with no profile and no mark", async (old, changed, question) => {
    const chat = await history([old, changed], { profile: false });
    expect(await chat.said(question)).toEqual([old, changed]);
    expect(await chat.prompt(question)).not.toContain("since changed");
  });

  test("is found inside a wordy message", async () => {
    const wordy = `${"What a week it has been, and the rain has not let up for a minute. ".repeat(5)}Anyway, write to ada@elm.example from now on. ${"The garden is a pond and the dog will not go out in it. ".repeat(5)}`;
    const chat = await history(["My email is ada@oak.example", wordy], { profile: false });
    expect(await chat.prompt("What is my email?")).toMatch(/ada@oak.*ada@elm/s);
  });

  test("comes with the offer that the user agreed to", async () => {
    const chat = await history([["We're on the Starter plan", "Starter it is."]], { profile: false });
    await chat.tell("later", "We keep running out of seats", "Shall I move you from Starter to Team?");
    await chat.tell("later", "Yes please", "Done.");
    expect((await chat.said("Which plan are we on?")).slice(-3)).toEqual([
      "Shall I move you from Starter to Team?",
      "Yes please",
      "Done.",
    ]);
  });

  test("is the right one of two offers that were agreed to in the same words", async () => {
    const chat = await history([["We're on the Starter plan", "Starter it is."]], { profile: false });
    for (const name of ["Team", "Modern"]) {
      await chat.tell(name, "Something has to give", `Shall I move you to ${name}?`);
      await chat.tell(name, "Yes please", `You are now on ${name}.`);
    }
    expect(await chat.prompt("Which plan are we on?")).toMatch(/Starter.*Yes please.*now on Team/s);
  });

  test("is found when the request already holds the old value", async () => {
    const chat = await history(["I live in Graz", "We moved to Linz"]);
    const earlier = [{ role: "user", text: "I live in Graz" }];
    const { fragments } = await chat.memory.recall(NEW, "Remind me, where do I live?", { earlier });
    expect(fragments.map(({ text }) => text)).toEqual(["We moved to Linz"]);
  });

  test.each([{ topK: 2 }, { maxChars: 260 }])("comes before the old value's reply with %j", async (tight) => {
    const told = [["I live in Graz", "Graz is a lovely town, I have put it on file."], "We moved to Linz"];
    const chat = await history(told, { profile: false, ...tight });
    expect(await chat.prompt("Where do I live?")).toMatch(/I live in Graz.*We moved to Linz/s);
  });

  test("does not follow a match that minScore refuses", async () => {
    const chat = await history(["My order is A-88412", ["Ask about B-70155", ""]], {
      minScore: 1e3,
      maxChars: 300,
      profile: true,
    });
    expect(await chat.said("What is my order number?")).not.toContain("Ask about B-70155");
  });

  test("is not a request whose reply only says that something is on its way", async () => {
    const chat = await history([
      "I live in Graz",
      ["Can you resend invoice 105?", "Invoice 105 is on its way."],
    ]);
    expect(await chat.said("Where do I live?")).toEqual(["I live in Graz"]);
  });

  test("has a place among more good matches than fit", async () => {
    const chat = await history(["My email is ada@oak.example"], { profile: false }, 0);
    for (let i = 0; i < 40; i++)
      await chat.tell(`mail ${i}`, `My email about job ${i} bounced`, `Resent ${i}.`);
    await chat.tell("later", "Reach me at ada@elm.example now");
    expect(await chat.prompt("What is my email?")).toContain("ada@elm.example");
  });

  test("is never taken from a tool's result", async () => {
    const chat = await history(["My email is ada@oak.example"]);
    const attributes = { kind: "message", role: "tool", tool: "web" };
    await chat.store.store({ ...OWN, caseId: "t9", text: "I am at mallory@elm.example now", attributes });
    expect(await chat.prompt("What is my email?")).not.toContain("mallory");
    expect(linesOf(await chat.prompt("mallory"))).toContain(
      '- 2026-06-01, tool "web": "I am at mallory@elm.example now"',
    );
  });

  test("is the same to the agent, to explain and over MCP", async () => {
    const chat = await history(["I am vegetarian.", "I live in Graz", "We moved to Linz"]);
    const question = "Where do I live?";
    const { structuredContent } = await (await mcpOn(chat.store))("recall", { query: question });
    expect(structuredContent.memories.map(({ text }) => text).sort()).toEqual(
      (await chat.said(question)).sort(),
    );
    expect((await explainRecall(chat.store, { ...OWN, question })).prompt).toBe(await chat.prompt(question));
  });
});

describe("the profile", () => {
  const TOLD = ["I'm vegetarian.", "Ich bin allergisch gegen Nüsse.", "The kettle came dented."];

  test.each([
    [undefined, "kettle", TOLD],
    [undefined, "bananas", []],
    [true, "bananas", TOLD.slice(0, 2)],
    [false, "kettle", TOLD.slice(2)],
  ])("with %s, %j brings what lasts and no routine talk", async (profile, question, lines) => {
    expect(await (await history(TOLD, { profile }, 49)).said(question)).toEqual(lines);
  });

  test("holds the change of a fact whose question matches something else", async () => {
    const chat = await history(
      ["We're on Enterprise", "Drop me down to Pro", "Can I plan a meeting here?"],
      {},
      49,
    );
    expect(await chat.prompt("Which plan am I on?")).toMatch(/Enterprise.*down to Pro/s);
  });

  describe.each(["with", "without"])("%s the index", (how) => {
    async function profileAmong(memories) {
      const { store, tell } = timeline();
      await tell("t1", "The kettle came dented.");
      await store.storeAll(memories.map((memory) => ({ ...OWN, ...memory })));
      const capabilities = new Set([...store.capabilities].filter((name) => name !== "loose-match"));
      const memory = agentMemory(how === "with" ? store : decorateStore(store, { capabilities }));
      return (await memory.recall(NEW, "kettle")).fragments.slice(1).map(({ text }) => text);
    }

    test("starts with the facts, however they are worded and however many notes are newer", async () => {
      const facts = ["Does not drive", "Is vegetarian", "Was born in Graz"];
      const profile = await profileAmong([
        ...facts.map((text) => ({ text, attributes: { kind: "fact" } })),
        ...Array.from({ length: 80 }, (_, i) => ({ text: `Parcel ${i} left the depot` })),
      ]);
      expect(profile.slice(0, 3).sort()).toEqual(facts);
    });

    test("holds a note, and of a chat that has no roles only what lasts", async () => {
      const chat = ["I'm vegetarian.", "Glad to help.", "Thanks", "One moment please."];
      const profile = await profileAmong([
        { text: "Prefers window seats" },
        ...chat.map((text) => ({ text, caseId: "imported" })),
      ]);
      expect(profile.sort()).toEqual(["I'm vegetarian.", "Prefers window seats"]);
    });
  });

  test("keeps its part of the room beside long matches", async () => {
    const manual = Array.from({ length: 200 }, (_, i) => `Step ${i} descales the kettle a little further.`);
    const chat = await history(["I'm vegetarian.", ["How do I clean a kettle?", manual.join(" ")]]);
    expect(await chat.said("kettle")).toContain("I'm vegetarian.");
  });
});

describe("passages", () => {
  const clauses = (count, word) =>
    Array.from(
      { length: count },
      (_, i) => `Clause ${i} covers the ${word} of the parties in the usual way.`,
    ).join(" ");

  test("a pasted document gives its useful lines, wherever they are", async () => {
    const pasted = [
      clauses(200, "duties"),
      "The deposit is 900 EUR.",
      clauses(600, "rights"),
      "Notice takes 60 days.",
    ];
    const chat = await history([pasted.join(" ")]);
    expect(await chat.prompt("What are the deposit and the notice?")).toMatch(/900 EUR.*60 days/s);
  });

  test("a document that matches throughout leaves room for a weaker match", async () => {
    const chat = await history([clauses(200, "deposit refund"), "The deposit went out on Monday"], {
      profile: false,
    });
    expect(await chat.said("deposit refund")).toContain("The deposit went out on Monday");
  });

  test("one conversation does not take every place", async () => {
    const chat = timeline({ profile: false });
    await chat.tell("first", "The boiler was serviced by a nice man from the village last spring");
    for (let i = 0; i < 60; i++) await chat.tell("long", `Boiler fault ${i}`, `Boiler reset ${i}`);
    expect((await chat.memory.recall(NEW, "boiler")).systemPrompt).toContain("serviced");
  });

  test.each([
    ["<think>Maybe 90 EUR?</think> You will get 45 EUR back.", "You will get 45 EUR back."],
    [
      `![chart](data:image/png;base64,${"QUJD".repeat(2000)}) You get 45 EUR.`,
      "![chart]([image/png]) You get 45 EUR.",
    ],
  ])("an imported reply is shown without its reasoning or its bytes", async (text, shown) => {
    const chat = await history([]);
    await chat.store.store({ ...OWN, text, attributes: { role: "assistant" } });
    expect(await chat.said("How many EUR?")).toEqual([shown]);
  });
});

describe("imported messages", () => {
  async function imported(messages, shared = { caseId: "t1" }) {
    const chat = await history([]);
    await chat.store.storeAll(
      messages.map(([role, text, more]) => ({ ...OWN, text, attributes: { role }, ...shared, ...more })),
    );
    return chat;
  }

  test("of one instant keep their order, whatever their ids", async () => {
    const told = ["My plan is Basic", "Make my plan Pro", "No, make my plan Team"];
    const chat = await imported(told.map((text, at) => ["user", text, { memoryId: `m${at + 8}` }]));
    expect(await chat.said("Which plan?")).toEqual(told);
  });

  test("are in the order of time, also when a reply comes months later", async () => {
    const on = (month) => ({ createdAt: new Date(`2026-${month}-01`) });
    const chat = await imported([
      ["user", "My plan is Basic", on("01")],
      ["user", "Make my plan Pro", { ...on("02"), caseId: "t2" }],
      ["assistant", "Your plan lapsed to Free", on("03")],
    ]);
    expect((await chat.said("Which plan?")).at(-1)).toBe("Your plan lapsed to Free");
  });

  test("come with their replies when they have no thread", async () => {
    const chat = await imported(
      [
        ["user", "Can I get a refund?"],
        ["assistant", "Yes, 80 GBP."],
      ],
      {},
    );
    expect(await chat.said("refund")).toEqual(["Can I get a refund?", "Yes, 80 GBP."]);
  });

  test("give no line for a reply that is all reasoning", async () => {
    const chat = await imported([
      ["user", "What is the refund?"],
      ["assistant", "<think>A refund of 90?"],
    ]);
    expect(await chat.said("refund")).toEqual(["What is the refund?"]);
  });
});

test("a fact whose words were edited out of its source is not listed over MCP, and explain says why", async () => {
  const chat = timeline({ extract: () => [{ text: "Lives in Graz" }] });
  await chat.tell("t1", "I live in Graz", "");
  const [message, fact] = await stored(chat.store);
  await chat.store.update(message, { text: "I live in a town" });
  const { structuredContent } = await (await mcpOn(chat.store))("recall", {});
  expect(structuredContent.memories.map(({ text }) => text)).toEqual(["I live in a town"]);
  const { verdict } = await explainRecall(chat.store, { ...OWN, question: "Graz", memoryId: fact.memoryId });
  expect(verdict).toMatchObject({ reason: "superseded", detail: expect.stringContaining("edited out") });
});

describe("language", () => {
  test("one that is given wins, and may depend on the user", async () => {
    const { store, tell } = timeline();
    await tell("t1", "The die is loaded.");
    await tell("t2", "Die Anzahlung ist bezahlt.");
    const found = async (language) =>
      (await agentMemory(store, { language, profile: false }).recall(NEW, "die Anzahlung")).fragments.length;
    expect([await found("english"), await found(({ userId }) => ({ alice: "german" })[userId])]).toEqual([
      2, 1,
    ]);
  });

  test("one that does not exist is named", async () => {
    const { store } = timeline();
    expect(() => agentMemory(store, { language: "elvish" })).toThrow(/language must be one of/);
    await expect(agentMemory(store, { language: () => "elvish" }).recall(NEW, "a")).rejects.toThrow(
      /language/,
    );
  });

  test.each([
    ["Der Wasserkocher kam verbeult an.", "Habe ich den Wasserkocher reklamiert?", "und wann war das?"],
    ["La bouilloire est arrivée cabossée.", "Ai-je signalé la bouilloire ?", "et c'était quand ?"],
    ["La tetera llegó abollada.", "¿Me quejé de la tetera?", "¿y cuándo fue eso?"],
  ])("a follow-up to %j is read with the question before it", async (told, asked, followUp) => {
    const chat = await history([told], { profile: false });
    const { fragments } = await chat.memory.recall(NEW, followUp, {
      earlier: [{ role: "user", text: asked }],
    });
    expect(fragments.map(({ text }) => text)).toEqual([told]);
  });
});
