import type { StoreBackend } from "../spi/backend.js";
import { MemoryError } from "../spi/errors.js";
import type { HoldRecord } from "../spi/holds.js";
import type { StoragePort } from "../spi/port.js";
import { newStamp } from "../spi/writes.js";
import type { IndexCache } from "./index-cache.js";

type Holds = Required<Pick<StoreBackend, "hold" | "releaseHold" | "listHolds">>;

/** A backend's methods for holds, or `undefined` if the port keeps none. */
export function holdsIn(port: StoragePort, cache: IndexCache): Holds | undefined {
  if (!(port.addHold && port.removeHold && port.readHolds)) return undefined;
  const keeper = port as Required<StoragePort>;

  /** A port keeps the hold that already has the id, which must not pass for the restriction. */
  async function assertRestricts({ tenantId, entityId, holdId, domain, caseId }: HoldRecord): Promise<void> {
    const stored = (await keeper.readHolds({ tenantId, entityId })).find((hold) => hold.holdId === holdId);
    if (!stored || (stored.restrict && stored.domain === domain && stored.caseId === caseId)) return;
    throw new MemoryError(
      "CONFLICT",
      "The entity has another hold with this holdId, so nothing was restricted. Use another id, or leave it out.",
    );
  }

  return {
    async hold(hold) {
      await keeper.addHold(hold, newStamp());
      if (!hold.restrict) return;
      cache.forgetEntity(hold);
      await assertRestricts(hold);
    },
    async releaseHold({ holdId, ...entity }) {
      const wasThere = await keeper.removeHold(entity, holdId, newStamp());
      if (wasThere) cache.forgetEntity(entity);
      return wasThere;
    },
    listHolds: (where) => keeper.readHolds(where),
  };
}
