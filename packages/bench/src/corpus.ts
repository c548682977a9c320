import type { MemoryInput } from "@casemem/core";
import { type LabelledScope, seededRandom, shuffled } from "./dataset.js";

export const TENANT = "bench";
export const DOMAIN = "chat";

/** Endless text to store, and questions to ask of it. */
export interface Corpus {
  questions: string[];
  /** Memories `from` up to `from + count`. The turns repeat in order, each time with a new case and a rare token. */
  memories(entityId: string, count: number, from?: number): MemoryInput[];
}

function corpusOf(turns: Pick<MemoryInput, "text" | "caseId" | "createdAt">[], questions: string[]): Corpus {
  return {
    questions: shuffled(questions, seededRandom(1)),
    memories: (entityId, count, from = 0) =>
      Array.from({ length: count }, (_, offset) => {
        const i = from + offset;
        const { text, caseId, createdAt } = turns[i % turns.length] as MemoryInput;
        const round = Math.floor(i / turns.length);
        // Joined, because a concatenation is a rope that its first reader would pay to flatten.
        const tagged = [text, `ref${i.toString(36)}0`].join(" ");
        return {
          tenantId: TENANT,
          entityId,
          domain: DOMAIN,
          caseId: `${caseId}/${round}`,
          createdAt,
          text: tagged,
        };
      }),
  };
}

export function realCorpus(conversations: LabelledScope[]): Corpus {
  return corpusOf(
    conversations.flatMap(({ name, memories }) =>
      memories.map((memory) => ({ ...memory, caseId: `${name}/${memory.caseId}` })),
    ),
    conversations.flatMap(({ questions }) => questions.map(({ question }) => question)),
  );
}

/** Made-up words with the skew of real ones, for a run without the data. */
export function syntheticCorpus(): Corpus {
  const random = seededRandom(2);
  const word = (rank: number): string =>
    [...`${rank + 100}`].map((digit) => "ba de fi go ku la me ni po ru".split(" ")[Number(digit)]).join("");
  const words = (count: number): string =>
    Array.from({ length: count }, () => word(Math.floor(20 * 250 ** random()))).join(" the ");
  const turns = Array.from({ length: 3_000 }, (_, i) => {
    const talk = Math.floor(i / 20);
    return {
      text: `Speaker${(i % 2) + 2 * (talk % 5)}: ${words(11)} ${word(5_000 + talk)}`,
      caseId: `${talk}`,
      createdAt: new Date(talk * 86_400_000),
    };
  });
  return corpusOf(
    turns,
    Array.from({ length: 500 }, (_, i) => `What did Speaker${i % 10} ${words(4)}?`),
  );
}
