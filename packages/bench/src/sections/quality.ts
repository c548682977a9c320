import { writeFileSync } from "node:fs";
import type { CaseMemoryStore, MemoryInput } from "@casemem/core";
import { barChart } from "../chart.js";
import { DOMAIN, TENANT } from "../corpus.js";
import { type Conversation, seededRandom, shuffled } from "../dataset.js";
import { note, printTable } from "../report.js";
import { ask, onEach, open } from "../rigs.js";
import type { Settings } from "../settings.js";

type Variant = (memories: MemoryInput[]) => MemoryInput[];
/** Indexes the memories, and gives the way to find the turns for a question. */
type System = (memories: MemoryInput[], name: string) => Promise<(question: string) => Promise<unknown[]>>;

interface Answer {
  conversation: string;
  category: number;
  turns: unknown[];
  recall: number;
}

const CATEGORIES = ["Multi-hop", "Temporal", "Open-domain", "Single-hop"];

const asGiven: Variant = (memories) => memories;
const withoutSpeakers: Variant = (memories) =>
  memories.map((memory) => ({ ...memory, text: memory.text.replace(/^\S+: /, "") }));
/** Each case keeps its size and gets turns at random. A turn keeps its time. */
const acrossCases: Variant = (memories) =>
  shuffled(memories, seededRandom(7)).map((memory, i) => ({ ...memory, caseId: memories[i]?.caseId }));

function ours(store: CaseMemoryStore): System {
  return async (memories, entityId) => {
    await store.storeAll(
      memories.map((memory) => ({ ...memory, tenantId: TENANT, entityId, domain: DOMAIN })),
    );
    return async (question) =>
      (await ask(store, entityId, question)).map(({ attributes }) => attributes.turn);
  };
}

async function answers(
  conversations: Conversation[],
  system: System,
  variant: Variant = asGiven,
): Promise<Answer[]> {
  const all: Answer[] = [];
  for (const { name, memories, questions } of conversations) {
    const find = await system(variant(memories), name);
    for (const { question, category, evidence } of questions) {
      const turns = await find(question);
      all.push({
        conversation: name,
        category,
        turns,
        recall: evidence.filter((turn) => turns.includes(turn)).length / evidence.length,
      });
    }
  }
  return all;
}

const recallOf = (some: Answer[]): number =>
  (100 * some.reduce((sum, { recall }) => sum + recall, 0)) / some.length;

export async function quality({ conversations, backends, chart }: Settings): Promise<void> {
  if (conversations.length === 0)
    return note("Skipping quality: it needs the folder of labelled conversations.");
  const inMemory = async (variant: Variant, context = true): Promise<Answer[]> =>
    answers(conversations, ours(await open("inmem:", { ranking: { context } })), variant);
  const plain = await inMemory(asGiven);
  const results = new Map([
    ["casemem", plain],
    ["casemem, speaker names stripped", await inMemory(withoutSpeakers)],
    ["casemem, turns shuffled", await inMemory(acrossCases)],
    ["casemem, context: false", await inMemory(asGiven, false)],
  ]);
  const parity = await onEach(backends, async ({ name, store, peer }) => {
    const system: System = async (memories) => {
      const { search } = await peer.searcher(memories);
      return async (question) =>
        (await search(question)).map(({ id }) => memories[Number(id)]?.attributes?.turn);
    };
    if (!results.has(peer.name)) results.set(peer.name, await answers(conversations, system));
    const own = await answers(conversations, ours(store));
    const same = own.filter(({ turns }, i) => turns.join() === plain[i]?.turns.join()).length;
    return [name, recallOf(own).toFixed(1), `${same} of ${own.length}`];
  });

  const percent = (some: Answer[]): string => recallOf(some).toFixed(1);
  printTable(
    "Recall@10",
    ["System", "All", ...CATEGORIES],
    [...results].map(([name, all]) => [
      name,
      percent(all),
      ...CATEGORIES.map((_, i) => percent(all.filter(({ category }) => category === i + 1))),
    ]),
  );
  printTable(
    "By conversation",
    ["Conversation", "Questions", "Recall@10"],
    conversations.map(({ name, questions }) => [
      name,
      questions.length,
      percent(plain.filter(({ conversation }) => conversation === name)),
    ]),
  );
  printTable("By backend", ["Backend", "Recall@10", "Same ten, in the same order, as inmem"], parity);
  const bars = [...results].map(([label, all]) => ({
    label,
    percent: recallOf(all),
    ours: label.startsWith("casemem"),
  }));
  if (chart)
    writeFileSync(
      chart,
      barChart(
        "Evidence found in the top ten (%)",
        bars.sort((a, b) => b.percent - a.percent),
      ),
    );
}
