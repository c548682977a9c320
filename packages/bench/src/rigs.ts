import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type {
  CaseMemoryStore,
  Memory,
  MemoryInput,
  MemoryQuery,
  MemoryStore,
  Principal,
  StorageOptions,
} from "@casemem/core";
import { openStore } from "@casemem/core/container";
import { startLocalPostgres, startLocalRedis, type TestServer } from "@casemem/testkit/servers";
import { DOMAIN, TENANT } from "./corpus.js";
import { miniSearchPeer } from "./peers/minisearch.js";
import { type Peer, TOP } from "./peers/peer.js";
import { postgresPeer } from "./peers/postgres.js";
import { redisPeer } from "./peers/redis.js";
import { sqlitePeer } from "./peers/sqlite.js";

export const BACKENDS = ["inmem", "json", "sqlite", "postgres", "redis"] as const;
export type BackendName = (typeof BACKENDS)[number];

/** An empty database with our store and its peer in it. */
export interface Rig {
  name: BackendName;
  url: string;
  folder: string;
  store: MemoryStore;
  peer: Peer;
}

export const PRINCIPAL: Principal = { tenantId: TENANT, crossTenantAdmin: true };

/** For what measures the index in the process, at sizes that the default would leave to the engine. */
export const IN_PROCESS: StorageOptions = { indexCache: { maxBytes: 1024 ** 3 } };

export function open(url: string, options: StorageOptions & { apiKey?: string } = {}): Promise<MemoryStore> {
  return openStore({
    url,
    appDir: join(import.meta.dirname, ".."),
    env: {},
    principal: PRINCIPAL,
    ...options,
  });
}

/** Runs `work` on the address of an empty database, and a folder for its files. */
export async function withDatabase<T>(
  name: BackendName,
  work: (url: string, folder: string) => Promise<T>,
): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "casemem-bench-"));
  let server: TestServer | undefined;
  try {
    if (name === "postgres" || name === "redis")
      server = await (name === "redis" ? startLocalRedis() : startLocalPostgres());
    return await work(
      server?.url ?? (name === "inmem" ? "inmem:" : `${name}:${join(folder, "store")}`),
      folder,
    );
  } finally {
    await server?.stop();
    rmSync(folder, { recursive: true });
  }
}

export function peerOf(name: BackendName, url: string, folder: string): Peer | Promise<Peer> {
  if (name === "postgres") return postgresPeer(url);
  if (name === "redis") return redisPeer(url);
  return name === "sqlite" ? sqlitePeer(join(folder, "peer.db")) : miniSearchPeer();
}

/** Runs `work` on a new rig of each backend in turn. */
export async function onEach<T>(
  backends: readonly BackendName[],
  work: (rig: Rig) => Promise<T>,
  options: StorageOptions = IN_PROCESS,
): Promise<T[]> {
  const results: T[] = [];
  for (const name of backends) {
    await withDatabase(name, async (url, folder) => {
      const peer = await peerOf(name, url, folder);
      try {
        await using store = await open(url, options);
        results.push(await work({ name, url, folder, store, peer }));
      } finally {
        await peer.close();
      }
    });
  }
  return results;
}

export async function fill(store: CaseMemoryStore, memories: MemoryInput[]): Promise<void> {
  for (let from = 0; from < memories.length; from += 5_000)
    await store.storeAll(memories.slice(from, from + 5_000));
}

export function ask(
  store: CaseMemoryStore,
  entityId: string,
  question?: string,
  match?: MemoryQuery["match"],
): Promise<Memory[]> {
  return store.query({
    tenantId: TENANT,
    entityIds: [entityId],
    domain: DOMAIN,
    question,
    match,
    limit: TOP,
  });
}
