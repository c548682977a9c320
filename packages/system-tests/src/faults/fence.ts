import { setTimeout as sleep } from "node:timers/promises";
import { ADMIN, type Backend, startBackend, using, withStore } from "./backends.js";
import { startChild } from "./child.js";
import { contentsOf } from "./contents.js";
import { seeded } from "./random.js";

export const SECRET = "My address is 12 Orchid Lane";
/** Of each entity, in an import. */
export const RECORDS = 6;

export interface Race {
  kind: "turn" | "import";
  /** The one who is erased, and a bystander. */
  entityIds: [string, string];
  /** How long the model thinks, or the import takes to reach its write. */
  pauseMs: number;
}

export interface FenceReport {
  races: number;
  /** Races in which the fence refused the write. In the others the write came first, or the turn began afterwards. */
  stopped: number;
  violations: ("erased text saved" | "bystander refused" | "erased person named")[];
}

/** Turns and imports in another process, each against an erasure in this one. */
export function fenceRaces(
  backend: Backend,
  { races, seed, fenced }: { races: number; seed: number; fenced: boolean },
): Promise<FenceReport> {
  const random = seeded(seed, "fence");
  const report: FenceReport = { races, stopped: 0, violations: [] };
  return using(startBackend(backend), (server) =>
    withStore(server.url, { principal: ADMIN }, (store) =>
      using(Promise.resolve(startChild("fence-child", { url: server.url, fenced })), async (writer) => {
        const textsOf = async (entityId: string): Promise<string[]> =>
          (await store.scan({ tenantId: "acme", entityId })).memories.map(({ text }) => text);
        await writer.next();
        for (let n = 0; n < races; n++) {
          const [erased, bystander] = [`person${n}`, `bystander${n}`];
          const race: Race = {
            kind: n % 2 ? "import" : "turn",
            entityIds: [erased, bystander],
            pauseMs: random(8),
          };
          // Half of the imports are of someone whom the store does not have yet.
          const known = n % 4 === 3 ? [bystander] : race.entityIds;
          await store.storeAll(
            known.map((entityId) => ({ tenantId: "acme", entityId, domain: "chat", text: SECRET })),
          );
          writer.process.send(race);
          await writer.next<"begun">();
          const delayMs = random(10);
          if (delayMs > 0) await sleep(delayMs);
          await store.eraseEntity(erased, "acme");
          if (await writer.next<boolean>()) report.stopped++;

          const left = await textsOf(erased);
          if (left.some((text) => text.includes(SECRET))) report.violations.push("erased text saved");
          if ((await textsOf(bystander)).length !== 1 + (race.kind === "turn" ? 2 : RECORDS))
            report.violations.push("bystander refused");
          // A turn that began after the erasure is new data. Any other must leave no trace without further help.
          if (left.length > 0) await store.eraseEntity(erased, "acme");
          await store.eraseEntity(bystander, "acme");
        }
        for (const _name of new Set((await contentsOf(backend, server)).match(/person\d+/g)))
          report.violations.push("erased person named");
        return report;
      }),
    ),
  );
}
