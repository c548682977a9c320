import { explainRecall, type RecallExplanation } from "@casemem/agents/internal";
import type { ScopeFlags } from "../flags.js";
import { printResult, table } from "../terminal.js";
import { type AskingFlags, ask, foundLines } from "./memories.js";

interface ExplainFlags extends AskingFlags, ScopeFlags {
  memory?: string;
  topK?: number;
  maxChars?: number;
  profile?: boolean;
}

function readingLines({ searched, ignored, periods, lastTime }: RecallExplanation["reading"]): string[] {
  const [latest] = periods;
  const more = periods.length > 1 ? `, and ${periods.length - 1} earlier` : "";
  const period = latest && `${latest.from.toISOString()} to ${latest.to.toISOString()}${more}`;
  return table([
    ["searched", searched.join(", ") || "nothing"],
    ["ignored", ignored.join(", ") || "nothing"],
    ["time", period ?? (lastTime ? "the latest case" : "none named")],
  ]);
}

export async function explain(flags: ExplainFlags, question: string): Promise<void> {
  const { entity: entityId, domain, memory: memoryId, topK, maxChars, profile, language } = flags;
  const explanation = await ask(flags, question, (store, { tenantId, caseId, asOf, timeZone }) => {
    const place = { tenantId, entityId, domain, caseId };
    return explainRecall(
      store,
      { ...place, question, memoryId, asOf, timeZone, topK, maxChars, profile },
      language,
    );
  });
  const { reading, hits, prompt, verdict } = explanation;
  const section = (title: string, lines: string[]): string[] => [title, ...lines.map((line) => `  ${line}`)];
  printResult(flags, explanation, [
    ...section("How the question was read", readingLines(reading)),
    ...section("Matches", foundLines(hits, { withEntity: false, timeZone: flags.timeZone })),
    ...section("Prompt", prompt === "" ? ["Empty."] : prompt.split("\n")),
    ...(verdict ? section(`Verdict: ${verdict.reason}`, [verdict.detail]) : []),
  ]);
}
