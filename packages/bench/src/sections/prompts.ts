import { readFileSync } from "node:fs";
import { type AgentMemoryOptions, agentMemory, type MemoryFragment } from "@casemem/agents";
import { memoryMiddleware } from "@casemem/agents/ai-sdk";
import type { CaseMemoryStore, Embedder, MemoryInput } from "@casemem/core";
import { inMemoryStore } from "@casemem/memory-inmem";
import { generateText, wrapLanguageModel } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import type { DataSet } from "../dataset.js";
import { note, printTable } from "../report.js";
import type { Settings } from "../settings.js";

interface Chat {
  now: string;
  threads: { threadId: string; date: string; turns: [user: string, assistant: string][] }[];
  /** `messages` alternate from the user's, and `needs` must reach the prompt. */
  questions: { messages: string[]; needs: string }[];
}

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;
const VARIANTS: Record<string, AgentMemoryOptions> = { default: {}, "`profile`": { profile: true } };

/** What the AI SDK's model is sent for the messages, in a new thread. The turn is not saved. */
async function ask(
  store: CaseMemoryStore,
  options: AgentMemoryOptions,
  userId: string,
  messages: string[],
): Promise<{ system: string; fragments: MemoryFragment[] }> {
  const sent = { system: "", fragments: [] as MemoryFragment[] };
  const failures: unknown[] = [];
  const model = new MockLanguageModelV3({
    async doGenerate({ prompt }) {
      sent.system = prompt.flatMap(({ role, content }) => (role === "system" ? content : [])).join("\n");
      const usage = {
        inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
        outputTokens: { total: 0, text: 0, reasoning: 0 },
      };
      return { content: [], finishReason: { unified: "stop", raw: "stop" }, usage, warnings: [] };
    },
  });
  const middleware = memoryMiddleware({
    adapter: { ...agentMemory(store, options), save: async () => [] },
    scope: { userId, threadId: "new" },
    timeoutMs: MINUTE_MS,
    onRecall: ({ result }) => sent.fragments.push(...(result.fragments ?? [])),
    onError: (error) => failures.push(error),
  });
  await generateText({
    model: wrapLanguageModel({ model, middleware }),
    messages: messages.map((content, at) => ({ role: at % 2 === 0 ? "user" : "assistant", content })),
  });
  if (failures.length > 0) throw failures[0];
  return sent;
}

interface Exchange {
  threadId: string;
  user: string;
  assistant: string;
}

/** The exchanges of the first labelled chat with an assistant. */
function otherTalk(dataSets: DataSet[]): Exchange[] {
  const isReply = ({ attributes }: MemoryInput): boolean => attributes?.role === "assistant";
  const turns =
    dataSets.flatMap(({ scopes }) => scopes).find(({ memories }) => memories.some(isReply))?.memories ?? [];
  return turns.flatMap((turn, at) =>
    at > 0 && isReply(turn)
      ? { threadId: `other/${turn.caseId}`, user: (turns[at - 1] as MemoryInput).text, assistant: turn.text }
      : [],
  );
}

