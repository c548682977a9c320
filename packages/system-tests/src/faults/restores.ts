import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openLedger, proveErasure, recordErasures, replayLedger, verifyLedger } from "@casemem/admin";
import { isRevoked } from "@casemem/admin/internal";
import type { CaseMemoryStore, Hold, Memory, Sealing } from "@casemem/core";
import { holdOn } from "@casemem/core/internal";
import { sealing } from "@casemem/seal";
import type { TestServer } from "@casemem/testkit/servers";
import { ADMIN, startBackend, using, withStore } from "./backends.js";
import { BACKUPS } from "./backups.js";
import { LEDGER_KEY, memoriesIn, NAME, Past, PEOPLE, playStep, wordOf } from "./privacy-jobs.js";
import { seeded } from "./random.js";

const STEPS = 40;

interface State {
  memories: Memory[];
  holds: Hold[];
}

export interface RestoreReport {
  histories: number;
  kills: number;
  /** The restores that undid something, and the memories that their replays removed. */
  noticed: number;
  removed: number;
  proved: number;
  violations: string[];
}

async function stateOf(store: CaseMemoryStore, tenantId: string): Promise<State> {
  return { memories: await memoriesIn(store, tenantId), holds: await store.listHolds({ tenantId }) };
}

/** What should not be in the store. With `onlyTold`, only by jobs that lived to be told of it. */
function whatIsBack(past: Past, { memories, holds }: State, onlyTold: boolean): string[] {
  return memories.flatMap((memory) => {
    const word = wordOf(memory);
    const fates = {
      erased: past.erased.get(memory.attributes.life),
      redacted: memory.text.includes(NAME) ? past.redacted.get(word) : undefined,
      rectified: past.rectified.get(word),
    };
    // A hold rightly keeps what a killed job removed. So does one whose release nobody was told of.
    const covering = holds.filter((hold) => holdOn([hold], memory));
    if (covering.some(({ entityId, holdId }) => past.doubtfulHolds.has(`${entityId} ${holdId}`))) return [];
    return Object.entries(fates)
      .filter(([, wasTold]) => wasTold || (wasTold === false && !onlyTold && covering.length === 0))
      .map(([fate]) => `${fate} ${word} is back`);
  });
}

function whatIsLost(past: Past, backup: State, last: State, now: State): string[] {
  const sure = ({ holds }: State) =>
    holds.filter(({ entityId, holdId }) => !past.doubtfulHolds.has(`${entityId} ${holdId}`));
  const has = ({ memories }: State, life: unknown) =>
    memories.find(({ attributes }) => attributes.life === life);
  const lost = backup.memories.filter(({ attributes: { life } }) => {
    const live = has(last, life);
    const wasHeld = live && holdOn(sure(last), live) && !past.corrected.has(life);
    return !has(now, life) && (wasHeld || !past.doomed.has(life));
  });
  const holdsDiffer = JSON.stringify(sure(last)) !== JSON.stringify(sure(now));
  return [...lost.map((memory) => `${wordOf(memory)} is lost`), ...(holdsDiffer ? ["the holds differ"] : [])];
}

async function playHistory(
  server: TestServer & { sealing?: Sealing },
  backend: keyof typeof BACKUPS,
  name: string,
  folder: string,
  report: RestoreReport,
): Promise<void> {
  const [random, past, tenantId, path] = [seeded(name), new Past(), name, join(folder, name)];
  const opened = <T>(work: (store: CaseMemoryStore) => Promise<T>) =>
    withStore(server.url, { principal: ADMIN, sealing: server.sealing }, work);
  const play = (from: number, to: number) =>
    opened(async (store) => {
      for (let step = from; step < to; step++) await playStep(store, path, { step, tenantId, random, past });
      return stateOf(store, tenantId);
    });
  const point = 5 + random(STEPS - 5);
  const backup = await play(0, point);
  const restore = await BACKUPS[backend](server);
  const last = await play(point, STEPS);
  const ledger = await openLedger({ path, key: LEDGER_KEY });
  const problems: string[] = [];
  const serves = (store: CaseMemoryStore) =>
    memoriesIn(recordErasures(store, { ledger }), tenantId).then(
      () => true,
      (error) => (/replay/.test(error.message) ? false : Promise.reject(error)),
    );
  if (random(2) === 0 && !(await opened(serves))) problems.push("a store that was not restored refuses");
  await restore();

  await opened(async (store) => {
    const isServed = await serves(store);
    if (!isServed) report.noticed++;
    // A sealed store gives less than its backup had.
    const restored = server.sealing ? await stateOf(store, tenantId) : backup;
    if (isServed && whatIsBack(past, restored, true).length > 0) problems.push("the restore went unnoticed");
    // A program that knows no ledger gives some of the memories a new time. A text from before the one that was
    // rectified would then pass for a later edit.
    for (const { entityId, memoryId, text, attributes } of restored.memories) {
      const isEarlierText = past.corrected.has(attributes.life) && !past.wrongTexts.has(text);
      if (!isServed && random(3) === 0 && !isEarlierText)
        await store.update({ tenantId, entityId, memoryId }, { importance: 1 });
    }

    report.removed += (await replayLedger(store, ledger)).receipt.erased;
    const now = await stateOf(store, tenantId);
    problems.push(...whatIsBack(past, now, false), ...whatIsLost(past, backup, last, now));
    if (!(await serves(store)) || !(await verifyLedger(store, ledger)).ok)
      problems.push("the replay did not mend it");
    for (const id of past.revoked)
      if (!(await isRevoked(store, { id, tenantId, isAdmin: false }))) problems.push("a revoked key works");
    for (const entityId of PEOPLE) {
      const { verdict, present } = await proveErasure(store, ledger, { tenantId, entityId });
      const left = now.memories.filter((memory) => memory.entityId === entityId).length;
      const isClear = left === 0 && present.unredacted + present.unredactedHeld === 0;
      const agrees =
        present.covered + present.held + present.other === left &&
        (verdict === "not-proved" || isClear) &&
        (verdict !== "erased" || past.bereft.has(entityId)) &&
        (verdict === "erased" || !isClear || !past.wiped.has(entityId));
      if (!agrees) problems.push(`the proof of ${entityId} says ${verdict}`);
      if (verdict === "erased") report.proved++;
    }
  });
  report.histories++;
  report.kills += past.kills;
  report.violations.push(...problems.map((problem) => `${name}: ${problem}`));
}

/** Plays random histories of privacy jobs with kills, restores each to a random point, and replays its ledger once. */
export async function restoredHistories(
  backend: keyof typeof BACKUPS,
  histories: number,
  seed: number,
  isSealed = false,
): Promise<RestoreReport> {
  const report: RestoreReport = { histories: 0, kills: 0, noticed: 0, removed: 0, proved: 0, violations: [] };
  const folder = mkdtempSync(join(tmpdir(), "casemem-ledgers-"));
  try {
    // A store is started anew now and then, since each backup has the earlier histories too.
    while (report.histories < histories) {
      await using(startBackend(backend), async (server) => {
        const end = Math.min(histories, report.histories + 25);
        const keys = `sqlite:${join(folder, `keys${end}.db`)}`;
        const seal = isSealed ? sealing({ keys, master: randomBytes(32).toString("base64") }) : undefined;
        while (report.histories < end)
          await playHistory(
            { ...server, sealing: seal },
            backend,
            `h${seed}-${report.histories}`,
            folder,
            report,
          );
      });
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  return report;
}
