import { type BackendDescriptor, checkStorageOptions, defineBackend, type MemoryStore } from "@casemem/core";
import { type RedisOptions, readSettings } from "./settings.js";

export { fromNodeRedis, type NodeRedisClient, type WrappedClient } from "./node-redis.js";
export type { IoredisClient, RedisOptions } from "./settings.js";

/** `ssl` is listed so that it reaches the store, which must not connect in plain text despite it. */
const OPTIONS = ["client", "keyPrefix", "minReplicas", "ssl"];

/** Connects to one Redis or Valkey server, or to a cluster, by `url` or through `client`. */
export async function redisStore(options: RedisOptions): Promise<MemoryStore> {
  checkStorageOptions(options, [...OPTIONS, "url", "tls"]);
  const settings = readSettings(options);
  const { open } = await import("./open.js");
  return open(options, settings);
}

const backend: BackendDescriptor = defineBackend({
  name: "redis",
  priority: 50,
  schemes: ["redis", "rediss", "redis+cluster", "rediss+cluster"],
  options: OPTIONS,
  open: (url, options) => redisStore({ ...options, url }),
});

export default backend;