/** A row for each variant. `between` is saved in equal parts, on the day after each thread but the last. */
async function answersInChat(
  chat: Chat,
  between: Exchange[],
  embedder?: Embedder,
): Promise<(string | number)[][]> {
  let now = 0;
  const store = inMemoryStore({ principal: { tenantId: "bench" }, clock: () => new Date(now), embedder });
  const memory = agentMemory(store);
  async function save(exchanges: Exchange[], from: number): Promise<void> {
    for (const [at, { threadId, ...turn }] of exchanges.entries()) {
      now = from + at * MINUTE_MS;
      await memory.save({ userId: "user", threadId }, turn);
    }
  }
  const part = Math.ceil(between.length / Math.max(1, chat.threads.length - 1));
  for (const [i, { threadId, date, turns }] of chat.threads.entries()) {
    const noon = Date.parse(date) + DAY_MS / 2;
    await save(
      turns.map(([user, assistant]) => ({ threadId, user, assistant })),
      noon,
    );
    await save(between.slice(i * part, (i + 1) * part), noon + DAY_MS);
  }
  now = Date.parse(chat.now);
  const rows: (string | number)[][] = [];
  for (const [variant, options] of Object.entries(VARIANTS)) {
    const name = embedder ? `${variant}, with the model` : variant;
    let [answered, longest] = [0, 0];
    for (const { messages, needs } of chat.questions) {
      const { system } = await ask(store, options, "user", messages);
      if (system.includes(needs)) answered++;
      else note(`${name}: no answer to ${JSON.stringify(messages.at(-1))}`);
      longest = Math.max(longest, system.length);
    }
    rows.push([name, between.length, `${answered} of ${chat.questions.length}`, longest]);
  }
  await store.close();
  return rows;
}

async function printChat(path: string, { dataSets, model }: Settings): Promise<void> {
  const chat: Chat = JSON.parse(readFileSync(path, "utf8"));
  const other = otherTalk(dataSets);
  const rows: (string | number)[][] = [];
  for (const between of other.length > 0 ? [[], other] : [[]]) {
    rows.push(...(await answersInChat(chat, between)));
    if (model) rows.push(...(await answersInChat(chat, between, model)));
  }
  printTable(
    "Answers that reach the prompt",
    ["Options", "Other exchanges", "Questions", "Longest prompt"],
    rows,
  );
}

/** A row for each role that holds evidence. Each question counts once in a row, by its share of that role's evidence. */
async function evidenceInPrompts({ name, scopes }: DataSet): Promise<(string | number)[][]> {
  const totals = new Map<string, { questions: number; reached: number; text: number }>();
  for (const { memories, questions } of scopes) {
    const [first] = memories;
    if (!first || !memories.some(({ attributes }) => attributes?.role === "assistant")) continue;
    const now = new Date(Math.max(...memories.map(({ createdAt = 0 }) => +createdAt)) + DAY_MS);
    const store = inMemoryStore({ principal: { tenantId: first.tenantId }, clock: () => now });
    const ids = await store.storeAll(memories);
    const byTurn = new Map(
      memories.map((memory, at) => [memory.attributes?.turn, { ...memory, id: ids[at] }]),
    );
    for (const { question, evidence } of questions) {
      const { fragments } = await ask(store, { domain: first.domain }, first.entityId, [question]);
      for (const role of ["user", "assistant"]) {
        const turns = evidence
          .flatMap((turn) => byTurn.get(turn) ?? [])
          .filter((turn) => turn.attributes?.role === role);
        if (turns.length === 0) continue;
        const total = totals.get(role) ?? { questions: 0, reached: 0, text: 0 };
        totals.set(role, total);
        total.questions++;
        for (const { id, text } of turns) {
          const shown = fragments.find(({ source }) => source === id)?.text.length ?? 0;
          total.reached += Math.sign(shown) / turns.length;
          total.text += shown / text.length / turns.length;
        }
      }
    }
    await store.close();
  }
  return [...totals].map(([role, { questions, reached, text }]) => [
    name,
    role,
    questions,
    ...[reached, text].map((sum) => ((100 * sum) / questions).toFixed(1)),
  ]);
}

/** What reaches a model through a chat integration, within the default budget. */
export async function prompts(settings: Settings): Promise<void> {
  const { chat, dataSets } = settings;
  if (chat !== undefined) await printChat(chat, settings);
  const rows: (string | number)[][] = [];
  for (const dataSet of dataSets) rows.push(...(await evidenceInPrompts(dataSet)));
  if (rows.length > 0)
    printTable(
      "Evidence that reaches the prompt",
      ["Set", "Held by", "Questions", "Turns, %", "Their text, %"],
      rows,
    );
  else if (chat === undefined) note("Prompts need --chat, or a data set of chats with an assistant.");
}
