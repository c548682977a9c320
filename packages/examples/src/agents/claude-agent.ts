import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type Options, query } from "@anthropic-ai/claude-agent-sdk";
import { agentMemory } from "@casemem/agents";
import { memoryHooks, memorySessionStore } from "@casemem/agents/claude-agent";
import { scriptedEndpoint } from "./messages-endpoint.js";
import { answerOnce, scope, scriptedReply } from "./shared.js";

await answerOnce(async (store, prompt) => {
  // The model is scripted. For a real one, write:
  //   const model = { ANTHROPIC_API_KEY: process.env.ANTHROPIC_API_KEY };
  const model = {
    ANTHROPIC_BASE_URL: await scriptedEndpoint((messages) => scriptedReply(JSON.stringify(messages), prompt)),
    ANTHROPIC_API_KEY: "scripted",
  };
  // The SDK keeps its own copy of the transcript here, which no erasure would reach.
  const folder = await mkdtemp(join(tmpdir(), "claude-"));
  const options: Options = {
    hooks: memoryHooks({ adapter: agentMemory(store), scope: { userId: scope.userId } }),
    sessionStore: memorySessionStore(store, { scope }),
    env: {
      ...model,
      CLAUDE_CONFIG_DIR: folder,
      CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    },
    tools: [],
    settingSources: [],
    // An application needs no such line: the SDK finds the program that was installed with it.
    pathToClaudeCodeExecutable: process.env.CLAUDE_PROGRAM,
  };
  try {
    let reply = "";
    for await (const message of query({ prompt, options }))
      if (message.type === "result" && message.subtype === "success") reply = message.result;
    return reply;
  } finally {
    await rm(folder, { recursive: true });
  }
});
