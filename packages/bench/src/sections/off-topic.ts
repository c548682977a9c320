import type { Embedder } from "@casemem/core";
import { answersOf, clock, ours } from "../answers.js";
import type { DataSet, Question } from "../dataset.js";
import { note, printTable } from "../report.js";
import { open } from "../rigs.js";

const SCOPES = 5;
const QUESTIONS_OF_EACH_SET = 50;

function sampleOf({ name, scopes }: DataSet): Question[] {
  const all = scopes.flatMap(({ questions }) => questions);
  const step = Math.ceil(all.length / QUESTIONS_OF_EACH_SET);
  return all
    .filter((_, i) => i % step === 0)
    .map(({ question }) => ({ question, category: name, evidence: [] }));
}

async function vectorsOf(
  model: Embedder,
  texts: string[],
  purpose: "query" | "document",
): Promise<number[][]> {
  const vectors = await model.embed(texts, { purpose, signal: new AbortController().signal });
  return vectors.map((vector) => Array.from(vector));
}

/** The share of the questions for which a scope has a memory at the model's threshold. Its vectors have length one. */
async function shareRelated(model: Embedder, { scopes }: DataSet, questions: Question[]): Promise<number> {
  const asked = await vectorsOf(
    model,
    questions.map(({ question }) => question),
    "query",
  );
  const isRelated = (a: number[], b: number[]): boolean =>
    a.reduce((sum, value, i) => sum + value * (b[i] as number), 0) >= (model.minSimilarity as number);
  let related = 0;
  for (const { memories } of scopes) {
    const stored = await vectorsOf(
      model,
      memories.map(({ text }) => text),
      "document",
    );
    related += asked.filter((a) => stored.some((b) => isRelated(a, b))).length;
  }
  return related / (scopes.length * asked.length);
}

async function shareAnswered(set: DataSet, embedder?: Embedder): Promise<number> {
  await using store = await open("inmem:", { clock, embedder });
  const answers = await answersOf(set, ours(store, "loose"));
  return answers.filter(({ found }) => found.length > 0).length / answers.length;
}

/** Asks each set's scopes the questions of the other sets. */
export async function printOffTopic(sets: DataSet[], model: Embedder): Promise<void> {
  const rows: string[][] = [];
  const percent = (share: number): string => (100 * share).toFixed(0);
  for (const set of sets) {
    note(`off topic: ${set.name}`);
    const questions = sets.filter((other) => other !== set).flatMap(sampleOf);
    const asked = { ...set, scopes: set.scopes.slice(0, SCOPES).map((scope) => ({ ...scope, questions })) };
    const row = [set.name];
    for (const other of sets)
      row.push(other === set ? "" : percent(await shareRelated(model, asked, sampleOf(other))));
    rows.push([...row, percent(await shareAnswered(asked)), percent(await shareAnswered(asked, model))]);
  }
  printTable(
    `Another set's questions (%): those that find a memory at a cosine of ${model.minSimilarity}, and that get any hit`,
    ["Memories", ...sets.map(({ name }) => name), "Any hit, no model", "Any hit, with it"],
    rows,
  );
}
