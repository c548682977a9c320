import type { StoragePort } from "@casemem/core";
import { type Driver, type Routine, transaction } from "./driver.js";
import { translate } from "./errors.js";
import * as reads from "./reads.js";
import { retryWhileBusy } from "./retry.js";
import { diagnose, scrub } from "./upkeep.js";
import * as writes from "./writes.js";

export interface Connection {
  driver: Driver;
  location: string;
  durable: boolean;
  /** Throws if a write would no longer reach the file that `location` names. */
  assertCurrent?(): void;
}

export function sqlitePort(
  { driver, location, durable, assertCurrent }: Connection,
  timeoutMs: number,
): StoragePort {
  const attempt = <T>(routine: () => Routine<T>): Promise<T> =>
    retryWhileBusy(timeoutMs, () => driver.run(routine()));
  const fail = (error: unknown): never => {
    throw translate(error, location, "open");
  };
  const read = <T>(routine: () => Routine<T>): Promise<T> => attempt(routine).catch(fail);
  const change = <T>(routine: () => Routine<T>): Promise<T> =>
    read(() => {
      assertCurrent?.();
      return transaction(routine());
    });

  return {
    name: "sqlite",
    location,
    durable,
    write: (entities, stamp) => change(() => writes.write(entities, stamp)),
    remove: (entity, removal, stamp) => change(() => writes.remove(entity, removal, stamp)),
    removeTenant: (tenantId) => change(() => writes.removeTenant(tenantId)),
    setEmbeddings: (entity, rows, stamp) => change(() => writes.setEmbeddings(entity, rows, stamp)),
    readChanges: (scope, request) => read(() => reads.readChanges(scope, request)),
    fetch: (scope, seqs) => read(() => reads.fetch(scope, seqs)),
    page: (request) => read(() => reads.page(request)),
    newest: (request) => read(() => reads.newest(request)),
    listEntities: (tenantId, { after = "", limit }) => read(() => reads.listEntities(tenantId, after, limit)),
    listTenants: () => read(reads.listTenants),
    async scrub() {
      assertCurrent?.();
      return scrub(attempt).catch(fail);
    },
    diagnose: () => read(diagnose),
    close: async () => driver.close?.(),
  };
}
