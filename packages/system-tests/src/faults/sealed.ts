import { randomBytes } from "node:crypto";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { CaseMemoryStore } from "@casemem/core";
import { sealing } from "@casemem/seal";
import { ADMIN, type Backend, startBackend, using, withStore } from "./backends.js";
import { startChild } from "./child.js";
import { seeded } from "./random.js";

const PROCESSES = 3;
const ENTITY_IDS = Array.from({ length: 8 }, (_, i) => `person${i}`);

export interface ChildSettings {
  url: string;
  keys: string;
  masters: string[];
  seed: string;
  tenantId: string;
  entityIds: string[];
}

export interface Call {
  /** Also that of the memory or the hold. */
  id: string;
  kind: "write" | "erase" | "hold" | "hold elsewhere" | "rotate";
  entityId: string;
  began: number;
  /** Absent if a kill cut it short. */
  ended?: number;
  /** `"done"`, `"held"`, or an error. */
  outcome?: string;
}

export interface SealedReport {
  kills: number;
  acknowledged: number;
  interrupted: number;
  erasures: number;
  rotations: number;
  /** Acknowledged writes that had to survive, and those of them that only a hold saved. */
  owed: number;
  savedByHolds: number;
  violations: string[];
}

const isDone = ({ outcome }: Call): boolean => outcome === "done";
const endOf = ({ ended = Infinity }: Call): number => ended;

/** Holds one entity's state to the calls that were made of it. */
async function check(
  store: CaseMemoryStore,
  entity: { tenantId: string; entityId: string },
  calls: Call[],
  report: SealedReport,
): Promise<void> {
  const stored = new Set((await store.scan({ ...entity, limit: 1000 })).memories.map(({ text }) => text));
  const holds = new Set((await store.listHolds(entity)).map(({ holdId }) => holdId));
  const erasures = calls.filter(({ kind }) => kind === "erase");
  const heldSince = Math.min(...calls.filter((call) => call.kind === "hold" && isDone(call)).map(endOf));
  for (const call of calls.filter(isDone)) {
    if (call.kind.startsWith("hold") && !holds.has(call.id)) report.violations.push("a hold is lost");
    if (call.kind !== "write") continue;
    const later = erasures.filter((erasure) => endOf(erasure) > call.began);
    // An erasure that began after the hold was placed may remove nothing, whatever became of it.
    const isOwed = later.every(({ began }) => began > heldSince);
    if (isOwed && !stored.has(call.id)) report.violations.push("a write is lost");
    if (later.some((erasure) => isDone(erasure) && erasure.began > endOf(call)) && stored.has(call.id))
      report.violations.push("an erased memory is back");
    report.owed += Number(isOwed);
    report.savedByHolds += Number(isOwed && later.length > 0);
  }
}

/** Resolves to the calls that the processes had begun when each in turn was killed. */
async function playRound(settings: ChildSettings): Promise<Call[]> {
  const random = seeded(settings.seed);
  const children = Array.from({ length: PROCESSES }, (_, i) =>
    startChild("sealed-child", { ...settings, seed: `${settings.seed}.${i}` }),
  );
  const journals = Promise.all(children.map((child) => text(child.process.stdout as Readable)));
  try {
    await Promise.all(children.map((child) => child.next()));
    for (const child of children) child.process.send("go");
    for (const child of children) {
      // Now and then the others live long enough to take a killed erasure for dead.
      await sleep(300 + random(random(4) === 0 ? 2_500 : 500));
      await child.stop();
    }
  } finally {
    await Promise.all(children.map((child) => child.stop()));
  }
  const lines = (await journals).flatMap((journal) => journal.split("\n").slice(0, -1));
  return [...new Map(lines.map((line): Call => JSON.parse(line)).map((call) => [call.id, call])).values()];
}

/** Races first writes, erasures, holds and rotations in several processes on a sealed store, and kills each of them. */
export function sealedRaces(backend: Backend, rounds: number, seed: number): Promise<SealedReport> {
  const report: SealedReport = {
    ...{ kills: rounds * PROCESSES, acknowledged: 0, interrupted: 0, erasures: 0, rotations: 0 },
    ...{ owed: 0, savedByHolds: 0, violations: [] },
  };
  const masters = [0, 1].map(() => randomBytes(32).toString("base64"));
  return using(startBackend(backend), ({ url }) =>
    using(startBackend(backend === "postgres" ? backend : "sqlite"), async ({ url: keys }) => {
      const options = { principal: ADMIN, sealing: sealing({ keys, master: masters }) };
      for (let round = 0; round < rounds; round++) {
        const tenantId = `tenant${round}`;
        const calls = await playRound({
          ...{ url, keys, masters, tenantId },
          ...{ entityIds: ENTITY_IDS, seed: `${seed}.${round}` },
        });
        for (const { kind, outcome } of calls) {
          if (outcome === undefined) report.interrupted++;
          else if (outcome === "done") report.acknowledged++;
          else if (!/^(held|UNAVAILABLE)/.test(outcome)) report.violations.push(outcome);
          report.erasures += Number(kind === "erase" && outcome === "done");
          report.rotations += Number(kind === "rotate" && outcome === "done");
        }
        await withStore(url, options, async (store) => {
          for (const entityId of ENTITY_IDS) {
            const own = calls.filter((call) => call.entityId === entityId);
            await check(store, { tenantId, entityId }, own, report);
          }
          for (const { problem } of (await store.diagnose()).findings)
            if (/no key for/.test(problem)) report.violations.push(problem);
        });
      }
      return report;
    }),
  );
}
