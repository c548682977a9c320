import type { StoragePort } from "@casemem/core";
import { type Driver, type Routine, synced, transaction } from "./driver.js";
import { translate } from "./errors.js";
import { CURRENT, type Format, formatOf } from "./format.js";
import { Pacing, type Records } from "./pacing.js";
import * as reads from "./reads.js";
import { retryWhileBusy } from "./retry.js";
import * as safeguards from "./safeguards.js";
import { schemaVersion } from "./schema.js";
import * as search from "./search.js";
import { readStoreRecord, swapStoreValue } from "./store-record.js";
import { addTerms, unindexed } from "./terms.js";
import type { Changes } from "./thread.js";
import { diagnose, scrub } from "./upkeep.js";
import { listVersions, walk } from "./walk.js";
import * as writes from "./writes.js";

export interface Connection {
  driver: Driver;
  /** Only for a file that the store has opened itself, since a thread must open it too. */
  changes?: Changes;
  location: string;
  durable: boolean;
  /** Throws if a write would no longer reach the file that `location` names. */
  assertCurrent?(): void;
}

export function sqlitePort(
  { driver, changes, location, durable, assertCurrent }: Connection,
  { timeoutMs, version }: { timeoutMs: number; version: number },
): StoragePort {
  let migrated = formatOf(version) === CURRENT;

  /** Another process may migrate the store at any moment, so an answer or a failure stands only if none has by its end. */
  function* inItsFormat<T>(routine: (format: Format) => Routine<T>): Routine<T> {
    const version = yield* schemaVersion();
    migrated = formatOf(version) === CURRENT;
    try {
      const answer = yield* routine(formatOf(version));
      if ((yield* schemaVersion()) === version) return answer;
    } catch (error) {
      if ((yield* schemaVersion()) === version) throw error;
    }
    return yield* inItsFormat(routine);
  }

  const fail = (error: unknown): never => {
    throw translate(error, location, "open");
  };
  const read = <T>(routine: () => Routine<T>): Promise<T> =>
    retryWhileBusy(timeoutMs, () => driver.run(routine())).catch(fail);
  const readRows = <T>(routine: (format: Format) => Routine<T>): Promise<T> =>
    read(() => (migrated ? routine(CURRENT) : inItsFormat(routine)));
  const pacing = new Pacing();
  const readScope = <T extends Records>(routine: (format: Format) => Routine<T>): Promise<T> =>
    pacing.when(() => readRows((format) => pacing.counting(routine(format))));
  function attemptChange<T>(routine: () => Routine<T>): Promise<T> {
    const checked = (): Routine<T> => {
      assertCurrent?.();
      return routine();
    };
    return retryWhileBusy(timeoutMs, () => (changes ? changes.run(checked) : driver.run(checked())));
  }
  const change = <T>(routine: () => Routine<T>): Promise<T> =>
    attemptChange(() => transaction(routine())).catch(fail);
  /** For what a power cut must not undo: erasures, and holds. */
  const changeForGood = <T>(routine: () => Routine<T>): Promise<T> =>
    attemptChange(() => synced(transaction(routine()))).catch(fail);

  return {
    name: "sqlite",
    location,
    durable,
    comparesStamps: true,
    restricts: true,
    write: (entities, stamp) => change(() => writes.write(entities, stamp)),
    remove: (entity, removal, stamp) => changeForGood(() => writes.remove(entity, removal, stamp)),
    removeFact: (scope, factId, stamp) => changeForGood(() => writes.removeFact(scope, factId, stamp)),
    removeTenant: (tenantId) => changeForGood(() => writes.removeTenant(tenantId)),
    setEmbeddings: (entity, rows, stamp) => change(() => writes.setEmbeddings(entity, rows, stamp)),
    addHold: (hold, stamp) => changeForGood(() => safeguards.addHold(hold, stamp)),
    removeHold: (entity, holdId, stamp) => change(() => safeguards.removeHold(entity, holdId, stamp)),
    readHolds: (where) => readRows((format) => safeguards.readHolds(format, where)),
    listHeldTenants: () => readRows(safeguards.listHeldTenants),
    takeTickets: async (tenantId, places, terms) =>
      (await read(() => safeguards.lastingTickets(tenantId, places, terms.keepUntil))) ??
      change(() => safeguards.issueTickets(tenantId, places, terms)),
    sweepTickets: (tenantId, time, limit) => read(() => safeguards.sweepTickets(tenantId, time, limit)),
    readStoreRecord: () => readRows(readStoreRecord),
    swapStoreValue: (name, found, value) => change(() => swapStoreValue(name, found, value)),
    readChanges: (scope, request) => readRows((format) => reads.readChanges(format, scope, request)),
    fetch: (...call) => readScope((format) => reads.fetch(format, ...call)),
    readFacts: (scope, factIds) => readScope((format) => reads.readFacts(format, scope, factIds)),
    page: (request) => readRows((format) => reads.page(format, request)),
    newest: (request) => readScope((format) => reads.newest(format, request)),
    listEntities: (tenantId, { after = "", limit }) => read(() => reads.listEntities(tenantId, after, limit)),
    walk: (request) => readRows((format) => walk(format, request)),
    listVersions: (tenantId, request) => read(() => listVersions(tenantId, request)),
    listTenants: () => read(reads.listTenants),
    countRows: (pool, most) => readRows((format) => search.countRows(format, pool, most)),
    searchIndex: migrated
      ? {
          countLive: (live) => read(() => search.countLive(live)),
          countHolders: (...request) => read(() => search.countHolders(...request)),
          heaviest: (wanted) => read(() => search.heaviest(wanted)),
          inOrder: (wanted) => read(() => search.inOrder(wanted)),
          read: (live, request) => read(() => search.read(live, request)),
          unindexed: (tenantId, limit) => read(() => unindexed(tenantId, limit)),
          addTerms: (tenantId, rows) => change(() => addTerms(tenantId, rows)),
        }
      : undefined,
    scrub: () => scrub(attemptChange).catch(fail),
    diagnose: () => read(diagnose),
    async close() {
      await changes?.close();
      await driver.close?.();
    },
  };
}
