import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { CaseMemoryStore } from "@casemem/core";
import type { openStore } from "@casemem/core/container";
import { type BackendName, PRINCIPAL, withDatabase } from "./rigs.js";

/** Runs `work` on an empty store of another built checkout of casemem, such as the last release. */
export async function withBaseline<T>(
  checkout: string,
  name: BackendName,
  work: (store: CaseMemoryStore) => Promise<T>,
): Promise<T> {
  const packages = resolve(checkout, "packages");
  const container: { openStore: typeof openStore } = await import(
    pathToFileURL(join(packages, "core/dist/container/index.js")).href
  );
  return withDatabase(name, async (url) => {
    await using store = await container.openStore({
      url,
      appDir: join(packages, "bench"),
      env: {},
      principal: PRINCIPAL,
    });
    return await work(store);
  });
}
