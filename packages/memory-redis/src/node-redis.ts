import { MemoryError } from "@casemem/core";
import type { Connection, Endpoint, Session } from "./connection.js";
import { formatAddress, formatLocation } from "./location.js";

/** The part of a client from node-redis's `createClient` that the store uses. */
export interface NodeRedisClient {
  readonly isReady: boolean;
  readonly options?: { url?: string; socket?: object; database?: number };
  sendCommand(
    command: string[],
    // Version 4 knows only `asap`, and must share a member. Its `signal` throws if the command has been sent.
    options?: { abortSignal?: AbortSignal; typeMapping?: object; asap?: boolean },
  ): Promise<unknown>;
  on(event: "reconnecting" | "end", listener: () => void): unknown;
  off(event: "reconnecting" | "end", listener: () => void): unknown;
}

/** What `fromNodeRedis` returns. */
export interface WrappedClient {
  readonly nodeRedis: NodeRedisClient;
}

/** Lets `redisStore` use a connected node-redis client of one server. */
export function fromNodeRedis(client: NodeRedisClient): WrappedClient {
  return { nodeRedis: client };
}

export function nodeRedisEndpoint(client: NodeRedisClient): Endpoint {
  if (
    typeof client?.sendCommand !== "function" ||
    typeof client.isReady !== "boolean" ||
    "masters" in client ||
    "getSentinelNode" in client
  ) {
    throw new MemoryError(
      "BAD_CONFIG",
      "fromNodeRedis takes a client from createClient(), and no pool. For a cluster, use a redis+cluster:// URL.",
    );
  }
  // node-redis copies the parts of its `url` into these options.
  const {
    host = "localhost",
    port = 6379,
    path,
    tls,
  } = (client.options?.socket ?? {}) as {
    host?: string;
    port?: number;
    path?: string;
    tls?: boolean;
  };
  return {
    location: formatLocation(path ?? formatAddress({ host, port }), { tls, db: client.options?.database }),
    keyPrefix: (client.options as { keyPrefix?: string } | undefined)?.keyPrefix ?? "",
    cluster: false,
    tls: Boolean(tls),
    seeds: [{ host, port }],
    connect: () => connect(client),
  };
}

function connect(client: NodeRedisClient): Connection {
  let current: Session | undefined;
  const drop = () => current?.drop();
  client.on("reconnecting", drop);
  client.on("end", drop);

  function start(): Session {
    // Aborting takes commands out of the client's queue, where they would wait for its next socket.
    const unsent = new Set<AbortController>();
    const session: Session = {
      async send(command) {
        if (current !== session || !client.isReady) {
          throw new MemoryError(
            "UNAVAILABLE",
            "The node-redis client is not connected. Await its connect(), or try again.",
          );
        }
        const controller = new AbortController();
        unsent.add(controller);
        try {
          return await client.sendCommand(command, { abortSignal: controller.signal, typeMapping: {} });
        } finally {
          unsent.delete(controller);
        }
      },
      drop() {
        if (current === session) current = undefined;
        for (const controller of unsent) controller.abort();
      },
    };
    return session;
  }

  return {
    async session() {
      current ??= start();
      return current;
    },
    close() {
      client.off("reconnecting", drop);
      client.off("end", drop);
    },
  };
}
