import { openLedger, verifyLedger } from "@casemem/admin";
import { decorateStore, type MemoryStore } from "@casemem/core";
import { remoteStore } from "@casemem/memory-remote";
import { createKey } from "@casemem/server";
import { SERVER_SECRET, type Serving, startServe } from "@casemem/test-support/serve";
import { ADMIN, type Backend, startBackend, using, withStore } from "./backends.js";
import { keepBusy, type OutageReport, type Plan } from "./outages.js";
import { seeded } from "./random.js";

/** Sends each call to any of the stores, as a load balancer does. */
function balanced(stores: MemoryStore[], seed: number): MemoryStore {
  const random = seeded(seed, "balancer");
  const any = (): MemoryStore => stores[random(stores.length)] as MemoryStore;
  return decorateStore(any(), {
    storeAll: (inputs) => any().storeAll(inputs),
    query: (query) => any().query(query),
    eraseEntity: (entityId, tenantId) => any().eraseEntity(entityId, tenantId),
  });
}

/** Two servers on one database are killed in turn, and started again. On Postgres they share a ledger, which must verify. */
export function killReplicas(backend: Backend, plan: Plan): Promise<OutageReport> {
  return using(startBackend(backend), async ({ url }) => {
    const ledger = backend === "postgres" ? { url, key: SERVER_SECRET } : undefined;
    const env = { CASEMEM_URL: url, ...(ledger && { CASEMEM_LEDGER: url, CASEMEM_LEDGER_KEY: ledger.key }) };
    const grant = { tenantId: ADMIN.tenantId, can: ["read", "write", "erase", "admin"] } as const;
    const { key: apiKey } = await createKey(grant, { secret: SERVER_SECRET });
    const servers: Serving[] = [];
    try {
      while (servers.length < 2) servers.push(await startServe(env));
      const stores = await Promise.all(
        servers.map(({ url }) => remoteStore({ url, apiKey, principal: ADMIN })),
      );
      const report = await keepBusy(balanced(stores, plan.seed), plan, async () => {
        const victim = servers.shift() as Serving;
        await victim.stop();
        servers.push(await startServe(env, new URL(victim.url).port));
      });
      if (ledger) {
        const opened = await openLedger({ ...ledger, create: false });
        const { survivors } = await withStore(url, { principal: ADMIN }, (store) =>
          verifyLedger(store, opened),
        );
        report.violations.push(...survivors.map(() => "unexpected" as const));
      }
      return report;
    } finally {
      await Promise.all(servers.map((server) => server.stop()));
    }
  });
}
