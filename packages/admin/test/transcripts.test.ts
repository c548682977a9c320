import { importMemories } from "@casemem/admin";
import { describe, expect, test } from "vitest";
import { ANN, adminStore, failure, fileWith, imported, json, SCOPE, texts } from "./support.js";

const lines = (...records) => records.map((record) => JSON.stringify(record)).join("\n");
const user = (content, more = {}) => ({ role: "user", content, ...more });
const assistant = (content, more = {}) => ({ role: "assistant", content, ...more });
const text = (words) => ({ type: "text", text: words });

async function afterImporting(...files) {
  const store = adminStore();
  for (const file of files) await importMemories(store, fileWith(file), { ...SCOPE, ...ANN });
  return texts(store);
}

describe("OpenAI's messages", () => {
  const PARCEL = {
    messages: [
      { role: "developer", content: "Be brief" },
      user([text("Where is my parcel?"), { type: "image_url", image_url: { url: "data:" } }]),
      assistant(null, { tool_calls: [{ id: "1" }] }),
      { role: "tool", content: "In Lyon" },
      { type: "function_call", name: "track" },
      { role: "narrator", content: "Later" },
      assistant([{ type: "output_text", text: "It is in Lyon." }]),
    ],
    tools: [],
  };

  test("give a case for each line, and count what was not said", async () => {
    const refused = { messages: [user("Whose is it?"), assistant(null, { refusal: "I cannot say." })] };
    const { memories, notices } = await imported(lines(PARCEL, refused), ANN);
    expect(memories.map(({ attributes, text }) => `${attributes.role}: ${text}`)).toEqual([
      "user: Where is my parcel?",
      "assistant: It is in Lyon.",
      "user: Whose is it?",
      "assistant: I cannot say.",
    ]);
    expect(notices).toContain("messages with no time were given that of the import");
    const cases = memories.map(({ caseId }) => caseId);
    expect(cases.map((id) => cases.indexOf(id))).toEqual([0, 0, 2, 2]);
    expect(notices).toMatch(
      /beside the messages \(1\).*tool calls \(4\), attachments \(1\).*unknown role \(1\)/,
    );
  });

  test("keep each user's apart, with their conversation and time", async () => {
    const file = lines(
      { id: "c1", user_id: "ann", created: 1740819600, messages: [user("Tea")] },
      user("Soup", { user_id: 7, session_id: "s1", timestamp: "2025-03-02 09:00" }),
    );
    expect((await imported(file)).memories).toMatchObject([
      { entityId: "7", caseId: "s1", text: "Soup", createdAt: new Date("2025-03-02T09:00Z") },
      { entityId: "ann", caseId: "c1", text: "Tea", createdAt: new Date("2025-03-01T09:00Z") },
    ]);
    await expect(imported(file, ANN)).rejects.toThrow(/line 2: .*another entityId/);
  });

  test.each([
    { tenant_id: "other", customerId: "bob", threadId: "c1", messages: [user("Tea")] },
    user("Tea", { tenant_id: "other", entity_id: "bob", chat_id: "c1" }),
    { id: "c1", metadata: { tenant: "other", user_id: "bob" }, messages: [user("Tea")] },
    {
      id: "c1",
      tenantId: "other",
      messages: [user("Tea", { user_id: "bob" }), assistant(null, { user_id: "bot" })],
    },
  ])("know whose they are in %j", async (record) => {
    expect((await imported(lines(record), { tenantId: undefined })).memories).toMatchObject([
      { tenantId: "other", entityId: "bob", caseId: "c1", text: "Tea" },
    ]);
  });

  test("may have a text as the Assistants API gives it", async () => {
    const message = user([{ type: "text", text: { value: "Tea", annotations: [] } }]);
    expect((await imported(lines(message), ANN)).texts).toEqual(["Tea"]);
  });

  test("keep their times if the newest is listed first", async () => {
    const at = (day) => ({ created_at: `2025-03-0${day}` });
    const listed = { id: "t", messages: [assistant("C", at(3)), assistant("B", at(2)), user("A", at(1))] };
    const early = { id: "u", messages: [user("D", at(5)), assistant("E", at(4))] };
    const { memories } = await imported(lines(listed, early), ANN);
    expect(memories.map(({ text, createdAt }) => text + createdAt.getUTCDate()).join()).toBe(
      "A1,B2,C3,D5,E5",
    );
  });

  test("may name their time and text otherwise, and other fields are counted", async () => {
    const file = lines(
      { id: "c", date: "2025-03-01", messages: [{ role: "user", text: "Tea" }] },
      user("Soup", { sent_at: "2025-03-02", channel: "web", id: "m" }),
    );
    const { memories, notices } = await imported(file, ANN);
    expect(memories).toMatchObject([
      { text: "Tea", createdAt: new Date("2025-03-01") },
      { text: "Soup", createdAt: new Date("2025-03-02") },
    ]);
    expect(notices).toContain("beside the messages (1)");
  });

  test("belong to the user whose list of conversations they are in", async () => {
    const of = (user_id) => ({ user_id, conversations: [{ messages: [user("Tea")] }] });
    const file = lines(of("ann"), of("bob"));
    expect((await imported(file)).memories).toMatchObject([{ entityId: "ann" }, { entityId: "bob" }]);
    await expect(imported(file, ANN)).rejects.toThrow(/line 2: .*another entityId/);
  });

  test("add nothing a second time, and only what is new in a conversation with an id", async () => {
    const [short, long] = [2, 3].map((length) => ({ id: "c", messages: Array(length).fill(user("Yes")) }));
    expect(await afterImporting(lines(PARCEL, short), lines(PARCEL, long))).toHaveLength(5);
  });

  test.each([
    [{ messages: [user("a"), { content: "secret" }] }, /line 2: .*messages\.1\.role/],
    [{ messages: [user("a", { user_id: 1 }), user("b", { user_id: 2 })] }, /line 2: .*several users/],
    [{ messages: [user("a", { timestamp: "secret" })] }, /line 2: the time of a message is no date/],
    [{ messages: [user("a", { timestamp: "01/02/2025" })] }, /line 2: .*the day or the month first/],
  ])("stop at %j", async (bad, message) => {
    await expect(imported(lines(PARCEL, bad), ANN)).rejects.toMatchObject(failure("INVALID_INPUT", message));
  });
});

