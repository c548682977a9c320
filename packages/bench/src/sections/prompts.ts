import { basename, dirname } from "node:path";
import type { LabelledScope } from "../dataset.js";
import { afterChat, afterImport, type Build, buildsOf } from "../prompts/agents.js";
import {
  among,
  type Chat,
  type Exchange,
  exchangesOf,
  mixed,
  readChats,
  toldAsChat,
} from "../prompts/chats.js";
import { readValueQuestions, shareHeld, type ValueQuestion } from "../prompts/values.js";
import { note, printTable } from "../report.js";
import type { Settings } from "../settings.js";

/** By what was measured: a score from 0 to 1 for each question. */
type Scores = Map<string, number[]>;

function add(scores: Scores, measure: string, score: number | boolean): void {
  scores.set(measure, [...(scores.get(measure) ?? []), Number(score)]);
}

async function scoreChats(build: Build, chats: Chat[]): Promise<Scores> {
  const scores: Scores = new Map();
  for (const chat of chats) {
    const ask = await afterChat(build, chat);
    for (const { messages, needs, outdated } of chat.questions) {
      const prompt = await ask(messages);
      const isAnswered = prompt.includes(needs);
      add(scores, outdated === undefined ? "the answer" : "the new value", isAnswered);
      if (outdated !== undefined) add(scores, "only the old value", !isAnswered && prompt.includes(outdated));
    }
  }
  return scores;
}

async function scoreValues(
  build: Build,
  scopes: LabelledScope[],
  questions: ValueQuestion[],
): Promise<Scores> {
  const scores: Scores = new Map();
  for (const { name, memories } of scopes) {
    const ask = await afterImport(build, memories);
    for (const { question, values } of questions.filter(({ chat }) => chat === name)) {
      const prompt = await ask([question]);
      const inReplies = values.filter(({ role }) => role === "assistant");
      add(scores, "the values", shareHeld(prompt, values));
      if (inReplies.length > 0) add(scores, "those only in replies", shareHeld(prompt, inReplies));
    }
  }
  return scores;
}

/** A row for each measure, and a cell for each build. Each question was asked `times` times. */
async function rowsOf(
  name: string,
  builds: Build[],
  times: number,
  score: (build: Build) => Promise<Scores>,
): Promise<(string | number)[][]> {
  const results: Scores[] = [];
  for (const build of builds) results.push(await score(build));
  return [...(results[0] as Scores)].map(([measure, { length }]) => [
    `${name}: ${measure}`,
    length / times,
    ...results.map((scores) => {
      const sum = (scores.get(measure) as number[]).reduce((a, b) => a + b);
      return `${(sum / times).toFixed(1)} (${Math.round((100 * sum) / length)}%)`;
    }),
  ]);
}

/** Reads `SET/SCOPE`, or several of those joined by `+`. */
function otherTalk(names: string, { dataSets }: Settings): Exchange[] {
  return mixed(
    names.split("+").map((name) => {
      const set = dataSets.find((each) => each.name === dirname(name));
      const scope = set?.scopes.find((each) => each.name === basename(name));
      if (!scope) throw new Error(`--between: the data folders have no scope ${name}.`);
      return exchangesOf(scope);
    }),
  );
}

const hasReplies = ({ memories }: LabelledScope): boolean =>
  memories.some(({ attributes }) => attributes?.role === "assistant");

/** What reaches an agent's prompt, with default options. */
export async function prompts(settings: Settings): Promise<void> {
  const builds = await buildsOf(settings);
  const scopes = settings.dataSets.flatMap(({ scopes }) => scopes);
  const rows: (string | number)[][] = [];
  for (const path of settings.values) {
    const questions = readValueQuestions(path);
    // Two sets may have a scope of one name.
    const asked = [...new Set(questions.map(({ chat }) => chat))].flatMap(
      (chat) => scopes.find((scope) => scope.name === chat && hasReplies(scope)) ?? [],
    );
    rows.push(...(await rowsOf(basename(path), builds, 1, (build) => scoreValues(build, asked, questions))));
  }

  const corrected = scopes.filter(
    (scope) => !hasReplies(scope) && scope.questions.some(({ stale }) => stale),
  );
  const named: [string, Chat[]][] = [
    ...settings.chats.map((path): [string, Chat[]] => [basename(path), readChats(path)]),
    ...corrected.map((scope): [string, Chat[]] => [scope.name, [toldAsChat(scope)]]),
  ];
  const others =
    settings.between.length > 0 ? settings.between.map((names) => otherTalk(names, settings)) : [[]];
  for (const [name, chats] of named) {
    const long = chats.flatMap((chat) => others.map((other) => among(chat, other)));
    rows.push(...(await rowsOf(name, builds, others.length, (build) => scoreChats(build, long))));
  }
  if (rows.length === 0) return note("Prompts need --chat or --values.");
  printTable("In the prompt", ["Measure", "Questions", ...builds.map(({ name }) => name)], rows);
}
