import { eraseWithReceipt, importMemories, openLedger } from "@casemem/admin";
import fc from "fast-check";
import { writeXlsx } from "hucre";
import { describe, expect, test } from "vitest";
import {
  ANN,
  adminStore,
  everything,
  exported,
  failure,
  fileWith,
  imported,
  json,
  KEY,
  memory,
  SCOPE,
  tempPath,
  texts,
} from "./support.js";

const node = (parent, role, parts, more = {}) => ({
  parent,
  message: { author: { role }, recipient: "all", content: { content_type: "text", parts }, ...more },
});
const CHATGPT = {
  title: "Trip",
  conversation_id: "c1",
  create_time: 1735689600,
  current_node: "reply",
  mapping: {
    reply: node("tool", "assistant", [
      'Try \ue200entity\ue202["city","Porto",0]\ue201. \ue200cite\ue202turn0search1\ue201',
    ]),
    root: { parent: null, message: null },
    hidden: node("root", "user", ["Be brief"], { metadata: { is_visually_hidden_from_conversation: true } }),
    edited: node("hidden", "user", ["Where in Spain?"], { create_time: 1735699999 }),
    ask: node("hidden", "user", [], {
      create_time: 1735689660.5,
      content: {
        content_type: "multimodal_text",
        parts: [{ content_type: "image_asset_pointer" }, "Where in Portugal?"],
      },
    }),
    call: node("ask", "assistant", ["search(portugal)"], { recipient: "web" }),
    tool: node("call", "tool", ["ten results"]),
  },
};

const said = (uuid, parent_message_uuid, sender, text, more = {}) => ({
  uuid,
  parent_message_uuid,
  sender,
  text,
  created_at: "2025-01-01T09:00:00.123456Z",
  ...more,
});
const CLAUDE = {
  uuid: "c2",
  name: "Diet",
  chat_messages: [
    said("q", "00000000-0000-4000-8000-000000000000", "human", "I avoid nuts", { attachments: [{}] }),
    said("first", "q", "assistant", "Try pesto"),
    said("retry", "q", "assistant", "Hm. Try soup", {
      content: [
        { type: "thinking", thinking: "Hm." },
        { type: "text", text: " Try soup" },
      ],
    }),
  ],
};

const MEM0 = [
  { id: "m1", memory: "Likes tea", user_id: "ann", run_id: "r1", created_at: "2025-01-01T01:00:00.5-08:00" },
  {
    id: "m2",
    memory: "Has a cat",
    user_id: "bob",
    categories: ["pets"],
    metadata: { vet: "Oak" },
    hash: "f0",
  },
];
const GRAPH = [
  { type: "entity", name: "Sam", entityType: "person", observations: ["Speaks Dutch", "Cycles"] },
  { type: "entity", name: "Oak Ltd", entityType: "company", observations: [] },
  { type: "relation", from: "Sam", to: "Oak Ltd", relationType: "works_at" },
];

describe("ChatGPT", () => {
  test("gives what was said on the kept branch, as one case", async () => {
    const { memories, notices } = await imported(json([CHATGPT]), ANN);
    const common = { caseId: "c1", createdAt: new Date("2025-01-01T00:01:00.5Z") };
    expect(memories).toMatchObject([
      {
        ...common,
        memoryId: "c1:ask",
        text: "Where in Portugal?",
        attributes: { role: "user", title: "Trip" },
      },
      { ...common, memoryId: "c1:reply", text: "Try Porto.", attributes: { role: "assistant" } },
    ]);
    expect(notices).toMatch(
      /instructions, reasoning and tool calls \(3\), attachments \(1\), .*not kept \(1\)/,
    );
  });

  test.each([
    ["only children", (i) => ({ children: [`n${i + 1}`] })],
    ["no links", () => ({})],
    ["a broken link", (i) => ({ parent: i === 2 ? "gone" : `n${i - 1}` })],
  ])("gives every message of an export with %s", async (_name, links) => {
    const mapping = Object.fromEntries(
      [2, 0, 3, 1].map((i) => [
        `n${i}`,
        {
          ...node(undefined, i % 2 ? "assistant" : "user", [`m${i}`], { create_time: 1e9 + i }),
          ...links(i),
        },
      ]),
    );
    for (const current_node of ["n3", null])
      expect((await imported(json({ id: "c", mapping, current_node }), ANN)).texts).toEqual([
        "m0",
        "m1",
        "m2",
        "m3",
      ]);
  });

  test("finds the kept branch by the children, where no node names its parent", async () => {
    const mapping = Object.fromEntries(
      Object.entries(CHATGPT.mapping).map(([id, { message }]) => [
        id,
        {
          message,
          children: Object.keys(CHATGPT.mapping).filter((child) => CHATGPT.mapping[child].parent === id),
        },
      ]),
    );
    expect((await imported(json({ ...CHATGPT, mapping }), ANN)).texts).toEqual([
      "Where in Portugal?",
      "Try Porto.",
    ]);
  });

  test("takes a time in milliseconds, or as text", async () => {
    for (const time of ["1735689660500", '"1735689660.5"']) {
      const { memories } = await imported(json(CHATGPT).replace("1735689660.5", time), ANN);
      expect(memories[0].createdAt).toEqual(new Date("2025-01-01T00:01:00.5Z"));
    }
  });

  test("passes over an entry that has no messages", async () => {
    const shells = [
      { title: "Empty", conversation_id: "c0", mapping: null },
      { title: "Folder", id: "f", create_time: 1 },
    ];
    const { texts, notices } = await imported(json([...shells, CHATGPT]), ANN);
    expect(texts).toHaveLength(2);
    expect(notices).toMatch(/entries with no messages \(2\)/);
  });

  test("a later export adds only what is new, though the title has changed", async () => {
    const store = adminStore();
    const mapping = { ...CHATGPT.mapping, more: node("reply", "user", ["Thanks"]) };
    for (const chat of [CHATGPT, { ...CHATGPT, title: "Porto", mapping, current_node: "more" }])
      await importMemories(store, fileWith(json([chat])), { ...SCOPE, ...ANN });
    expect(await texts(store)).toEqual(["Where in Portugal?", "Try Porto.", "Thanks"]);
  });
});