describe("a Claude Code session", () => {
  const entry = (uuid, parentUuid, message, more = {}) => ({
    type: message?.role,
    uuid,
    parentUuid,
    sessionId: "s1",
    timestamp: "2025-06-25T09:00:00.000Z",
    message,
    ...more,
  });
  const SESSION = [
    { type: "summary", summary: "Tests", leafUuid: "x" },
    entry("caveat", null, user("Caveat: local commands"), { isMeta: true }),
    entry("clear", "caveat", user("<command-name>/clear</command-name>\n<command-args></command-args>")),
    entry("ask", "clear", user([text("<ide_opened_file>a.ts</ide_opened_file>"), text("Use <b>pnpm</b>")])),
    entry("call", "ask", assistant([{ type: "thinking" }, { type: "tool_use" }])),
    entry("side", null, user("Search the tree"), { isSidechain: true }),
    entry("result", "call", user([{ type: "tool_result", content: "ok" }])),
    entry("queued", "result", undefined, {
      type: "attachment",
      attachment: { type: "queued_command", commandMode: "prompt", prompt: "And lint" },
    }),
    entry("reply", "queued", assistant([text("Switched.")])),
    entry("undone", "reply", user("Delete the tests")),
    entry("redone", "reply", user("<command-name>/fix</command-name><command-args>the tests</command-args>")),
    entry("late", "call", undefined, { type: "progress" }),
    { type: "file-history-delta", messageId: "redone" },
    entry("compacted", null, undefined, { type: "system" }),
    entry("recap", "compacted", user("So far…"), { isCompactSummary: true }),
    entry("done", "recap", assistant([text("Fixed.")])),
    entry("stop", "done", user("[Request interrupted by user]")),
  ];
  const SAID = ["Use <b>pnpm</b>", "And lint", "Switched.", "/fix the tests", "Fixed."];

  test("gives what was typed and answered, across a compaction and without what was rewound", async () => {
    const { memories, texts, notices } = await imported(lines(...SESSION), ANN);
    expect(texts).toEqual(SAID);
    expect(memories[0]).toMatchObject({
      caseId: "s1",
      memoryId: "s1:ask",
      createdAt: new Date("2025-06-25T09:00Z"),
      attributes: { role: "user" },
    });
    expect(notices).toMatch(/own records \(2\).*not kept \(1\)/);
  });

  test("adds only what is new once it has grown, and may be joined to another", async () => {
    const other = entry("ask", null, user("Hello"), { sessionId: "s2" });
    expect(await afterImporting(lines(...SESSION.slice(0, 9)), lines(...SESSION, other))).toEqual([
      ...SAID,
      "Hello",
    ]);
  });

  test("keeps a reply when the next question follows a hook's entry and not that reply", async () => {
    const forked = lines(
      entry("ask", null, user("Lint it")),
      entry("call", "ask", assistant([{ type: "tool_use" }])),
      entry("hook", "call", undefined, { type: "progress" }),
      entry("result", "call", user([{ type: "tool_result", content: "ok" }])),
      entry("reply", "result", assistant("It is clean.")),
      entry("next", "hook", user("Thanks")),
    );
    expect((await imported(forked, ANN)).texts).toEqual(["Lint it", "It is clean.", "Thanks"]);
  });

  test("whose links go in a circle is read", async () => {
    const circle = lines(entry("a", "b", user("One")), entry("b", "a", assistant("Two")));
    expect((await imported(circle, ANN)).texts).toEqual(["One", "Two"]);
  });
});

