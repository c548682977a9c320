import { expect, it } from "vitest";
import { restoredHistories } from "../src/faults/restores.js";

const HISTORIES = Number(process.env.CASEMEM_TEST_RUNS ?? 6);

it("after any history of privacy jobs, kills and a restore, one replay puts the store right", async () => {
  const report = await restoredHistories("sqlite", HISTORIES, Number(process.env.CASEMEM_TEST_SEED ?? 1));
  expect(report.violations).toEqual([]);
  for (const count of [report.kills, report.noticed, report.removed, report.proved])
    expect(count).toBeGreaterThan(0);
}, 600_000);
