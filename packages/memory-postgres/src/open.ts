import { Socket } from "node:net";
import { createStorageStore, MemoryError, type MemoryStore, withTimeout } from "@casemem/core";
import pg from "pg";
import { DataSource } from "typeorm";
import { Database } from "./database.js";
import { openError } from "./errors.js";
import { FORMAT_1 } from "./format.js";
import { prepareSchema } from "./migrate.js";
import { createPort } from "./port.js";
import type { PostgresOptions, Settings } from "./settings.js";
import { locationOf, withoutTlsParameters, withParameters } from "./url.js";

interface Source {
  dataSource: DataSource;
  location: string;
  connect(): Promise<unknown>;
  close(): Promise<void>;
}

export async function open(options: PostgresOptions, settings: Settings): Promise<MemoryStore> {
  if ((options.url === undefined) === (options.dataSource === undefined)) {
    throw new MemoryError("BAD_CONFIG", "Give the Postgres store either url or dataSource.");
  }
  const source = options.dataSource
    ? borrow(options.dataSource, settings)
    : own(options.url as string, settings);
  const db = new Database(source.dataSource, source.location, settings);
  try {
    await withTimeout(`Postgres at ${db.location}`, settings.timeoutMs, source.connect);
    await checkConnection(db);
    if ((await prepareSchema(db, settings, options)) === FORMAT_1.version) db.format = FORMAT_1;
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

function borrow(dataSource: DataSource, { schema }: Settings): Source {
  const { options } = dataSource;
  if (options?.type !== "postgres" || !dataSource.isInitialized) {
    throw new MemoryError(
      "BAD_CONFIG",
      'dataSource must be a TypeORM DataSource of type "postgres". Await its initialize() first.',
    );
  }
  const { url, host, port, database } = options.replication?.master ?? options;
  const server = `${host ?? ""}${port ? `:${port}` : ""}`;
  return {
    dataSource,
    // The parts need not make a valid URL: the host may be a socket's folder or a bare IPv6 address.
    location: url
      ? locationOf(url, schema)
      : withParameters(`postgres://${server}/${database ?? ""}`, schema),
    connect: async () => {},
    close: async () => {},
  };
}

function own(url: string, { schema, ssl, poolSize, timeoutMs }: Settings): Source {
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
    installExtensions: false,
    applicationName: "casemem",
    connectTimeoutMS: timeoutMs,
    poolSize,
    // The URL bypasses TypeORM's own parser, which misreads sockets and IPv6 addresses.
    extra: {
      connectionString: ssl === undefined ? url : withoutTlsParameters(url),
      ssl,
      stream,
      keepAlive: true,
    },
  });
  return {
    dataSource,
    location: locationOf(url, schema),
    connect: () => dataSource.initialize(),
    async close() {
      // The sockets are ended below, however the polite way turns out.
      if (dataSource.isInitialized)
        await withTimeout("Postgres", timeoutMs, () => dataSource.destroy()).catch(() => {});
      for (const socket of sockets) socket.destroy();
    },
  };
}
