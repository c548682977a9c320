import { ContainerModule, type ServiceIdentifier } from "inversify";
import { decorateStore, interceptErasures } from "../pipeline/decorate.js";
import type { OpenOptions } from "../spi/descriptor.js";
import type { Erasure } from "../spi/erasure.js";
import { isMemoryError, MemoryError } from "../spi/errors.js";
import type { CaseMemoryStore } from "../spi/store.js";
import { checkStorageOptions } from "../storage/storage-store.js";
import { buildLadder, type LadderOptions, type Rung, tieWith } from "./ladder.js";

async function openRung({ descriptor, url, error }: Rung, options: OpenOptions): Promise<CaseMemoryStore> {
  if (error) throw error;
  try {
    return await descriptor.open(url as string, options);
  } catch (cause) {
    if (isMemoryError(cause)) throw cause;
    throw new MemoryError(
      "BAD_CONFIG",
      `The ${descriptor.name} backend failed to open. Check its installation and address.`,
      { cause },
    );
  }
}

/** An erasure here would report success while the data stays in the store that was skipped. */
function withoutErasure(store: CaseMemoryStore): CaseMemoryStore {
  const refusing = decorateStore(store, {
    capabilities: new Set(
      [...store.capabilities].filter((capability) => !/^erase-|^purge$|^complete-erasure$/.test(capability)),
    ),
    async checkErasure(erasure: Erasure): Promise<never> {
      await store.checkErasure(erasure);
      throw new MemoryError(
        "UNSUPPORTED",
        `This ${store.backend} store was reached by fallback, so it rejects erasures. Restore the skipped backend, or pin this one by its URL.`,
      );
    },
  });
  return interceptErasures(refusing, (erasure) => refusing.checkErasure(erasure) as Promise<never>);
}

/** Opens the pinned backend, or else the one of highest priority among the application's dependencies. */
export async function openStore(options: LadderOptions = {}): Promise<CaseMemoryStore> {
  checkStorageOptions(options, ["url", "backends", "appDir", "env", "fallback", "onWarning"]);
  const {
    url: _url,
    backends: _backends,
    appDir: _appDir,
    env: _env,
    fallback,
    onWarning,
    ...storeOptions
  } = options;
  const warn = onWarning ?? ((message) => process.emitWarning(message, "CasememWarning"));
  const { rungs, broken, winner, pinned, error, warnings } = await buildLadder(options);
  if (!winner) throw error;
  for (const warning of warnings) warn(warning);
  if (pinned || fallback !== true) return openRung(winner, storeOptions);

  const skipped = broken.map(({ packageName, error }) => ({ name: packageName ?? "a backend", error }));
  for (const rung of rungs) {
    const tie = tieWith(rung, rungs);
    if (tie) throw tie;
    let store: CaseMemoryStore;
    try {
      store = await openRung(rung, storeOptions);
    } catch (error) {
      if (!isMemoryError(error, "BAD_CONFIG") && !isMemoryError(error, "UNAVAILABLE")) throw error;
      skipped.push({ name: rung.descriptor.name, error: error as MemoryError });
      continue;
    }
    if (skipped.length === 0) return store;
    const reasons = skipped.map(({ name, error }) => `Skipped ${name}: ${error.message}`).join(" ");
    warn(`Fell back to the ${store.backend} backend, which will reject erasures. ${reasons}`);
    return withoutErasure(store);
  }
  throw skipped[0]?.error;
}

export const CASE_MEMORY_STORE: ServiceIdentifier<CaseMemoryStore> = Symbol.for("casemem.CaseMemoryStore");

/** Binds `CASE_MEMORY_STORE` to one store, opened on first use and closed when it is unbound. */
export function memoryModule(options: LadderOptions = {}): ContainerModule {
  return new ContainerModule(({ bind }) => {
    bind(CASE_MEMORY_STORE)
      .toDynamicValue(() => openStore(options))
      .inSingletonScope()
      .onDeactivation((store) => store.close());
  });
}
