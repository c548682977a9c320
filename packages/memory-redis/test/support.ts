import { randomBytes } from "node:crypto";
import { optionalServer, startLocalRedis } from "@casemem/testkit/servers";
import { Cluster, Redis } from "ioredis";
import { onTestFinished } from "vitest";
import { redisStore } from "../src/index.js";
import { parseUrl } from "../src/settings.js";

export const ADMIN = { tenantId: "acme", crossTenantAdmin: true };
export const SCOPE = { tenantId: "acme", entityId: "ann", domain: "chat" };
export const QUERY = { tenantId: "acme", entityIds: ["ann"], domain: "chat" };

export const uniquePrefix = () => `t${randomBytes(6).toString("hex")}:`;

/** An ioredis client, as an application would make one. */
export async function connect(url, options = {}) {
  const { cluster, nodes, username, password, tls } = parseUrl(url);
  const redisOptions = { username, password, tls: tls ? {} : undefined };
  const client = cluster
    ? new Cluster(nodes, { lazyConnect: true, redisOptions, ...options })
    : new Redis(url, { lazyConnect: true, ...options });
  await client.connect();
  return client;
}

export async function hasLocalRedis() {
  const server = await optionalServer(startLocalRedis);
  await server?.stop();
  return Boolean(server);
}

/** A server of the test's own, and a client of it. */
export async function start(settings = {}, clientOptions = {}) {
  const server = await startLocalRedis({ settings });
  const client = await connect(server.url, clientOptions);
  // The client hears of the restarts that tests cause.
  client.on("error", () => {});
  onTestFinished(async () => {
    client.disconnect();
    await server.stop();
  });
  return { server, client, url: server.url };
}

/** A store that is closed when the test ends. */
export async function open(options) {
  const store = await redisStore({ principal: ADMIN, ...options });
  onTestFinished(() => store.close());
  return store;
}

export async function keysOf(client, prefix = "") {
  const nodes = client.isCluster ? client.nodes("master") : [client];
  return (await Promise.all(nodes.map((node) => node.keys(`${prefix}*`)))).flat().sort();
}

/** Every key under `prefix` with its content. */
export async function dump(client, prefix = "") {
  const entries = (await keysOf(client, prefix)).map(async (key) => {
    const content = await {
      hash: async () => Object.entries(await client.hgetall(key)).sort(),
      zset: () => client.zrange(key, 0, -1),
      set: () => client.smembers(key),
      string: async () => [await client.get(key)],
    }[await client.type(key)]();
    return `${decodeURIComponent(key)} ${content.flat().join(" ")}`;
  });
  return (await Promise.all(entries)).join("\n");
}

/** `inspector` reads and cleans up; `place` gives the store's `url` or `client`. */
export function contractFactory(inspector, place) {
  return async (options) => {
    const keyPrefix = uniquePrefix();
    const reopen = (given) => redisStore({ ...given, ...place, keyPrefix });
    return {
      store: await reopen(options),
      reopen,
      dump: () => dump(inspector, keyPrefix),
      cleanup: async () =>
        Promise.all((await keysOf(inspector, keyPrefix)).map((key) => inspector.unlink(key))),
    };
  };
}

export const texts = (memories) => memories.map(({ text }) => text);