describe("Claude", () => {
  test("gives the branch of the last message, without the reasoning", async () => {
    const { memories, notices } = await imported(json([CLAUDE]), ANN);
    expect(memories).toMatchObject([
      { caseId: "c2", memoryId: "c2:q", text: "I avoid nuts", attributes: { role: "user", title: "Diet" } },
      { caseId: "c2", text: "Try soup", attributes: { role: "assistant" } },
    ]);
    expect(notices).toMatch(/does not say which branch[\s\S]*attachments \(1\).*not kept \(1\)/);
  });

  test("gives the branch that the export names, and all of an export that has no links", async () => {
    const named = { ...CLAUDE, current_leaf_message_uuid: "first" };
    expect((await imported(json(named), ANN)).texts).toEqual(["I avoid nuts", "Try pesto"]);
    const chat_messages = CLAUDE.chat_messages.map(({ parent_message_uuid: _, ...message }) => message);
    expect((await imported(json([{ ...CLAUDE, chat_messages }]), ANN)).texts).toHaveLength(3);
  });

  test("keeps a dictated message, and after it a reply that is listed and dated before it", async () => {
    const chat_messages = [
      said("a", "q", "assistant", "Try soup", { created_at: "2025-01-01T08:59:59Z" }),
      said("q", null, "human", "", {
        content: [{ type: "voice_note", title: "Nuts", text: "I avoid nuts" }],
      }),
    ];
    const createdAt = new Date("2025-01-01T09:00:00.123Z");
    expect((await imported(json([{ ...CLAUDE, chat_messages }]), ANN)).memories).toMatchObject([
      { text: "I avoid nuts", createdAt },
      { text: "Try soup", createdAt },
    ]);
  });

  test("passes over a null message, and counts it", async () => {
    const chats = [
      { ...CLAUDE, chat_messages: [null, said("q", null, "human", "Hello", { content: null })] },
      { uuid: "empty", chat_messages: null },
    ];
    expect(await imported(json(chats), ANN)).toMatchObject({
      texts: ["Hello"],
      notices: expect.stringContaining("messages with no text (1)"),
    });
  });

  test("does not give one entity the conversations of a whole team", async () => {
    const of = (...accounts) =>
      json(accounts.map((uuid, i) => ({ ...CLAUDE, uuid: `c${i}`, account: { uuid } })));
    expect((await imported(of("ann", "ann"), ANN)).texts).toHaveLength(4);
    await expect(imported(of("ann", "bob"), ANN)).rejects.toMatchObject(
      failure("INVALID_INPUT", /another account/),
    );
  });
});

