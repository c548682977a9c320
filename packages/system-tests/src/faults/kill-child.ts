import { writeSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { openAt } from "./backends.js";
import { storeBatch } from "./caller.js";
import { childSettings } from "./child.js";
import type { Event } from "./expectation.js";
import { seeded } from "./random.js";

const { url, seed, entityIds } = childSettings<{ url: string; seed: string; entityIds: string[] }>();
const store = await openAt(url);

await Promise.all(
  entityIds.map(async (entityId) => {
    const random = seeded(seed, entityId);
    // Written synchronously, so that the parent learns of everything that happened before the kill.
    const report = (event: Event) => writeSync(1, `${JSON.stringify({ entityId, event })}\n`);
    for (let n = 0; ; n++) {
      if (random(8) === 0) {
        report({ kind: "erasing" });
        await store.eraseEntity(entityId, "acme");
        report({ kind: "erased" });
      } else {
        const batch = `${seed}/${entityId}/${n}`;
        report({ kind: "storing", batch });
        await storeBatch(store, { tenantId: "acme", entityId }, batch);
        report({ kind: "stored", batch });
      }
      if (n === 0) process.send?.("under way");
      await setImmediate();
    }
  }),
);
