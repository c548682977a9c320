import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { CaseMemoryStore, OpenOptions, Principal } from "@casemem/core";
import {
  startLocalPostgres,
  startLocalRedis,
  startLocalRedisCluster,
  type TestServer,
} from "@casemem/testkit/servers";

export const ADMIN: Principal = { tenantId: "ops", crossTenantAdmin: true };
export const DURABLE_REDIS: Record<string, string> = { appendonly: "yes", appendfsync: "always" };

export const BACKENDS = ["json", "sqlite", "postgres", "redis", "redis cluster"] as const;
export type Backend = (typeof BACKENDS)[number];

/** An empty server or folder for a store, which `stop` removes. */
export async function startBackend(backend: Backend): Promise<TestServer> {
  if (backend === "postgres") return startLocalPostgres();
  if (backend === "redis") return startLocalRedis();
  if (backend === "redis cluster") return startLocalRedisCluster();
  const folder = mkdtempSync(join(tmpdir(), `casemem-${backend}-`));
  return {
    url: `${backend}:${join(folder, "store")}`,
    stop: async () => rmSync(folder, { recursive: true }),
  };
}

/** Loads only the backend that the URL names, so that child processes start quickly. */
export async function openAt(
  url: string,
  options: OpenOptions = { principal: ADMIN },
): Promise<CaseMemoryStore> {
  const loaders = {
    json: () => import("@casemem/memory-json"),
    sqlite: () => import("@casemem/memory-sqlite"),
    postgres: () => import("@casemem/memory-postgres"),
    redis: () => import("@casemem/memory-redis"),
  };
  const [name] = new URL(url).protocol.slice(0, -1).split("+");
  const backend = await loaders[name as keyof typeof loaders]();
  return backend.default.open(url, options);
}

export async function using<Resource extends { stop(): Promise<void> }, T>(
  starting: Promise<Resource>,
  work: (resource: Resource) => Promise<T>,
): Promise<T> {
  const resource = await starting;
  try {
    return await work(resource);
  } finally {
    await resource.stop();
  }
}

export async function withStore<T>(
  url: string,
  options: OpenOptions,
  work: (store: CaseMemoryStore) => Promise<T>,
): Promise<T> {
  const store = await openAt(url, options);
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}
