import { readdirSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { MemoryInput } from "@casemem/core";

export interface Question {
  question: string;
  category?: number | string;
  /** The `attributes.turn` of the memories that answer it. Of several that share a label, any one will do. */
  evidence: string[];
  /** Those of the memories that the evidence has made out of date. */
  stale?: string[];
  /** When it is asked, with only the memories before that stored. Such questions come in order. */
  until?: string;
}

export interface LabelledScope {
  name: string;
  memories: MemoryInput[];
  questions: Question[];
}

export interface DataSet {
  name: string;
  scopes: LabelledScope[];
}

const MEMORIES = ".memories.jsonl";

function readLines<T>(path: string): T[] {
  const lines = readFileSync(path, "utf8").split("\n");
  return lines.filter((line) => line.trim() !== "").map((line) => JSON.parse(line));
}

/** Reads each `NAME.memories.jsonl` in the folder with its `NAME.questions.jsonl`. */
function readScopes(folder: string): LabelledScope[] {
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

/** The folder as one set or, if it holds no memories itself, each folder in it as one. */
export function readDataSets(folder: string): DataSet[] {
  const inner = readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  const folders = readdirSync(folder).some((file) => file.endsWith(MEMORIES))
    ? []
    : inner.map(({ name }) => join(folder, name)).sort();
  return (folders.length > 0 ? folders : [folder]).map((path) => ({
    name: basename(resolve(path)),
    scopes: readScopes(path),
  }));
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
