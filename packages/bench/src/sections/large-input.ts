import { LIMITS } from "@casemem/core";
import { DOMAIN, TENANT } from "../corpus.js";
import { cost, note, printTable } from "../report.js";
import { ask, open } from "../rigs.js";
import { interleave, only } from "../timing.js";

const oneToken = (bytes: number): string => "a".repeat(bytes);
const distinctTokens = (bytes: number): string =>
  Array.from({ length: bytes / 8 }, (_, i) => `w${i.toString(36).padStart(6, "x")}`).join(" ");

/** Four times the input should take about four times as long. A quadratic step would take sixteen. */
export async function largeInput(): Promise<void> {
  note("large input");
  const indexing = (text: string) => async () => {
    await using store = await open("inmem:");
    return await only(async () => {
      await store.store({ tenantId: TENANT, entityId: "e", domain: DOMAIN, text });
      await ask(store, "e", "word");
    });
  };
  await using filled = await open("inmem:");
  await filled.store({
    tenantId: TENANT,
    entityId: "e",
    domain: DOMAIN,
    text: distinctTokens(LIMITS.questionBytes),
  });
  const asking = (question: string) => () => ask(filled, "e", question);

  const rows: string[][] = [];
  for (const [name, task, make, bytes] of [
    ["A 1 MiB text of one token", indexing, oneToken, LIMITS.textBytes],
    ["A 1 MiB text of distinct tokens", indexing, distinctTokens, LIMITS.textBytes],
    ["A 64 KiB question", asking, distinctTokens, LIMITS.questionBytes],
  ] as const) {
    const { whole, quarter } = await interleave(
      { whole: task(make(bytes)), quarter: task(make(bytes / 4)) },
      { rounds: 9, warmUp: 2 },
    );
    rows.push([name, cost(whole, quarter, 8)]);
  }
  printTable(
    "Input at its limit: times a quarter of it, where 4× is linear (whole / quarter, ms)",
    ["Input", "Result"],
    rows,
  );
}
