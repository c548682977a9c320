import { inSlices } from "../spi/give-way.js";
import type { MemoryInput } from "../spi/memory.js";
import type { CaseMemoryStore } from "../spi/store.js";
import { checkingInputs } from "../validate/input.js";
import { paths } from "./create-store.js";

/**
 * As `storeAll`, which checks a whole batch before it returns. This lets other work run during the check, so the
 * caller must leave the inputs alone, and the call takes its place in line only afterwards.
 */
export async function storeAllInSlices(
  store: CaseMemoryStore,
  inputs: readonly MemoryInput[],
): Promise<string[]> {
  const path = paths.get(store.storeAll);
  if (!path) return store.storeAll(inputs);
  const [outcome] = await Promise.allSettled([inSlices(checkingInputs(inputs, path.dispatcher.now()))]);
  // The dispatcher tells the hooks of a refusal.
  const check = (): unknown => {
    if (outcome.status === "rejected") throw outcome.reason;
    return outcome.value;
  };
  return path.dispatcher.dispatch(path, { inputs }, check) as Promise<string[]>;
}