describe("a Letta agent file", () => {
  const call = (name, given) => ({ tool_calls: [{ function: { name, arguments: JSON.stringify(given) } }] });
  const messages = [
    { role: "system", content: [text("You are an agent")] },
    user([text('{"type":"login"}')]),
    user([text('{"type":"user_message","message":"I keep bees"}')]),
    assistant([text("Worth saving")], call("core_memory_append", { label: "human" })),
    assistant([text("Be warm")], call("send_message", { message: "How many hives?" })),
    user([text("<system-reminder>On a laptop</system-reminder>"), text("3")]),
    assistant([{ type: "reasoning" }, text("Noted.")]),
  ]
    .map((message, i) => ({ ...message, id: `message-${i}`, created_at: `2025-06-25T09:00:0${i}.5` }))
    .reverse();
  const blocks = [
    { id: "block-0", label: "human", value: "Keeps bees\n" },
    { id: "block-1", label: "todo", value: "" },
  ];
  const tidier = { name: "tidier", agent_type: "sleeptime_agent", messages: [user("A copy of the chat")] };
  const FILE = { agents: [{ id: "agent-0", name: "helper", messages }, tidier], blocks };

  test.each([
    ["as it is exported", json(FILE)],
    ["saved as one JSON string", JSON.stringify(JSON.stringify(FILE))],
    ["of the first version", json({ name: "helper", core_memory: blocks, messages })],
  ])("%s gives its blocks and what was said", async (_name, content) => {
    const { memories, notices } = await imported(content, ANN);
    expect(memories).toMatchObject([
      { text: "human: Keeps bees", attributes: { block: "human" } },
      { text: "I keep bees", caseId: "helper", createdAt: new Date("2025-06-25T09:00:02.5Z") },
      { text: "How many hives?", attributes: { role: "assistant" } },
      { text: "3" },
      { text: "Noted." },
    ]);
    expect(notices).toContain("empty blocks (1)");
  });

  test("does not replace another's memories, though their ids are the same", async () => {
    const other = json(FILE).replaceAll("bees", "hens");
    expect(await afterImporting(json(FILE), other)).toEqual(
      expect.arrayContaining(["I keep bees", "I keep hens"]),
    );
  });
});
