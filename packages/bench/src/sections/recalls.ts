import { afterChat, buildsOf } from "../prompts/agents.js";
import { type Chat, DAY_MS, type Exchange, exchangesOf } from "../prompts/chats.js";
import { cost, figure, note, printTable, sizeName } from "../report.js";
import type { Settings } from "../settings.js";
import { interleave, type Task } from "../timing.js";

const SIZES = [2_000, 20_000] as const;
const TURNS_PER_THREAD = 10;

/** The exchanges over and over, a thread a day. Each message has a token of its own, so that none is a copy. */
function repeated(exchanges: Exchange[], turns: number): Chat {
  const dayOf = (at: number): string => new Date(Date.UTC(2020, 0, 1) + at * DAY_MS).toISOString();
  const threads = Array.from({ length: turns / TURNS_PER_THREAD }, (_, thread) => ({
    threadId: `t${thread}`,
    date: dayOf(thread),
    turns: Array.from({ length: TURNS_PER_THREAD }, (_, turn) => {
      const at = thread * TURNS_PER_THREAD + turn;
      return (exchanges[at % exchanges.length] as Exchange).map((text) => `${text} q${at}`) as Exchange;
    }),
  }));
  return { now: dayOf(threads.length), threads, questions: [] };
}

/** How long an agent's warm recall takes on a long history, in memory and without a model. */
export async function recalls(settings: Settings): Promise<void> {
  const builds = await buildsOf({ ...settings, model: undefined });
  const rows: string[][] = [];
  for (const { name, scopes } of settings.dataSets) {
    const exchanges = scopes.flatMap(exchangesOf);
    const questions = scopes.flatMap((scope) => scope.questions.map(({ question }) => question));
    const tasks: Record<string, Task> = {};
    for (const [at, build] of builds.entries()) {
      for (const turns of SIZES) {
        const ask = await afterChat(build, repeated(exchanges, turns));
        tasks[`${at}/${turns}`] = (round) => ask([questions[round % questions.length] as string]);
      }
    }
    const times = await interleave(tasks, { rounds: 300, block: 10, warmUp: 100 });
    const ours = SIZES.map((turns) => times[`0/${turns}`]) as [number, number];
    const cells = SIZES.map((turns, at) => {
      const [own, baseline] = [ours[at] as number, times[`1/${turns}`]];
      return baseline === undefined ? `(${figure(own)})` : cost(own, baseline, 1.5);
    });
    rows.push([name, ...cells, cost(ours[1], ours[0], 2)]);
  }
  if (rows.length === 0) return note("Recalls need a data folder.");
  const header = ["Talk", ...SIZES.map((turns) => `${sizeName(turns)} turns`), "Longer against shorter"];
  printTable("An agent's warm recall: times the baseline's (ms)", header, rows);
}