describe("Mem0", () => {
  test.each([
    ["an array", json(MEM0)],
    [
      "memories with lists",
      json(MEM0.map((each) => ({ ...each, entities: [{ name: "Oak" }], relations: [] }))),
    ],
    ["the hosted service's name for a run", json(MEM0).replace("run_id", "session_id")],
    [
      "only what is not replaced",
      json([...MEM0, { memory: "Has a dog", user_id: "bob", replaced_by: "m2" }]),
    ],
    ["a listing", json({ results: MEM0 })],
    ["joined pages", MEM0.map((each) => json({ count: 2, results: [each] })).join("\n")],
    ["the migration script's file", json({ kind: "mem0_oss_qdrant_export", source: {}, records: MEM0 })],
    [
      "the TypeScript client's",
      json(MEM0).replace(/_(id|at)"/g, (_, end) => `${end === "id" ? "Id" : "At"}"`),
    ],
  ])("reads %s", async (_name, content) => {
    expect((await imported(content)).memories).toMatchObject([
      {
        entityId: "ann",
        memoryId: "m1",
        caseId: "r1",
        text: "Likes tea",
        createdAt: new Date("2025-01-01T09:00:00.5Z"),
      },
      { entityId: "bob", memoryId: "m2", attributes: { categories: ["pets"], vet: "Oak" } },
    ]);
  });

  test("keeps long numbers and the last day, and says what it lacks", async () => {
    const results = [
      { id: "m", memory: "On leave", agent_id: "bot", expiration_date: "2099-03-01", metadata: { n: 0 } },
    ];
    const listing = { next: "page2", results, relations: [{ source: "a", relationship: "r", target: "b" }] };
    const { memories, notices } = await imported(json(listing).replace('"n": 0', '"n": 9007199254740993'));
    expect(memories).toMatchObject([
      { entityId: "agent:bot", expiresAt: new Date("2099-03-02"), attributes: { n: "9007199254740993" } },
    ]);
    expect(notices).toMatch(/further page[\s\S]*agent_id[\s\S]*graph relations \(1\)/);
  });

  test("does not bring back what was deleted in OpenMemory", async () => {
    const memories = ["active", "deleted"].map((state) => ({
      id: state,
      user_id: "key",
      content: state,
      state,
    }));
    const result = await imported(json({ user: { id: "key", user_id: "ann" }, apps: [{}], memories }));
    expect(result.memories).toMatchObject([{ entityId: "ann", text: "active" }]);
    expect(result.notices).toMatch(/deleted.*\(1\)/);
  });
});

test("the MCP memory server's file gives a memory per observation and relation", async () => {
  expect((await imported(GRAPH.map((line) => JSON.stringify(line)).join("\n"), ANN)).texts).toEqual([
    "Sam (person): Speaks Dutch",
    "Sam (person): Cycles",
    "Oak Ltd (company)",
    "Sam works at Oak Ltd",
  ]);
});

test("an MCP observation may be an object with a time", async () => {
  const observations = [
    { text: "Speaks Dutch", timestamp: "2025-03-01T09:00:00Z" },
    { content: "Cycles", timestamp: 1740906000000 },
  ];
  expect((await imported(json({ ...GRAPH[0], observations }), ANN)).memories).toMatchObject([
    { text: "Sam (person): Speaks Dutch", createdAt: new Date("2025-03-01T09:00Z") },
    { text: "Sam (person): Cycles", createdAt: new Date("2025-03-02T09:00Z") },
  ]);
});

describe("a table", () => {
  const rows = [
    ["Notes"],
    [],
    ["Customer ID", "Note", "Date", "Channel", "importance"],
    ["007", "Likes tea,\nnot coffee", "2025-03-01 09:30", "phone", "0,5"],
    ["008", "", "", "", ""],
  ];
  const expected = {
    entityId: "007",
    text: "Likes tea,\nnot coffee",
    createdAt: new Date("2025-03-01T09:30Z"),
    attributes: { Channel: "phone" },
    importance: 0.5,
  };

  test.each([",", ";", "\t"])("is read by its headers, split at %j", async (separator) => {
    const csv = rows.map((row) => row.map((cell) => `"${cell}"`).join(separator)).join("\n");
    const { memories, notices } = await imported(csv.replaceAll("\n", "\r\n"));
    expect(memories).toMatchObject([expected]);
    expect(notices).toMatch(
      /"Customer ID" was read as entityId[\s\S]*UTC[\s\S]*above the header \(1\), rows with no text \(1\)/,
    );
  });

  test("is read from the chosen sheet of a workbook", async () => {
    const dated = rows.with(3, rows[3].with(2, expected.createdAt));
    const sheets = [
      { name: "Other", rows: [["text"], ["no"]] },
      { name: "Notes", rows: dated },
    ];
    expect((await imported(await writeXlsx({ sheets }), { sheet: "Notes" })).memories).toMatchObject([
      expected,
    ]);
  });

  test("any memories survive our own CSV", async () => {
    const cell = fc
      .string({ unit: fc.constantFrom(..."'=+-@ \t\r\n\",;é1.", "\ufeff"), maxLength: 5 })
      .chain((odd) => fc.constantFrom(`${odd}1`, `1${odd}`));
    const input = fc.record({
      entityId: cell,
      caseId: cell,
      text: cell,
      attributes: fc.dictionary(cell, fc.jsonValue({ maxDepth: 1 }), { maxKeys: 2 }),
      importance: fc.constantFrom(undefined, 0, 1e-7),
      factId: fc.constantFrom(undefined, "plan"),
    });
    const property = fc.asyncProperty(fc.array(input, { maxLength: 5 }), async (inputs) => {
      const [from, to] = [adminStore(), adminStore()];
      await from.storeAll(inputs.map((each) => memory("a", "", each)));
      await importMemories(to, fileWith(await exported(from, { tenantId: "acme", format: "csv" })));
      expect(await everything(to)).toEqual(await everything(from));
    });
    await fc.assert(property, { numRuns: 150, seed: 1 });
  });
});

test.each([
  [
    "name,age\nsecret,3",
    /row 1: .*headers are "name", "age".*textColumn.*CSV.*Mem0.*ChatGPT.*Claude.*MCP.*Markdown/,
  ],
  ["type,words\nnote,secret\ncall,b", /headers are "type", "words"/],
  ['```json\n{"text":"secret"}\n```', /code fence/],
  ["text\nsecret\0", /line 2: .*NUL/],
  ['[{"title":"secret"}]', /line 1: .*Mem0.*ChatGPT/],
  [
    '{"results":[\n{"memory":"a","user_id":"u"},\n{"memory":["secret"]}]}',
    /line 3: .*Mem0 memory.*field memory/,
  ],
  ['{"results":[\n{"memory":"a","user_id":"u"},\n{"memory":"secret', /line 3: .*not valid JSON/],
  ['{"results":["secret"]}', /expected a JSON object/],
  [json([{ ...CHATGPT, current_node: "gone" }]), /line 2: .*lacks the message/],
  ['entityId,text\r\nu1,"a\r\nb"\r\nu2,secret, too', /row 4: .*more cells/],
  ["ticket,entityId,text\nu1,secret", /row 2: .*fewer cells/],
  ['entityId,text\nu1,a\nu2,"secret\nu3,c', /row 3: a quote is opened/],
  ["entityId,text\n9.0072E+15,secret", /row 2: in entityId, .*scientific/],
  ["entityId,caseId,text\nu1,2024.0,secret", /row 2: in caseId, .*really is so, import it from JSON/],
  ["entityId,text,date\nu1,secret,01/02/2025", /row 2: the dates in "date" could .*the option dateOrder/],
  ["entityId,text,importance\nu1,secret,high", /row 2: .*importance/],
  ["entityId,text,attributes\nu1,a,secret", /row 2: .*JSON object/],
  ["User ID,Account ID,text\nu1,a1,secret", /row 1: columns 1 and 2 could both be entityId/],
])("stops at %j, and quotes no text", async (content, message) => {
  const error = await imported(content).catch((thrown) => thrown);
  expect(error).toMatchObject(failure("INVALID_INPUT", message));
  expect(error.message).not.toContain("secret");
});

test.each([
  ["ChatGPT", json([CHATGPT])],
  ["Claude", json([CLAUDE])],
  ["Mem0", json({ results: MEM0.slice(0, 1) })],
  ["the MCP server", json(GRAPH)],
  ["CSV", "text\nsame\nsame"],
])("a rerun from %s adds nothing, and brings back nothing that was erased", async (_name, content) => {
  const [store, file] = [adminStore(), fileWith(content)];
  const ledger = await openLedger({ path: tempPath(), key: KEY });
  const run = () => importMemories(store, file, { ...SCOPE, ...ANN, ledger });
  const { imported: count } = await run();
  await run();
  expect(count).toBeGreaterThan(0);
  expect(await texts(store)).toHaveLength(count);
  await eraseWithReceipt(store, { kind: "eraseEntity", tenantId: "acme", ...ANN }, { ledger });
  expect(await run()).toEqual({ imported: 0, skipped: count });
  expect(await texts(store)).toEqual([]);
});

test.each([
  ["a title before its list", { title: "Mine", create_time: 1, memories: [{ text: "tea" }] }],
  ["a title after its list", { memories: [{ text: "tea" }], title: "Mine", conversation_id: "c" }],
  ["a title of its own", { id: "1", memory: "tea", title: "Mine", conversation_id: "c" }],
  ["entities before its text", [{ id: "1", entities: [{ name: "Oak" }], memory: "tea" }]],
  ["entities that are names", [{ id: "1", memory: "tea", entities: ["Oak"] }]],
])("a memory with %s is imported, however the file is laid out", async (_shape, content) => {
  for (const file of [json(content), JSON.stringify(content)]) {
    const { texts, notices } = await imported(file, ANN);
    expect(texts).toEqual(["tea"]);
    expect(notices).not.toContain("ChatGPT");
  }
});
