import { agentMemory } from "@casemem/agents";
import { memoryMiddleware as aiSdkMemory } from "@casemem/agents/ai-sdk";
import { memoryProcessor } from "@casemem/agents/mastra";
import { memorySession } from "@casemem/agents/openai-agents";
import { memoryMiddleware as tanstackMemory } from "@casemem/agents/tanstack";
import { Agent as MastraAgent } from "@mastra/core/agent";
import { RequestContext } from "@mastra/core/request-context";
import { createTool } from "@mastra/core/tools";
import { Agent, tool as agentTool, run, setTracingDisabled } from "@openai/agents-core";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents-core/testing";
import { chat, toolDefinition } from "@tanstack/ai";
import { fakeText } from "@tanstack/ai/testing";
import { generateText, simulateReadableStream, stepCountIs, streamText, tool, wrapLanguageModel } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { z } from "zod";

// Each framework behind one shape. A turn is a tool call and then the reply "Noted.";
// `during` runs inside the tool, and `prompts` holds the system text of each model call.

/** As a message: a picture with no text. */
export const PICTURE = Symbol("picture");

/** A list stands for several messages, of which the strings are the user's. */
const chatOf = (list) => list.map((each) => (each.role ? each : { role: "user", content: each }));

function inputOf(message, picture) {
  if (message === PICTURE) return picture;
  return Array.isArray(message) ? chatOf(message) : message;
}

setTracingDisabled(true);
const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
const finishReason = (unified) => ({ unified, raw: unified });
const toolCall = { type: "tool-call", toolCallId: "call-1", toolName: "look", input: "{}" };

function tanstack(store, options) {
  const middleware = tanstackMemory({
    adapter: agentMemory(store),
    scope: (ctx) => ctx.context.scope,
    ...options,
  });
  return async (scope, message, during) => {
    const [prompts, calls] = [[], []];
    const adapter = fakeText();
    const answer =
      (response) =>
      ({ request }) =>
        prompts.push(request.systemPrompts.join("\n")) &&
        calls.push(structuredClone(request.messages)) &&
        response;
    adapter.setResponses([answer({ toolCalls: [{ name: "look", input: {} }] }), answer({ text: "Noted." })]);
    const look = toolDefinition({ name: "look", description: "Looks", inputSchema: z.object({}) }).server(
      async () => (await during?.()) ?? "ok",
    );
    const part =
      message === PICTURE
        ? { type: "image", source: { type: "data", value: "AA==", mimeType: "image/png" } }
        : { type: "text", content: message };
    const messages = Array.isArray(message) ? chatOf(message) : [{ role: "user", content: [part] }];
    let reply = "";
    for await (const chunk of chat({
      adapter,
      threadId: scope.threadId,
      context: { scope },
      systemPrompts: ["Be brief."],
      messages,
      tools: [look],
      middleware: [middleware],
    })) {
      if (chunk.type === "TEXT_MESSAGE_CONTENT") reply += chunk.delta;
    }
    return { reply, calls, prompts };
  };
}

export function scriptedLanguageModel() {
  const wantsTool = ({ prompt }) => prompt.at(-1).role === "user";
  return new MockLanguageModelV3({
    doGenerate: async (call) => ({
      content: wantsTool(call) ? [toolCall] : [{ type: "text", text: "Noted." }],
      finishReason: finishReason(wantsTool(call) ? "tool-calls" : "stop"),
      usage,
      warnings: [],
    }),
    doStream: async (call) => {
      const text = [
        { type: "text-start", id: "1" },
        ...["No", "ted."].map((delta) => ({ type: "text-delta", id: "1", delta })),
        { type: "text-end", id: "1" },
      ];
      const finish = {
        type: "finish",
        usage,
        finishReason: finishReason(wantsTool(call) ? "tool-calls" : "stop"),
      };
      return {
        stream: simulateReadableStream({ chunks: [...(wantsTool(call) ? [toolCall] : text), finish] }),
      };
    },
  });
}

export function sentTo(model) {
  const calls = [...model.doGenerateCalls, ...model.doStreamCalls];
  const prompts = calls.map(({ prompt }) =>
    prompt.flatMap(({ role, content }) => (role === "system" ? [content] : [])).join("\n"),
  );
  return { calls, prompts };
}

const aiSdk = (call) => (store, options) => {
  const middleware = aiSdkMemory({ adapter: agentMemory(store), ...options });
  return async (scope, prompt, during) => {
    const model = scriptedLanguageModel();
    const look = tool({ inputSchema: z.object({}), execute: async () => (await during?.()) ?? "ok" });
    const picture = [{ role: "user", content: [{ type: "image", image: "AA==" }] }];
    const result = await call({
      model: wrapLanguageModel({ model, middleware }),
      system: "Be brief.",
      prompt: inputOf(prompt, picture),
      tools: { look },
      stopWhen: stepCountIs(2),
      providerOptions: { casemem: scope },
    });
    return { reply: await result.text, ...sentTo(model) };
  };
};

export function mastraAgent(
  processor,
  { execute = async () => "ok", requireApproval = false, ...config } = {},
) {
  const look = createTool({
    id: "look",
    description: "Looks",
    inputSchema: z.object({}),
    execute,
    requireApproval,
  });
  return new MastraAgent({
    id: "test",
    name: "test",
    instructions: "Be brief.",
    model: scriptedLanguageModel(),
    tools: { look },
    inputProcessors: [processor],
    outputProcessors: [processor],
    ...config,
  });
}

const mastra = (method) => (store, options) => {
  const processor = memoryProcessor({
    adapter: agentMemory(store),
    scope: ({ requestContext }) => requestContext.get("scope"),
    ...options,
  });
  return async (scope, message, during) => {
    const model = scriptedLanguageModel();
    const agent = mastraAgent(processor, { model, execute: async () => (await during?.()) ?? "ok" });
    const picture = [{ role: "user", content: [{ type: "image", image: "data:image/png;base64,AA==" }] }];
    const requestContext = new RequestContext([["scope", scope]]);
    const result = await agent[method](inputOf(message, picture), { requestContext });
    return { reply: await result.text, ...sentTo(model) };
  };
};

const openAiAgents = (stream) => (store, options) => async (scope, message, during) => {
  const session = options.session ?? memorySession(store, { scope, ...options });
  const model = new ScriptedModel([
    [functionCall("look", {}, { callId: crypto.randomUUID() })],
    [assistantMessage("Noted.")],
  ]);
  const look = agentTool({
    name: "look",
    description: "Looks",
    parameters: z.object({}),
    execute: async () => (await during?.()) ?? "ok",
  });
  const agent = new Agent({ name: "test", instructions: "Be brief.", model, tools: [look] });
  const picture = [{ role: "user", content: [{ type: "input_image", image: "data:image/png;base64,AA==" }] }];
  const input = inputOf(message, picture);
  const result = await run(agent, input, { session, callModelInputFilter: session.recallFilter, stream });
  await result.completed;
  return {
    reply: result.finalOutput,
    calls: model.calls,
    prompts: model.calls.map(({ request }) => request.systemInstructions),
  };
};

export const CHATS = {
  "TanStack AI": tanstack,
  "AI SDK, generating": aiSdk(generateText),
  "AI SDK, streaming": aiSdk(streamText),
  "OpenAI Agents": openAiAgents(false),
  "OpenAI Agents, streaming": openAiAgents(true),
  "Mastra, generating": mastra("generate"),
  "Mastra, streaming": mastra("stream"),
};
