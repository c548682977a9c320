// The long run of the fault and load tests. Usage: npm run soak -- [SEED] [PART OF A SCENARIO'S NAME]

import { BACKENDS } from "./faults/backends.js";
import { fenceRaces } from "./faults/fence.js";
import { fullDisk } from "./faults/full-disk.js";
import { holdRaces } from "./faults/holds.js";
import { killWriters } from "./faults/kill.js";
import { manyCallers } from "./faults/load.js";
import { brokenConnections, failovers, restarts, TIMEOUT_MS } from "./faults/outages.js";
import { killReplicas } from "./faults/replicas.js";
import { restoredHistories } from "./faults/restores.js";
import { sealedRaces } from "./faults/sealed.js";
import { sharedEntity } from "./faults/sharing.js";

interface Report {
  violations: string[];
  slowestFailureMs?: number;
  heapGrowthMb?: number;
  code?: string;
}

const [seedText = "1", filter = ""] = process.argv.slice(2);
const seed = Number(seedText);
const ENGINES = ["postgres", "redis"] as const;
const FILES = ["json", "sqlite"] as const;

const scenarios = new Map<string, () => Promise<Report>>();
for (const file of FILES) scenarios.set(`kill -9, ${file}`, () => killWriters(file, 100, seed));
for (const engine of ENGINES) {
  scenarios.set(`restart, ${engine}`, () => restarts(engine, { faults: 20, seed }));
  scenarios.set(`cut, ${engine}`, () => brokenConnections(engine, "cut", { faults: 20, seed }));
  scenarios.set(`stall, ${engine}`, () => brokenConnections(engine, "stall", { faults: 10, seed }));
}
scenarios.set("failover, redis cluster", () => failovers({ faults: 5, seed }));
for (const backend of ["postgres", "redis cluster"] as const)
  scenarios.set(`two servers, ${backend}`, () => killReplicas(backend, { faults: 20, seed }));
for (const backend of [...FILES, ...ENGINES]) scenarios.set(`full disk, ${backend}`, () => fullDisk(backend));
for (const backend of BACKENDS)
  scenarios.set(`200 callers, ${backend}`, () => manyCallers(backend, backend === "json" ? 150 : 600, seed));
for (const backend of BACKENDS)
  scenarios.set(`one entity, ${backend}`, () => sharedEntity(backend, 15_000, seed));
for (const backend of BACKENDS.filter((name) => name !== "json")) {
  scenarios.set(`fence, ${backend}`, () => fenceRaces(backend, { races: 1000, seed, fenced: true }));
  scenarios.set(`no fence, ${backend}`, () => fenceRaces(backend, { races: 1000, seed, fenced: false }));
  scenarios.set(`holds, ${backend}`, () => holdRaces(backend, 50, seed));
}
scenarios.set("restores, sqlite", () => restoredHistories("sqlite", 1000, seed));
for (const engine of ENGINES)
  scenarios.set(`restores, ${engine}`, () => restoredHistories(engine, 100, seed));
for (const backend of ["sqlite", ...ENGINES] as const)
  scenarios.set(`sealed, ${backend}`, () => sealedRaces(backend, 20, seed));
scenarios.set("sealed restores, sqlite", () => restoredHistories("sqlite", 50, seed, true));

function problemsOf(name: string, report: Report): string[] {
  // This control shows that the races can be lost.
  if (name.startsWith("no fence")) return report.violations.length > 0 ? [] : ["no race was lost"];
  // Redis acknowledges a write before its replica has it. Erasures wait, through minReplicas.
  const problems: string[] = report.violations.filter(
    (kind) => kind !== "lost" || !name.startsWith("failover"),
  );
  // An erasure may first wait out an unanswered write, and then for the server and its replicas.
  if ((report.slowestFailureMs ?? 0) > 3 * TIMEOUT_MS) problems.push("failed too slowly");
  if ((report.heapGrowthMb ?? 0) > 5) problems.push("memory grew");
  if (name.startsWith("full disk") && report.code !== "UNAVAILABLE") problems.push("no clear error");
  return problems;
}

const chosen = [...scenarios].filter(([name]) => name.includes(filter));
if (!Number.isInteger(seed) || chosen.length === 0) {
  console.error(
    `Give a whole number as the seed, then part of one of these names:\n${[...scenarios.keys()].join("\n")}`,
  );
  process.exit(2);
}
for (const [name, run] of chosen) {
  const start = performance.now();
  const report = await run();
  const problems = problemsOf(name, report);
  const figures = Object.entries({ ...report, violations: report.violations.length }).map((entry) =>
    entry.join(" "),
  );
  const verdict = problems.length === 0 ? "ok" : `FAILED (${[...new Set(problems)].join(", ")})`;
  console.log(
    `${name}: ${verdict} in ${Math.round((performance.now() - start) / 1000)} s; ${figures.join(", ")}`,
  );
  if (problems.length > 0) process.exitCode = 1;
}
