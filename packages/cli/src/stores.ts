import {
  type BackendDescriptor,
  type CaseMemoryStore,
  MemoryError,
  type MemoryStore,
  type Principal,
  type StorageOptions,
} from "@casemem/core";
import { describeLadder, openStore } from "@casemem/core/container";
import { hasLostKeys, storeRecordOf } from "@casemem/core/internal";
import graphiti from "@casemem/memory-graphiti";
import hindsight from "@casemem/memory-hindsight";
import honcho from "@casemem/memory-honcho";
import inmem from "@casemem/memory-inmem";
import json from "@casemem/memory-json";
import mem0 from "@casemem/memory-mem0";
import postgres from "@casemem/memory-postgres";
import redis from "@casemem/memory-redis";
import remote from "@casemem/memory-remote";
import sqlite from "@casemem/memory-sqlite";
import type { GlobalFlags } from "./flags.js";
import { commandAccess } from "./log.js";
import { configuredSealing } from "./sealing.js";
import { actorOf, configuredIndexCache } from "./settings.js";
import { warn } from "./terminal.js";

export const CARRIED: readonly BackendDescriptor[] = [
  inmem,
  json,
  sqlite,
  postgres,
  redis,
  remote,
  mem0,
  honcho,
  hindsight,
  graphiti,
];

/** For commands that span tenants. Whoever holds the store's address and password may do all of it anyway. */
export const ADMIN: Principal = { tenantId: "casemem-cli", crossTenantAdmin: true };

export interface Choice {
  /** What to give `openStore`. */
  source: { url?: string; backends?: readonly BackendDescriptor[] };
  ladder: Awaited<ReturnType<typeof describeLadder>>;
  reason: string;
}

/** `--url`, else `CASEMEM_URL`, else the ladder of the application in the working folder, else SQLite. */
export async function chooseStore(url: string | undefined): Promise<Choice> {
  const choose = async (source: Choice["source"], reason?: string): Promise<Choice> => {
    const ladder = await describeLadder(source);
    return { source, ladder, reason: ladder.error ? ladder.reason : (reason ?? ladder.reason) };
  };
  const application = () => choose({ url });
  if (url !== undefined || process.env.CASEMEM_URL !== undefined) {
    const carried = await choose(
      { url, backends: CARRIED },
      `pinned by ${url === undefined ? "CASEMEM_URL" : "--url"}`,
    );
    // A scheme that the command does not know may belong to a backend that the application has installed.
    const installed = carried.ladder.winner === undefined ? await application() : undefined;
    return installed?.ladder.winner === undefined ? carried : installed;
  }
  const installed = await application();
  if (installed.ladder.error?.code !== "NO_BACKEND") return installed;
  return choose(
    { backends: [sqlite] },
    "the default, as no address is given and no application here has a backend",
  );
}

/** `write` creates a missing store; `read` and `erase` refuse one, since "nothing found" would be a lie. */
export type Access = "read" | "erase" | "write";

export async function openFor(
  flags: GlobalFlags,
  access: Access,
  options: StorageOptions,
): Promise<MemoryStore> {
  const { source, ladder } = await chooseStore(flags.url);
  if (ladder.error) throw ladder.error;
  if (ladder.winner === inmem.name) {
    const problem =
      "The inmem backend lives inside one process, so this command sees none of an application's memories and keeps none.";
    if (access !== "write") throw new MemoryError("BAD_CONFIG", `${problem} Give --url or set CASEMEM_URL.`);
    warn(problem);
  }
  const mode = { read: { readOnly: true, create: false }, erase: { create: false }, write: {} }[access];
  const store = await openStore({
    ...source,
    ...mode,
    timeoutMs: flags.timeout,
    indexCache: configuredIndexCache(),
    onAccess: await commandAccess(actorOf({})),
    sealing: "sealing" in options ? undefined : await configuredSealing(),
    ...options,
    onWarning: warn,
  });
  // A service or a server that is not durable still outlives this process.
  if (ladder.winner !== inmem.name && storeRecordOf(store) && !store.capabilities.has("durable"))
    warn(`${nameOf(store)} lives inside this process, and keeps none of its memories afterwards.`);
  if (store.capabilities.has("sealed") && hasLostKeys(await storeRecordOf(store)?.read()))
    warn(
      'The last recovery found that some keys are lost. No command can see the memories under them. To look again, run "casemem seal recover".',
    );
  // With `explain`, the ranking is core's, which alone uses an embedder.
  if (options.embedder && !store.capabilities.has("explain"))
    warn(`${nameOf(store)} searches by itself, so the embedder is not used.`);
  return store;
}

export async function withStore<T>(
  flags: GlobalFlags,
  access: Access,
  options: StorageOptions,
  work: (store: MemoryStore) => Promise<T>,
): Promise<T> {
  const store = await openFor(flags, access, options);
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}

/** The store refuses too, but its message names a library option. */
export function refuseResidue(store: CaseMemoryStore, flags: { acceptResidue?: boolean }): void {
  if (store.capabilities.has("complete-erasure") || flags.acceptResidue) return;
  throw new MemoryError(
    "UNSUPPORTED",
    `${nameOf(store)} keeps a readable copy of what it erases. Add --accept-residue to erase all the same.`,
  );
}

export function nameOf({ backend, location }: { backend: string; location: string }): string {
  return location.startsWith(backend) ? location : `${backend} at ${location}`;
}
