import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { type AgentMemory, agentMemory } from "@casemem/agents";
import type { Embedder, MemoryInput } from "@casemem/core";
import { inMemoryStore } from "@casemem/memory-inmem";
import type { Settings } from "../settings.js";
import { type Chat, DAY_MS } from "./chats.js";

/** A version of casemem, with or without the model. */
export interface Build {
  name: string;
  agentMemory: typeof agentMemory;
  inMemoryStore: typeof inMemoryStore;
  embedder?: Embedder;
}

/** Gives the prompt for messages in a new thread, with default options. */
export type Ask = (messages: string[]) => Promise<string>;

const MINUTE_MS = 60_000;
const principal = { tenantId: "bench" };

/** This checkout, and the baseline if there is one. */
export async function buildsOf({ baseline, model }: Settings): Promise<Build[]> {
  const builds: Build[] = [{ name: "casemem", agentMemory, inMemoryStore }];
  if (baseline !== undefined) {
    const load = (name: string) =>
      import(pathToFileURL(join(resolve(baseline), "packages", name, "dist/index.js")).href);
    builds.push({ name: "Baseline", ...(await load("agents")), ...(await load("memory-inmem")) });
  }
  return builds.flatMap((build) =>
    model ? [build, { ...build, name: `${build.name}, with the model`, embedder: model }] : [build],
  );
}

function askerOf(memory: AgentMemory, userId: string): Ask {
  return async (messages) => {
    const earlier = messages
      .slice(0, -1)
      .map((text, at) => ({ role: at % 2 === 0 ? ("user" as const) : ("assistant" as const), text }));
    const scope = { userId, threadId: "new" };
    return (await memory.recall(scope, messages.at(-1) as string, { earlier })).systemPrompt;
  };
}

/** Saves the chat turn by turn, each thread from noon on its day. */
export async function afterChat({ agentMemory, inMemoryStore, embedder }: Build, chat: Chat): Promise<Ask> {
  let now = 0;
  const memory = agentMemory(inMemoryStore({ principal, clock: () => new Date(now), embedder }));
  for (const { threadId, date, turns } of chat.threads) {
    for (const [at, [user, assistant]] of turns.entries()) {
      now = Date.parse(date) + DAY_MS / 2 + at * MINUTE_MS;
      await memory.save({ userId: "user", threadId }, { user, assistant });
    }
  }
  now = Date.parse(chat.now);
  return askerOf(memory, "user");
}

/** Stores the memories as they are, and asks a day after the last. */
export async function afterImport(
  { agentMemory, inMemoryStore, embedder }: Build,
  memories: MemoryInput[],
): Promise<Ask> {
  const now = new Date(memories.reduce((last, { createdAt = 0 }) => Math.max(last, +createdAt), 0) + DAY_MS);
  const store = inMemoryStore({ principal, clock: () => now, embedder });
  for (const memory of memories)
    await store.store({ ...memory, ...principal, entityId: "user", domain: "chat" });
  return askerOf(agentMemory(store), "user");
}
