import { createStore } from "../pipeline/create-store.js";
import type { MemoryWrite } from "../spi/backend.js";
import { mapConcurrently } from "../spi/concurrency.js";
import { MemoryError } from "../spi/errors.js";
import type { StoreOptions } from "../spi/options.js";
import type { MemoryStore } from "../spi/store.js";
import { clockOf } from "../validate/options.js";
import type { ServiceDriver, ServiceWrite } from "./driver.js";
import { queryService } from "./query.js";
import type { ServiceSettings } from "./settings.js";

let lastOrder = 0;

function nextOrder(): number {
  lastOrder = Math.max(lastOrder + 1, Date.now() * 1000);
  return lastOrder;
}

async function writeAll(driver: ServiceDriver, given: MemoryWrite[]): Promise<string[]> {
  const writes = given.map((write) => ({ ...write, order: nextOrder() }));
  const byEntity = new Map<string, ServiceWrite[]>();
  for (const write of writes) {
    driver.check?.(write);
    const key = `${write.tenantId}\0${write.entityId}`;
    if (!byEntity.get(key)?.push(write)) byEntity.set(key, [write]);
  }
  await mapConcurrently([...byEntity.values()], async (batch) => {
    const ids = await driver.write(batch[0] as ServiceWrite, batch);
    for (const [i, write] of batch.entries()) write.memoryId = ids[i] as string;
  });
  return writes.map(({ memoryId }) => memoryId);
}

/** Probes the service, then adds validation, the guard, filters and order to its driver. */
export async function openServiceStore(
  driver: ServiceDriver,
  { name, location }: ServiceSettings,
  options: StoreOptions,
): Promise<MemoryStore> {
  await driver.probe();
  const now = clockOf(options);
  return createStore(
    {
      name,
      location,
      capabilities: driver.capabilities,
      write: (writes) => writeAll(driver, writes),
      query: (query) => queryService(driver, query, now()),
      async erase({ entityId, ...target }) {
        if (entityId !== undefined) return driver.erase({ ...target, entityId });
        throw new MemoryError(
          "UNSUPPORTED",
          `The ${name} backend cannot list a tenant's entities. Erase each by its id.`,
        );
      },
      async diagnose() {
        await driver.probe();
        return { findings: structuredClone([...((await driver.examine?.()) ?? []), ...driver.findings]) };
      },
    },
    options,
  );
}
