import type { StoragePort } from "@casemem/core";
import type { Database } from "./database.js";
import { diagnose } from "./diagnose.js";
import { awaitChanges, remove, removeFact, setEmbeddings } from "./edits.js";
import { callError } from "./errors.js";
import { CURRENT } from "./format.js";
import { readHistory } from "./migrate.js";
import { nativeSearch } from "./native-search.js";
import { QuickAdd } from "./quick-add.js";
import { fetch, listEntities, listTenants, newest, page, readChanges, readFacts } from "./reads.js";
import { scrub } from "./scrub.js";
import type { Settings } from "./settings.js";
import { write } from "./writes.js";

type Method<Args extends unknown[], Result> = (db: Database, ...args: Args) => Promise<Result>;

/** Another process may migrate a store of format 1 at any moment, so an answer stands only if none has by its end. */
function inItsFormat<Args extends unknown[], Result>(method: Method<Args, Result>): Method<Args, Result> {
  return async (db, ...args) => {
    const { format } = db;
    const answer = await method(db, ...args);
    if (format === CURRENT || (await readHistory(db)).version === format.version) return answer;
    db.format = CURRENT;
    return method(db, ...args);
  };
}

export function createPort(
  db: Database,
  { nativeLanguage }: Settings,
  close: () => Promise<void>,
): StoragePort {
  const quick = new QuickAdd(db);
  const on =
    <Args extends unknown[], Result>(method: Method<Args, Result>) =>
    (...args: Args): Promise<Result> =>
      method(db, ...args).catch((error) => Promise.reject(callError(error)));
  const search = on(inItsFormat(nativeSearch));
  return {
    name: "postgres",
    location: db.location,
    durable: true,
    comparesStamps: true,
    write: on(async (_db, entities, stamp) => {
      const [only] = entities.length === 1 && entities[0]?.writes.length === 1 ? entities[0].writes : [];
      const added = only && !only.replaces && (await quick.add(only, stamp));
      return added ? [added] : write(db, entities, stamp);
    }),
    async remove(entity, removal, stamp) {
      await quick.settled(entity.tenantId, entity.entityId);
      return on(remove)(entity, removal, stamp);
    },
    async removeFact(scope, factId, stamp) {
      await quick.settled(scope.tenantId, scope.entityId);
      return on(removeFact)(scope, factId, stamp);
    },
    async settle({ tenantId, entityId }) {
      await quick.settled(tenantId, entityId);
      await on(awaitChanges)(entityId === undefined ? undefined : { tenantId, entityId });
    },
    setEmbeddings: on(setEmbeddings),
    readChanges: on(inItsFormat(readChanges)),
    readFacts: on(inItsFormat(readFacts)),
    fetch: on(inItsFormat(fetch)),
    page: on(inItsFormat(page)),
    newest: on(inItsFormat(newest)),
    listEntities: on(listEntities),
    listTenants: on(listTenants),
    ...(nativeLanguage && { search: (query, now) => search(nativeLanguage, query, now) }),
    scrub: on(inItsFormat(scrub)),
    diagnose: on(inItsFormat(diagnose)),
    close,
  };
}
