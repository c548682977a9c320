import { existsSync } from "node:fs";
import { internalsOf } from "../pipeline/create-store.js";
import { addHook, decorateStore } from "../pipeline/decorate.js";
import { OPERATIONS, STORE_METHODS } from "../pipeline/operations.js";
import type { BackendDescriptor, OpenOptions } from "../spi/descriptor.js";
import { isMemoryError, MemoryError, unsupported } from "../spi/errors.js";
import { warn } from "../spi/options.js";
import type { CaseMemoryStore, MemoryStore } from "../spi/store.js";
import { checkStorageOptions } from "../storage/storage-store.js";
import { notSealable } from "../tenancy/guard.js";
import { checkSpelling, SHARED_OPTIONS } from "../validate/options.js";
import { LADDER_OPTIONS, type Ladder, type LadderOptions, type Rung, tieWith } from "./ladder.js";

export function checkLadderOptions(options: LadderOptions): void {
  checkStorageOptions(options);
  checkSpelling(options, LADDER_OPTIONS);
}

/** One set of options serves the whole ladder, so a backend that lists its own is given no others. */
function optionsFor({ options: own }: BackendDescriptor, options: LadderOptions): OpenOptions {
  if (own) checkSpelling(options, own);
  const isMeant = (name: string): boolean =>
    own ? SHARED_OPTIONS.includes(name) || own.includes(name) : !LADDER_OPTIONS.includes(name);
  return Object.fromEntries(Object.entries(options).filter(([name]) => isMeant(name)));
}

async function openRung({ descriptor, url, error }: Rung, options: LadderOptions): Promise<MemoryStore> {
  if (error) throw error;
  let store: CaseMemoryStore;
  try {
    store = await descriptor.open(url as string, optionsFor(descriptor, options));
  } catch (cause) {
    if (isMemoryError(cause)) throw cause;
    const remedy =
      "Check its installation and address. In an ES bundle, a driver needs a banner that calls createRequire.";
    throw new MemoryError("BAD_CONFIG", `The ${descriptor.name} backend failed to open. ${remedy}`, {
      cause,
    });
  }
  try {
    const { hooks } = internalsOf(store).dispatcher;
    // A hook may redact or refuse, so one that would not run is no small matter.
    if (options.hooks?.some((hook) => !hooks.includes(hook)))
      throw unsupported(
        descriptor.name,
        "hooks",
        "Its open function must pass its options on to createStore.",
      );
    if (options.sealing && !store.capabilities.has("sealed")) throw notSealable(descriptor.name);
    return store;
  } catch (refusal) {
    await store.close();
    throw refusal;
  }
}

/** An erasure or a hold here would report success and not reach the store that was skipped. */
function withoutErasure(store: MemoryStore): MemoryStore {
  const refuse = (): Promise<never> =>
    Promise.reject(
      new MemoryError(
        "UNSUPPORTED",
        `This ${store.backend} store was reached by fallback, so it rejects erasures and holds. Restore the skipped backend, or pin this one by its URL.`,
      ),
    );
  const refused = STORE_METHODS.filter((method) => {
    const { kind, needs } = OPERATIONS[method];
    return kind === "erase" || needs === "holds";
  });
  return decorateStore(addHook(store, { around: refuse }, refused), {
    capabilities: new Set(
      [...store.capabilities].filter(
        (capability) => !/^erase-|^purge$|^holds$|^complete-erasure$/.test(capability),
      ),
    ),
    // A ledger asks this first, and so writes no intent that a replay could carry out.
    checkErasure: (erasure) => store.checkErasure(erasure).then(refuse),
  });
}

/** Installing a higher backend moves no data, and a file at its default address has no variable to give it away. */
async function warnOfFilesLeftBehind({ rungs, winner }: Ladder, options: LadderOptions): Promise<void> {
  for (const { descriptor, url } of rungs) {
    if (descriptor === winner?.descriptor || !url || url !== descriptor.defaultUrl) continue;
    if (!existsSync(url.slice(url.indexOf(":") + 1))) continue;
    const holds = await holdsMemories(descriptor, url).then(
      (isFilled) => isFilled && "holds memories",
      (error: Error) => `may hold memories (${error.message})`,
    );
    if (!holds) continue;
    warn(
      options,
      `The ${winner?.descriptor.name} backend won, but ${url} ${holds}, which are neither recalled nor erased. Move them with "casemem copy --url ${url} --to URL", then delete the file.`,
    );
  }
}

async function holdsMemories(descriptor: BackendDescriptor, url: string): Promise<boolean> {
  const store = await descriptor.open(url, {
    readOnly: true,
    principal: { tenantId: "ladder", crossTenantAdmin: true },
  });
  return store
    .listTenants()
    .then(({ length }) => length > 0)
    .finally(() => store.close());
}

/** Opens the ladder's winner or, with `fallback`, the highest backend that can be opened. */
export async function openLadder(ladder: Ladder, options: LadderOptions): Promise<MemoryStore> {
  const { rungs, broken, winner, pinned, error, warnings } = ladder;
  if (!winner) throw error;
  for (const warning of warnings) warn(options, warning);
  if (!pinned) await warnOfFilesLeftBehind(ladder, options);
  if (pinned || options.fallback !== true) return openRung(winner, options);

  const skipped = broken.map(({ packageName, error }) => ({ name: packageName ?? "a backend", error }));
  for (const rung of rungs) {
    const tie = tieWith(rung, rungs);
    if (tie) throw tie;
    let store: MemoryStore;
    try {
      store = await openRung(rung, options);
    } catch (error) {
      if (!isMemoryError(error, "BAD_CONFIG") && !isMemoryError(error, "UNAVAILABLE")) throw error;
      skipped.push({ name: rung.descriptor.name, error: error as MemoryError });
      continue;
    }
    if (skipped.length === 0) return store;
    const reasons = skipped.map(({ name, error }) => `Skipped ${name}: ${error.message}`).join(" ");
    warn(options, `Fell back to the ${store.backend} backend, which will reject erasures. ${reasons}`);
    return withoutErasure(store);
  }
  throw skipped[0]?.error;
}
