import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { agentMemory } from "@casemem/agents";
import type { CaseMemoryStore } from "@casemem/core";
import type { openStore } from "@casemem/core/container";
import { type BackendName, type open, PRINCIPAL, withDatabase } from "./rigs.js";

/** What the benchmark uses of one version of casemem. */
export interface Version {
  open: typeof open;
  agentMemory: typeof agentMemory;
}

/** Loads another built checkout of casemem, such as the last release. */
export async function versionAt(checkout: string): Promise<Version> {
  const packages = resolve(checkout, "packages");
  const load = (path: string) => import(pathToFileURL(join(packages, path)).href);
  const container: { openStore: typeof openStore } = await load("core/dist/container/index.js");
  const appDir = join(packages, "bench");
  return {
    open: (url, options) => container.openStore({ url, appDir, env: {}, principal: PRINCIPAL, ...options }),
    agentMemory: (await load("agents/dist/index.js")).agentMemory,
  };
}

/** Runs `work` on an empty store of that checkout. */
export async function withBaseline<T>(
  checkout: string,
  name: BackendName,
  work: (store: CaseMemoryStore) => Promise<T>,
): Promise<T> {
  const baseline = await versionAt(checkout);
  return withDatabase(name, async (url) => {
    await using store = await baseline.open(url);
    return await work(store);
  });
}
