import { isIP } from "node:net";
import { MemoryError } from "@casemem/core";
import { type ClusterOptions, Redis, type RedisOptions } from "ioredis";
import type { Connection, Endpoint, Session } from "./connection.js";
import { formatAddress, formatLocation } from "./location.js";
import type { IoredisClient, ParsedUrl } from "./settings.js";

/** By default ioredis queues commands while offline and resends them, either of which can undo an erasure. */
const ONE_SOCKET = {
  lazyConnect: true,
  enableOfflineQueue: false,
  autoResendUnfulfilledCommands: false,
  retryStrategy: null,
  sentinelRetryStrategy: () => null,
  reconnectOnError: null,
  enableReadyCheck: false,
  enableAutoPipelining: false,
  commandTimeout: undefined,
  socketTimeout: undefined,
  disconnectTimeout: 0,
  stringNumbers: false,
  keyPrefix: "",
  protocol: 2,
  replyMapping: "legacy",
} satisfies RedisOptions;

export function urlEndpoint(url: ParsedUrl, timeoutMs: number): Endpoint {
  const { cluster, tls, nodes, username, password, db } = url;
  // Cluster nodes announce bare addresses, while their certificates name the host in the URL.
  const servername = (host: string) => [host, nodes[0].host].find((name) => isIP(name) === 0);
  return {
    location: formatLocation(formatAddress(nodes[0]), url),
    keyPrefix: "",
    cluster,
    tls,
    seeds: nodes,
    connect: ({ host, port }) =>
      connect(
        { host, port, username, password, db, ...(tls && { tls: { servername: servername(host) } }) },
        timeoutMs,
      ),
  };
}

/** Connects with the client's settings, and leaves its own sockets, queue and retries to the application. */
export function clientEndpoint(client: IoredisClient, timeoutMs: number): Endpoint {
  if (typeof client?.duplicate !== "function" || typeof client.isCluster !== "boolean") {
    throw new MemoryError(
      "BAD_CONFIG",
      "client must be an ioredis client. Wrap a node-redis client in fromNodeRedis().",
    );
  }
  if (client.isCluster) return clusterEndpoint(client, timeoutMs);
  const redis = client as Redis;
  const options = { ...redis.options, db: redis.condition?.select ?? redis.options.db };
  const { host = "localhost", port = 6379, db, path, name, sentinels } = options;
  const where = sentinels ? name : (path ?? formatAddress({ host, port }));
  return {
    location: formatLocation(`${where}`, { tls: options.tls, db }),
    keyPrefix: options.keyPrefix ?? "",
    cluster: false,
    tls: Boolean(options.tls),
    seeds: [{ host, port }],
    connect: () => connect(options, timeoutMs),
  };
}

function clusterEndpoint(client: IoredisClient, timeoutMs: number): Endpoint {
  const { keyPrefix, redisOptions, natMap } = client.options as ClusterOptions;
  const { startupNodes } = client as unknown as { startupNodes: (string | number | RedisOptions)[] };
  // A lazy client parses each form that a startup node may take, and connects to nothing.
  const nodes = startupNodes.map((node) => new Redis(node as string, { lazyConnect: true }).options);
  const [first, ...others] = nodes.map(({ host = "127.0.0.1", port = 6379 }) => ({ host, port }));
  if (!first)
    throw new MemoryError("BAD_CONFIG", "The ioredis Cluster has no startup nodes. Give it at least one.");
  const login = { username: nodes[0]?.username ?? undefined, password: nodes[0]?.password ?? undefined };
  return {
    location: formatLocation(formatAddress(first), { tls: redisOptions?.tls, cluster: true }),
    keyPrefix: keyPrefix ?? redisOptions?.keyPrefix ?? "",
    cluster: true,
    tls: Boolean(redisOptions?.tls),
    seeds: [first, ...others],
    connect(address) {
      const key = `${address.host}:${address.port}`;
      const mapped = typeof natMap === "function" ? natMap(key) : natMap?.[key];
      return connect({ ...login, ...redisOptions, ...(mapped ?? address) }, timeoutMs);
    },
  };
}

function connect(options: RedisOptions, timeoutMs: number): Connection {
  let current: { session: Promise<Session>; drop(): void } | undefined;

  function start(): NonNullable<typeof current> {
    const redis = new Redis({ keepAlive: 30_000, ...options, ...ONE_SOCKET, connectTimeout: timeoutMs });
    const drop = () => {
      // Every call that timed out on this socket comes here.
      if (current?.drop !== drop) return;
      current = undefined;
      if (redis.status !== "end") redis.disconnect();
    };
    // Commands reject with "Connection is closed"; only this event says why.
    let failure: unknown;
    redis.on("error", (error) => {
      failure ??= error;
    });
    redis.once("close", drop);
    const session: Session = {
      send([name, ...args]) {
        // The commands of one pass of the event loop leave in one system call.
        const { stream } = redis;
        if (stream.writableCorked === 0) {
          stream.cork();
          process.nextTick(() => stream.uncork());
        }
        return redis.call(name as string, args);
      },
      drop,
    };
    const handshake = setTimeout(drop, timeoutMs);
    const ready = redis.connect().then(
      // ioredis carries on in database 0 after a failed SELECT.
      () => (failure ? Promise.reject(failure) : session),
      (error) => Promise.reject(failure ?? error),
    );
    ready.catch(drop).finally(() => clearTimeout(handshake));
    return { session: ready, drop };
  }

  return {
    session() {
      current ??= start();
      return current.session;
    },
    close: () => current?.drop(),
  };
}
