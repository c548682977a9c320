import type { NewestRequest, SearchIndex, StoragePort } from "@casemem/core";
import { SERVER_ID_SQL } from "@casemem/core/internal";
import type { Database } from "./database.js";
import { diagnose } from "./diagnose.js";
import { remove, removeFact, setEmbeddings } from "./edits.js";
import { awaitWriters } from "./entity-locks.js";
import { callError } from "./errors.js";
import { CURRENT, formatOf } from "./format.js";
import { gather } from "./gather.js";
import { addHold, readHolds, removeHold } from "./holds.js";
import { readHistory } from "./migrate.js";
import { Nearest } from "./nearest.js";
import { PooledDatabase } from "./pooled-database.js";
import { QuickAdd } from "./quick-add.js";
import { listHeldTenants, listTenants, page, readFacts } from "./reads.js";
import { type ChangesCall, type FetchCall, fetch, newest, readChanges } from "./scope-reads.js";
import { scrub } from "./scrub.js";
import * as search from "./search.js";
import type { Settings } from "./settings.js";
import { readStoreRecord, swapStoreValue } from "./store-record.js";
import { addTerms, unindexed } from "./terms.js";
import { sweepTickets, takeTickets } from "./tickets.js";
import { listVersions, walk } from "./walk.js";
import { write } from "./writes.js";

type Method<Args extends unknown[], Result> = (db: Database, ...args: Args) => Promise<Result>;

/** Another process may migrate the store at any moment, so an answer or a failure stands only if none has by its end. */
function inItsFormat<Args extends unknown[], Result>(method: Method<Args, Result>): Method<Args, Result> {
  return async function read(db, ...args): Promise<Result> {
    const { format } = db;
    const answer = method(db, ...args);
    if (format === CURRENT) return answer;
    await Promise.allSettled([answer]);
    db.format = formatOf((await readHistory(db)).version);
    return db.format === format ? answer : read(db, ...args);
  };
}

export function createPort(db: Database, settings: Settings): StoragePort {
  // A quick add and a scrub need transactions of their own.
  const isPooled = db instanceof PooledDatabase;
  const quick = isPooled ? new QuickAdd(db) : undefined;
  const on =
    <Args extends unknown[], Result>(method: Method<Args, Result>) =>
    (...args: Args): Promise<Result> =>
      method(db, ...args).catch((error) => Promise.reject(callError(error)));
  const { isNative, warn, mayBuild } = settings;
  // The application's transaction could keep pgvector's settings, so it goes without.
  const nearest = isPooled ? new Nearest(db, mayBuild ? { db, warn } : undefined) : undefined;
  const searchIndex: SearchIndex = {
    isPreferred: isNative,
    countLive: on(search.countLive),
    countHolders: on(search.countHolders),
    heaviest: on(search.heaviest),
    inOrder: on(search.inOrder),
    read: on(search.read),
    unindexed: on(unindexed),
    ...(nearest && { nearest: on((_db, wanted) => nearest.find(wanted)), addTerms: on(addTerms) }),
  };
  const versions = on(inItsFormat(listVersions));
  const fetchOne = gather({
    keyOf: ({ mayStopShort, tenantId }: FetchCall) => `${mayStopShort} ${tenantId}`,
    rowsOf: ({ seqs }) => seqs.length + 1,
    answer: on(inItsFormat(fetch)),
  });
  const changesOfOne = gather({
    keyOf: (call: ChangesCall) => `${call.includeEmbeddings} ${call.includeAttributes} ${call.tenantId}`,
    rowsOf: ({ limit }) => limit,
    answer: on(inItsFormat(readChanges)),
  });
  return {
    name: "postgres",
    location: db.location,
    durable: true,
    comparesStamps: true,
    restricts: true,
    write: on(async (_db, entities, stamp) => {
      const [only] = entities.length === 1 && entities[0]?.writes.length === 1 ? entities[0].writes : [];
      const added = only && (await quick?.add(only, stamp));
      return added ? [added] : write(db, entities, stamp);
    }),
    async remove(entity, removal, stamp) {
      await quick?.settled(entity.tenantId, entity.entityId);
      return on(remove)(entity, removal, stamp);
    },
    async removeFact(scope, factId, stamp) {
      await quick?.settled(scope.tenantId, scope.entityId);
      return on(removeFact)(scope, factId, stamp);
    },
    async settle({ tenantId, entityId }) {
      await quick?.settled(tenantId, entityId);
      await on(awaitWriters)(db.query, tenantId, entityId);
    },
    setEmbeddings: on(setEmbeddings),
    addHold: on(addHold),
    removeHold: on(removeHold),
    readHolds: on(inItsFormat(readHolds)),
    listHeldTenants: on(inItsFormat(listHeldTenants)),
    takeTickets: on(takeTickets),
    sweepTickets: on(sweepTickets),
    readStoreRecord: on(inItsFormat(readStoreRecord)),
    swapStoreValue: on(swapStoreValue),
    readChanges: (scope, request) => changesOfOne({ ...scope, ...request }),
    readFacts: on(inItsFormat(readFacts)),
    fetch: (scope, seqs, mayStopShort) => fetchOne({ ...scope, seqs, mayStopShort }),
    page: on(inItsFormat(page)),
    newest: gather({
      keyOf: ({ caseId, before, tenantId }: NewestRequest) => `${!caseId} ${!before} ${tenantId}`,
      rowsOf: ({ limit }) => limit,
      answer: on(inItsFormat(newest)),
    }),
    walk: on(inItsFormat(walk)),
    listVersions: versions,
    listEntities: async (tenantId, request) =>
      (await versions(tenantId, request)).map(({ entityId }) => entityId),
    listTenants: on(inItsFormat(listTenants)),
    countRows: on(search.countRows),
    ...(db.format === CURRENT && { searchIndex }),
    ...(isPooled && { scrub: on(inItsFormat(scrub)) }),
    serverId: on(async () => (await db.query<[string]>(SERVER_ID_SQL))[0]?.[0] as string),
    diagnose: on(inItsFormat(diagnose)),
  };
}
