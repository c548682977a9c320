import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { MemoryInput } from "@casemem/core";

export interface Question {
  question: string;
  category: number;
  /** The `attributes.turn` of the memories that answer it. */
  evidence: string[];
}

export interface Conversation {
  name: string;
  memories: MemoryInput[];
  questions: Question[];
}

const MEMORIES = ".memories.jsonl";

function readLines<T>(path: string): T[] {
  const lines = readFileSync(path, "utf8").split("\n");
  return lines.filter((line) => line.trim() !== "").map((line) => JSON.parse(line));
}

/** Reads each `NAME.memories.jsonl` in the folder with its `NAME.questions.jsonl`. */
export function readConversations(folder: string): Conversation[] {
  const files = readdirSync(folder).filter((file) => file.endsWith(MEMORIES));
  if (files.length === 0)
    throw new Error(`${folder} holds no NAME${MEMORIES} file. docs/benchmarks.md describes the data.`);
  return files.sort().map((file) => {
    const name = file.slice(0, -MEMORIES.length);
    const records = readLines<Omit<MemoryInput, "createdAt"> & { createdAt: string }>(join(folder, file));
    return {
      name,
      memories: records.map((record) => ({ ...record, createdAt: new Date(record.createdAt) })),
      questions: readLines<Question>(join(folder, `${name}.questions.jsonl`)),
    };
  });
}

/** Lehmer's generator: the same numbers in [0, 1) on every run. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

export function shuffled<T>(items: readonly T[], random: () => number): T[] {
  return items
    .map((item) => ({ item, place: random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);
}
