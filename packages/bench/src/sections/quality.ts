import { writeFileSync } from "node:fs";
import type { Embedder, MemoryInput, MemoryQuery } from "@casemem/core";
import {
  type Answer,
  answersOf,
  clock,
  depthOf,
  heldBy,
  lacksNewer,
  ours,
  ranksOlderFirst,
  recallOf,
  theirs,
  withExchanges,
} from "../answers.js";
import { barChart } from "../chart.js";
import { type DataSet, seededRandom, shuffled } from "../dataset.js";
import { sqlitePeer } from "../peers/sqlite.js";
import { note, printTable } from "../report.js";
import { onEach, open } from "../rigs.js";
import type { Settings } from "../settings.js";
import { printOffTopic } from "./off-topic.js";

const SYSTEMS = ["casemem, loose", "casemem, terms", "SQLite FTS5"] as const;
const SPEAKER = /^\S+: /;

/** A set, with its answers from each of `SYSTEMS`. */
interface Result {
  set: DataSet;
  answers: [Answer[], Answer[], Answer[]];
  /** Loose, with the model if there is one. */
  best: Answer[];
}

const percent = (answers: Answer[]): string => recallOf(answers).toFixed(1);
const titleOf = (set: DataSet): string => `${set.name} @${depthOf(set)}`;

function varied(set: DataSet, label: string, vary: (memories: MemoryInput[]) => MemoryInput[]): DataSet {
  return {
    name: `${set.name}, ${label}`,
    scopes: set.scopes.map((scope) => ({ ...scope, memories: vary(scope.memories) })),
  };
}

/** A transcript of named speakers is also measured without the names, and with its turns dealt across the cases at random. */
function withVariants(set: DataSet): DataSet[] {
  if (!set.scopes.every(({ memories }) => memories.every(({ text }) => SPEAKER.test(text)))) return [set];
  return [
    set,
    varied(set, "no names", (memories) =>
      memories.map((memory) => ({ ...memory, text: memory.text.replace(SPEAKER, "") })),
    ),
    varied(set, "shuffled", (memories) =>
      shuffled(memories, seededRandom(7)).map((memory, i) => ({ ...memory, caseId: memories[i]?.caseId })),
    ),
  ];
}

async function measure(set: DataSet, model: Embedder | undefined): Promise<Result> {
  note(`quality: ${set.name}`);
  const inMemory = async (match: MemoryQuery["match"], embedder?: Embedder): Promise<Answer[]> => {
    await using store = await open("inmem:", { clock, embedder });
    return await answersOf(set, ours(store, match));
  };
  const peer = sqlitePeer(":memory:");
  try {
    const loose = await inMemory("loose");
    return {
      set,
      answers: [loose, await inMemory("terms"), await answersOf(set, theirs(peer))],
      best: model ? await inMemory("loose", model) : loose,
    };
  } finally {
    peer.close();
  }
}

function printByCategory({ set, answers }: Result): void {
  const categories = [...new Set(answers[0].flatMap(({ category }) => category ?? []))].sort();
  if (categories.length === 0) return;
  const of = (category: unknown, all: Answer[]): Answer[] =>
    all.filter((answer) => answer.category === category);
  printTable(
    `${titleOf(set)}, by category`,
    ["Category", "Questions", ...SYSTEMS],
    categories.map((name) => [
      name,
      of(name, answers[0]).length,
      ...answers.map((all) => percent(of(name, all))),
    ]),
  );
}

/** Where a whole case has one label, no one turn holds the evidence. */
function labelsTurns({ scopes }: DataSet): boolean {
  return scopes.every(
    ({ memories }) => new Set(memories.map(({ attributes }) => attributes?.turn)).size === memories.length,
  );
}

function printByRole({ set, answers }: Result): void {
  const roles = ["user", "assistant"].filter((role) => heldBy(role, answers[0]).length > 0);
  if (roles.length === 0 || !labelsTurns(set)) return;
  printTable(
    `${titleOf(set)}, by whose turn holds the evidence: as a hit / in a hit's exchange`,
    ["Turn", "Questions", ...SYSTEMS],
    roles.map((role) => [
      role,
      heldBy(role, answers[0]).length,
      ...answers.map(
        (all) => `${percent(heldBy(role, all))} / ${percent(heldBy(role, all.map(withExchanges)))}`,
      ),
    ]),
  );
}

function printCorrections(results: Result[]): void {
  const rows = results.flatMap(({ set, answers }) => {
    const changed = answers.map((all) => all.filter(({ stale }) => stale.length > 0));
    const counts = changed.map(
      (all) => `${all.filter(lacksNewer).length} / ${all.filter(ranksOlderFirst).length}`,
    );
    return changed[0]?.length ? [[titleOf(set), changed[0].length, ...counts]] : [];
  });
  if (rows.length > 0)
    printTable(
      "Changed facts: the newer memory is missing / ranks below the older",
      ["Set", "Questions", ...SYSTEMS],
      rows,
    );
}

async function printByBackend(results: Result[], { backends, model }: Settings): Promise<void> {
  const expected = results.flatMap(({ best }) => best);
  const first = (results[0] as Result).set;
  const rows = await onEach(
    backends,
    async ({ name, store, peer }) => {
      note(`quality: on ${name}`);
      const own: Answer[] = [];
      for (const { set } of results) own.push(...(await answersOf(set, ours(store, "loose"))));
      const same = own.filter(({ found }, i) => found.join() === expected[i]?.found.join()).length;
      return [name, `${same} of ${own.length}`, peer.name, percent(await answersOf(first, theirs(peer)))];
    },
    { clock, embedder: model },
  );
  printTable(
    "By backend",
    ["Backend", "Same hits, in the same order, as inmem", "Peer", `Peer on ${titleOf(first)}`],
    rows,
  );
}

export async function quality(settings: Settings): Promise<void> {
  const { dataSets, chart, model } = settings;
  if (dataSets.length === 0) return note("Skipping quality: it needs a folder of labelled data.");
  const results: Result[] = [];
  for (const set of dataSets.flatMap(withVariants)) results.push(await measure(set, model));
  printTable(
    "Evidence found (%)",
    ["System", ...results.map(({ set }) => titleOf(set))],
    [
      ...(model ? [["casemem, loose, with the model", ...results.map(({ best }) => percent(best))]] : []),
      ...SYSTEMS.map((name, i) => [name, ...results.map(({ answers }) => percent(answers[i] as Answer[]))]),
    ],
  );
  const given = results.filter(({ set }) => dataSets.includes(set));
  for (const result of given) {
    printByCategory(result);
    printByRole(result);
  }
  printCorrections(given);
  if (model && dataSets.length > 1) await printOffTopic(dataSets, model);
  await printByBackend(given, settings);
  if (!chart) return;
  const bars = results.flatMap(({ set, answers: [loose, , fts5] }) => [
    { label: `${titleOf(set)}: casemem`, percent: recallOf(loose), ours: true },
    { label: SYSTEMS[2], percent: recallOf(fts5), ours: false },
  ]);
  writeFileSync(chart, barChart("Evidence found (%)", bars));
}
