import { agentMemory } from "@casemem/agents";
import { memoryMiddleware } from "@casemem/agents/tanstack";
import { chat, toolDefinition } from "@tanstack/ai";
import { fakeText } from "@tanstack/ai/testing";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { adminStore, FACT, SCOPE, texts } from "./support.js";

const ASKED = [{ role: "user", content: FACT }];
const CALL = { text: "Let me look.", toolCalls: [{ name: "look", input: {}, id: "c1" }] };
const look = (options) =>
  toolDefinition({ name: "look", description: "Looks", inputSchema: z.object({}), ...options });
const memoryOf = (store, options) =>
  memoryMiddleware({ adapter: agentMemory(store), scope: SCOPE, ...options });

/** One request to `chat()`. Resolves to the messages that the client then holds. */
async function request(middleware, responses, options) {
  const adapter = fakeText();
  adapter.setResponses(responses);
  const messages = [];
  const client = { name: "client", onFinish: (ctx) => void messages.push(...ctx.messages) };
  const stream = chat({
    adapter,
    threadId: "t1",
    messages: ASKED,
    middleware: [...middleware, client],
    stream: true,
    ...options,
  });
  for await (const chunk of stream) expect(chunk.type).not.toBe("RUN_ERROR");
  return messages;
}

describe.each([
  [
    "a client's tool",
    [look()],
    (messages) => ({ messages: [...messages, { role: "tool", toolCallId: "c1", content: "ok" }] }),
  ],
  [
    "an approval",
    [look({ needsApproval: true }).server(async () => "ok")],
    (messages) => ({
      messages,
      parentRunId: "first",
      resume: [{ interruptId: "approval_c1", status: "resolved", payload: { approved: true } }],
    }),
  ],
])("a turn that waits for %s", (_name, tools, answer) => {
  async function twoRequests(first, second, between) {
    const messages = await request(first, [CALL], { tools, runId: "first" });
    await between?.();
    await request(second, [{ text: "Noted." }], { tools, runId: "second", ...answer(messages) });
  }

  test("has one recall, and one save with the final reply", async () => {
    const [store, onRecall] = [adminStore(), vi.fn()];
    const memory = [memoryOf(store, { onRecall })];
    await twoRequests(memory, memory);
    expect([await texts(store), onRecall.mock.calls.length]).toEqual([[FACT, "Noted."], 1]);
  });

  test("is saved once when another middleware takes the answer", async () => {
    const store = adminStore();
    await twoRequests([memoryOf(store)], [memoryOf(store)]);
    expect(await texts(store)).toEqual([FACT, "Noted."]);
  });

  test("is not saved if its user is erased meanwhile", async () => {
    const store = adminStore();
    const memory = [memoryOf(store)];
    await twoRequests(memory, memory, () => store.eraseEntity("alice", "acme"));
    expect(await texts(store)).toEqual([]);
  });
});

test("a turn is saved when a later middleware supplies its messages", async () => {
  const store = adminStore();
  const history = { name: "history", onConfig: ({ phase }) => (phase === "init" ? { messages: ASKED } : {}) };
  await request([memoryOf(store), history], [{ text: "Noted." }], { messages: [] });
  expect(await texts(store)).toEqual([FACT, "Noted."]);
});

test.each([
  ["alone", [], []],
  ["after tools", [CALL, { text: "A draft." }], [look().server(async () => "ok")]],
])("structured output %s is saved as the reply", async (_name, before, tools) => {
  const store = adminStore();
  const json = '{"codename":"Orchid"}';
  const outputSchema = z.object({ codename: z.string() });
  await request([memoryOf(store)], [...before, { text: json }], { tools, outputSchema });
  expect(await texts(store)).toEqual([FACT, json]);
});

test("a stream that its reader leaves, with no signal, keeps the user's message", async () => {
  const [store, adapter] = [adminStore(), fakeText()];
  adapter.setResponses([{ text: "Very well, then." }]);
  for await (const chunk of chat({ adapter, threadId: "t1", messages: ASKED, middleware: [memoryOf(store)] }))
    if (chunk.type === "TEXT_MESSAGE_CONTENT") break;
  expect(await texts(store)).toEqual([FACT]);
});

test.each(["system", "last-message"])(
  "passes on an adapter's tools and guidance, placed in %s",
  async (placement) => {
    const [own, rival, note] = [vi.fn(() => "ok"), vi.fn(), vi.fn(() => "noted")];
    const tools = [look().server(rival), look({ name: "note" }).server(note)];
    const adapter = {
      id: "own",
      recall: async () => ({ systemPrompt: "Likes tea.", toolGuidance: "Call note.", tools }),
      save: async () => [],
    };
    const seen = [];
    const answer =
      (response) =>
      ({ request }) => {
        const sent = JSON.stringify([request.systemPrompts, request.messages]);
        seen.push([
          request.tools.map(({ name }) => name),
          sent.split("Call note.\\n\\nLikes tea.").length - 1,
        ]);
        return response;
      };
    const toolCalls = [...CALL.toolCalls, { name: "note", input: {}, id: "c2" }];
    await request(
      [memoryMiddleware({ adapter, scope: SCOPE, placement })],
      [answer({ toolCalls }), answer({ text: "Done." })],
      {
        tools: [look().server(own)],
      },
    );
    expect(seen).toEqual(Array(2).fill([["look", "note"], 1]));
    expect([own, rival, note].map(({ mock }) => mock.calls.length)).toEqual([1, 0, 1]);
  },
);
