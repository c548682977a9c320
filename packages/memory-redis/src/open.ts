import { MemoryError, type MemoryStore, type StoragePort } from "@casemem/core";
import { openStorageStore, warn } from "@casemem/core/internal";
import type { Endpoint } from "./connection.js";
import { diagnose, evictionFinding } from "./diagnose.js";
import { callError, openError } from "./errors.js";
import { clientEndpoint, urlEndpoint } from "./ioredis.js";
import { Listing } from "./listing.js";
import { prepareStore } from "./migrate.js";
import { nodeRedisEndpoint } from "./node-redis.js";
import { fetch, newest, page, readChanges, readFacts } from "./reads.js";
import { addHold, listHeldTenants, readHolds, removeHold, takeTickets } from "./safeguards.js";
import { scrub } from "./scrub.js";
import { infoIfAllowed, Server } from "./server.js";
import type { IoredisClient, RedisOptions, Settings } from "./settings.js";
import { readStoreRecord, swapStoreValue } from "./store-record.js";
import { Walker } from "./walk.js";
import { remove, removeFact, removeTenant, setEmbeddings, write } from "./writes.js";

export async function open(options: RedisOptions, settings: Settings): Promise<MemoryStore> {
  const endpoint = toEndpoint(options, settings);
  checkTls(options, endpoint);
  const prefix = endpoint.keyPrefix + settings.keyPrefix;
  const location =
    prefix === "" ? endpoint.location : `${endpoint.location}?keyPrefix=${encodeURIComponent(prefix)}`;
  const server = new Server(endpoint, settings);
  try {
    await checkServers(server, location, options);
    await prepareStore(server, location, options.create !== false && !settings.readOnly);
    return await openStorageStore(createPort(server, location), options);
  } catch (error) {
    server.close();
    throw openError(error, location);
  }
}

function toEndpoint({ client }: RedisOptions, { url, timeoutMs }: Settings): Endpoint {
  if (url) return urlEndpoint(url, timeoutMs);
  if (typeof client === "object" && client !== null && "nodeRedis" in client)
    return nodeRedisEndpoint(client.nodeRedis);
  return clientEndpoint(client as IoredisClient, timeoutMs);
}

/** Other libraries and backends take these options, so a caller may believe that they apply here. */
function checkTls(options: RedisOptions & { ssl?: unknown; tls?: unknown }, endpoint: Endpoint): void {
  for (const name of ["ssl", "tls"] as const) {
    if (!options[name]) continue;
    const problem = `The Redis store does not apply the option ${name}`;
    const remedy = "Use a rediss:// URL, or pass a client of your own that has the TLS settings.";
    if (!endpoint.tls)
      throw new MemoryError("BAD_CONFIG", `${problem}, and would connect in plain text. ${remedy}`);
    warn(options, `${problem}. The connection is encrypted, with the settings of its URL or client.`);
  }
}

async function checkServers(server: Server, location: string, options: RedisOptions): Promise<void> {
  const states = await Promise.all((await server.primaries()).map((send) => infoIfAllowed(send)));
  const eviction = states.map((state) => state && evictionFinding(state)).find(Boolean);
  if (eviction) warn(options, `${eviction.problem} ${eviction.remedy}`);
  for (const state of states.filter((each) => each !== undefined)) {
    if (Number.parseInt(state.redis_version ?? "", 10) < 7) {
      throw new MemoryError(
        "BAD_CONFIG",
        `The server at ${location} is Redis ${state.redis_version}. Use Redis 7 or later, or Valkey.`,
      );
    }
    if (state.cluster_enabled === "1" && !server.cluster) {
      throw new MemoryError(
        "BAD_CONFIG",
        `The server at ${location} is part of a cluster. Use a redis+cluster:// URL or an ioredis Cluster.`,
      );
    }
  }
}

function createPort(server: Server, location: string): StoragePort {
  const listing = new Listing(server);
  const walker = new Walker(server, listing);
  const on =
    <Args extends unknown[], Result>(method: (server: Server, ...args: Args) => Promise<Result>) =>
    (...args: Args): Promise<Result> =>
      method(server, ...args).catch((error) => Promise.reject(callError(error)));
  return {
    name: "redis",
    location,
    durable: true,
    comparesStamps: true,
    restricts: true,
    write: on(write),
    remove: on(remove),
    removeFact: on(removeFact),
    removeTenant: on(removeTenant),
    settle: ({ tenantId, entityId }) =>
      server.settled(entityId === undefined ? undefined : server.keys.entity({ tenantId, entityId })[0]),
    setEmbeddings: on(setEmbeddings),
    addHold: on(addHold),
    removeHold: on(removeHold),
    readHolds: on(readHolds),
    listHeldTenants: on(listHeldTenants),
    takeTickets: on(takeTickets),
    readStoreRecord: on(readStoreRecord),
    swapStoreValue: on(swapStoreValue),
    readChanges: on(readChanges),
    readFacts: on(readFacts),
    fetch: on(fetch),
    page: on(page),
    newest: on(newest),
    walk: (request) => on(() => walker.walk(request))(),
    countRows: (pool, most) => on(() => walker.count(pool, most))(),
    listVersions: (tenantId, request) => on(() => walker.versions(tenantId, request))(),
    listEntities: (tenantId, request) => on(() => listing.entities(tenantId, request))(),
    listTenants: on(() => listing.tenants()),
    scrub: on(scrub),
    diagnose: on(diagnose),
    close: async () => server.close(),
  };
}
