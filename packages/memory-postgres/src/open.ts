import { Socket } from "node:net";
import {
  type CaseMemoryStore,
  createStorageStore,
  MemoryError,
  redactUrl,
  type StoragePort,
  withTimeout,
} from "@casemem/core";
import pg from "pg";
import { DataSource } from "typeorm";
import { Database } from "./database.js";
import { diagnose } from "./diagnose.js";
import { awaitChanges, remove, setEmbeddings } from "./edits.js";
import { entitySchemas } from "./entities.js";
import { callError, openError } from "./errors.js";
import { prepareSchema } from "./migrate.js";
import { nativeSearch } from "./native-search.js";
import { QuickAdd } from "./quick-add.js";
import { fetch, listEntities, listTenants, newest, page, readChanges } from "./reads.js";
import { scrub } from "./scrub.js";
import { type PostgresOptions, type Settings, urlParameters } from "./settings.js";
import { write } from "./writes.js";

interface Source {
  dataSource: DataSource;
  url: string;
  connect(): Promise<unknown>;
  close(): Promise<void>;
}

export async function open(options: PostgresOptions, settings: Settings): Promise<CaseMemoryStore> {
  if ((options.url === undefined) === (options.dataSource === undefined)) {
    throw new MemoryError("BAD_CONFIG", "Give the Postgres store either url or dataSource.");
  }
  const source = options.dataSource ? borrow(options.dataSource) : own(options.url as string, settings);
  const db = new Database(source.dataSource, describe(source.url, settings.schema), settings);
  try {
    await withTimeout(`Postgres at ${db.location}`, settings.timeoutMs, source.connect);
    await checkConnection(db);
    await prepareSchema(db, settings, options);
    const [state] = await db.query<[boolean, boolean]>(
      `SELECT ${db.rowSecuritySql}, current_setting('transaction_isolation') = 'read committed'`,
    );
    [db.rowSecurity, db.readCommitted] = state as [boolean, boolean];
    return createStorageStore(createPort(db, settings, source.close), options);
  } catch (error) {
    await source.close();
    throw openError(error, db.location);
  }
}

async function checkConnection(db: Database): Promise<void> {
  const [row] = await db.query<[string, unknown]>(
    "SELECT current_setting('server_encoding'), $1::bigint",
    [1],
  );
  if (row?.[1] !== 1) {
    throw new MemoryError(
      "BAD_CONFIG",
      "The Postgres store cannot read results through pg-native or in binary mode. Set nativeDriver: false on the DataSource and leave binary off, or give the store a url.",
    );
  }
  if (row[0] !== "UTF8") {
    throw new MemoryError(
      "BAD_CONFIG",
      `The database at ${db.location} is encoded in ${row[0]}. Use one created with ENCODING 'UTF8'.`,
    );
  }
}

function describe(url: string, schema: string): string {
  const [base] = redactUrl(url).split("?");
  const host = urlParameters(url).get("host");
  const parameters = [host ? `host=${host}` : [], schema === "casemem" ? [] : `schema=${schema}`].flat();
  return parameters.length > 0 ? `${base}?${parameters.join("&")}` : `${base}`;
}

function borrow(dataSource: DataSource): Source {
  const { options } = dataSource;
  if (options?.type !== "postgres" || !dataSource.isInitialized) {
    throw new MemoryError(
      "BAD_CONFIG",
      'dataSource must be a TypeORM DataSource of type "postgres". Await its initialize() first.',
    );
  }
  const { url, host, port, database } = options.replication?.master ?? options;
  return {
    dataSource,
    url: url ?? `postgres://${host ?? ""}${port ? `:${port}` : ""}/${database ?? ""}`,
    connect: async () => {},
    close: async () => {},
  };
}

function own(url: string, { schema, poolSize, timeoutMs }: Settings): Source {
  // Kept so that closing also ends connections to a server that has gone silent.
  const sockets = new Set<Socket>();
  const stream = () => {
    const socket = new Socket().once("close", () => sockets.delete(socket));
    sockets.add(socket);
    return socket;
  };
  const dataSource = new DataSource({
    type: "postgres",
    driver: pg,
    // TypeORM would switch to pg-native wherever it is installed, which ignores our type parsers.
    nativeDriver: false,
    entities: entitySchemas(schema),
    installExtensions: false,
    applicationName: "casemem",
    connectTimeoutMS: timeoutMs,
    poolSize,
    // The URL bypasses TypeORM's own parser, which misreads sockets and IPv6 addresses.
    extra: { connectionString: url, stream, keepAlive: true },
  });
  return {
    dataSource,
    url,
    connect: () => dataSource.initialize(),
    async close() {
      // The sockets are ended below, however the polite way turns out.
      if (dataSource.isInitialized)
        await withTimeout("Postgres", timeoutMs, () => dataSource.destroy()).catch(() => {});
      for (const socket of sockets) socket.destroy();
    },
  };
}

function createPort(db: Database, { nativeLanguage }: Settings, close: () => Promise<void>): StoragePort {
  const quick = new QuickAdd(db);
  const on =
    <Args extends unknown[], Result>(method: (db: Database, ...args: Args) => Promise<Result>) =>
    (...args: Args): Promise<Result> =>
      method(db, ...args).catch((error) => Promise.reject(callError(error)));
  return {
    name: "postgres",
    location: db.location,
    durable: true,
    write: on(async (_db, entities, stamp) => {
      const [only] = entities.length === 1 && entities[0]?.writes.length === 1 ? entities[0].writes : [];
      const added = only && (await quick.add(only, stamp));
      return added ? [added] : write(db, entities, stamp);
    }),
    async remove(entity, removal, stamp) {
      await quick.settled(entity.tenantId, entity.entityId);
      return on(remove)(entity, removal, stamp);
    },
    async settle({ tenantId, entityId }) {
      await quick.settled(tenantId, entityId);
      await on(awaitChanges)(entityId === undefined ? undefined : { tenantId, entityId });
    },
    setEmbeddings: on(setEmbeddings),
    readChanges: on(readChanges),
    fetch: on(fetch),
    page: on(page),
    newest: on(newest),
    listEntities: on(listEntities),
    listTenants: on(listTenants),
    ...(nativeLanguage && { search: (query, now) => on(nativeSearch)(nativeLanguage, query, now) }),
    scrub: on(scrub),
    diagnose: on(diagnose),
    close,
  };
}
