import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { MemoryInput } from "@casemem/core";
import { ADMIN, type Backend, startBackend, using, withStore } from "./backends.js";
import { startChild } from "./child.js";
import { seeded } from "./random.js";

const ENTITY_IDS = Array.from({ length: 12 }, (_, i) => `person${i}`);
const MEMORIES = 6;

export interface Order {
  job: "purge" | "batch" | "everything" | "replay";
  tenantId: string;
  entityIds: string[];
}

export interface HoldsReport {
  /** Holds that came in time, and holds that came after their entity had gone. */
  inTime: number;
  after: number;
  violations: ("part of an entity erased" | "held text lost" | "kept without a hold")[];
}

function memoriesOf(tenantId: string, entityId: string): MemoryInput[] {
  return Array.from({ length: MEMORIES }, (_, i) => {
    return { tenantId, entityId, domain: `d${i % 3}`, caseId: "c", memoryId: `m${i}`, text: "evidence" };
  });
}

/** Places holds while another process purges or erases a batch, and then lets that process try all that it can. */
export function holdRaces(backend: Backend, rounds: number, seed: number): Promise<HoldsReport> {
  const random = seeded(seed, "holds");
  const report: HoldsReport = { inTime: 0, after: 0, violations: [] };
  const folder = mkdtempSync(join(tmpdir(), "casemem-holds-"));
  const ledgerPath = join(folder, "ledger");
  return using(startBackend(backend), ({ url }) =>
    withStore(url, { principal: ADMIN }, (opened) =>
      using(Promise.resolve(startChild("holds-child", { url, ledgerPath })), async (eraser) => {
        const store = opened;
        await eraser.next();
        for (let round = 0; round < rounds; round++) {
          const tenantId = `tenant${round}`;
          const order = (job: Order["job"], entityIds = ENTITY_IDS): Promise<unknown> => {
            eraser.process.send({ job, tenantId, entityIds } satisfies Order);
            return eraser.next();
          };
          const intact = async (entityId?: string): Promise<number> =>
            (await store.scan({ tenantId, entityId })).memories.filter(({ text }) => text === "evidence")
              .length;

          await store.storeAll(ENTITY_IDS.flatMap((entityId) => memoriesOf(tenantId, entityId)));
          const erasing = order(round % 2 ? "batch" : "purge");
          const held = new Map<string, string>();
          for (const entityId of ENTITY_IDS.filter((_, i) => i % 3 === round % 3)) {
            await sleep(random(8));
            const holdId = await store.hold({ tenantId, entityId, reference: "Doe v. Acme" });
            const kept = await intact(entityId);
            if (kept !== 0 && kept !== MEMORIES) report.violations.push("part of an entity erased");
            if (kept > 0) held.set(entityId, holdId);
            report[kept > 0 ? "inTime" : "after"]++;
          }
          await erasing;
          if ((await intact()) > held.size * MEMORIES) report.violations.push("kept without a hold");
          await order("everything", [...held.keys()]);
          for (const [entityId, holdId] of held) {
            if ((await intact(entityId)) !== MEMORIES) report.violations.push("held text lost");
            await store.releaseHold({ tenantId, entityId, holdId });
          }
          // The ledger has a purge that passed over them, and does not cover them.
          await order("replay");
          if ((await intact()) !== held.size * MEMORIES) report.violations.push("held text lost");
          await order("purge");
          if ((await intact()) > 0) report.violations.push("kept without a hold");
        }
        return report;
      }),
    ),
  ).finally(() => rmSync(folder, { recursive: true }));
}
