import { agentMemory } from "@casemem/agents";
import { describe, expect, test } from "vitest";
import { explainRecall } from "../src/explain.js";
import { mcpOn } from "./mcp.js";
import { linesOf, SCOPE, timeline } from "./support.js";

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
