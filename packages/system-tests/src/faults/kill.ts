import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { ADMIN, startBackend, using, withStore } from "./backends.js";
import { readTexts } from "./caller.js";
import { startChild } from "./child.js";
import { type Event, Expectation, type Violation } from "./expectation.js";
import { seeded } from "./random.js";

export interface KillReport {
  kills: number;
  acknowledged: number;
  /** Calls that a kill cut short. */
  interrupted: number;
  violations: Violation[];
}

/** Kills a writer again and again, and after each kill opens the store and checks it. */
export function killWriters(backend: "json" | "sqlite", kills: number, seed: number): Promise<KillReport> {
  const random = seeded(seed, backend);
  const expectations = new Map(["ann", "bob", "cy"].map((entityId) => [entityId, new Expectation()]));
  const report: KillReport = { kills, acknowledged: 0, interrupted: 0, violations: [] };
  return using(startBackend(backend), async ({ url }) => {
    for (let round = 0; round < kills; round++) {
      const child = startChild("kill-child", {
        url,
        seed: `${seed}.${round}`,
        entityIds: [...expectations.keys()],
      });
      const journal = text(child.process.stdout as Readable);
      try {
        await child.next();
        await sleep(random(60));
      } finally {
        await child.stop();
      }
      for (const line of (await journal).split("\n").slice(0, -1)) {
        const { entityId, event } = JSON.parse(line) as { entityId: string; event: Event };
        expectations.get(entityId)?.note(event);
        const done = event.kind === "stored" || event.kind === "erased";
        report.acknowledged += done ? 1 : 0;
        report.interrupted += done ? -1 : 1;
      }
      await withStore(url, { principal: ADMIN }, async (store) => {
        for (const [entityId, expectation] of expectations) {
          report.violations.push(
            ...expectation.check(await readTexts(store, { tenantId: "acme", entityId }, true)),
          );
        }
      });
    }
    return report;
  });
}
