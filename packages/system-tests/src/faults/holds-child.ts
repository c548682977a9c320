import { eraseEntities, openLedger, purgeMemories, recordErasures, replayLedger } from "@casemem/admin";
import { isMemoryError } from "@casemem/core";
import { openAt } from "./backends.js";
import { childSettings } from "./child.js";
import type { Order } from "./holds.js";

// Carries out each order that it is sent, through a ledger, and says when it is done.

const { url, ledgerPath } = childSettings<{ url: string; ledgerPath: string }>();
const store = await openAt(url);
const ledger = await openLedger({ path: ledgerPath, key: "a key that only the soak uses" });
const recording = recordErasures(store, { ledger });

const JOBS: Record<Order["job"], (order: Order) => Promise<unknown>> = {
  purge: ({ tenantId }) =>
    purgeMemories(store, { createdBefore: new Date(Date.now() + 1000) }, { tenantIds: [tenantId], ledger }),
  batch: ({ tenantId, entityIds }) =>
    eraseEntities(
      store,
      entityIds.map((entityId) => ({ tenantId, entityId })),
      { ledger },
    ),
  replay: ({ tenantId }) => replayLedger(store, ledger, { tenantIds: [tenantId] }),
  async everything(order) {
    const { tenantId } = order;
    for (const entityId of order.entityIds) {
      const [scope, memoryId] = [{ tenantId, entityId, domain: "d0" }, "m0"];
      for (const call of [
        () => recording.eraseById(memoryId, entityId, tenantId),
        () => recording.eraseFact({ ...scope, factId: memoryId }),
        () => recording.erase({ ...scope, caseId: "c" }),
        () => recording.erase(scope),
        () => recording.eraseEntity(entityId, tenantId),
        () => recording.eraseEntityAcrossTenants(entityId, ["other", tenantId]),
        () => recording.eraseTenant(tenantId),
        () => recording.update({ tenantId, entityId, memoryId }, { text: "updated" }),
        () => recording.store({ ...scope, memoryId, text: "replaced" }),
      ])
        await call().catch((error) => isMemoryError(error, "CONFLICT") || Promise.reject(error));
    }
    await JOBS.purge(order);
    await JOBS.replay(order);
  },
};

process.on("message", async (order: Order) => {
  await JOBS[order.job](order);
  process.send?.("done");
});
process.send?.("ready");
