import { type CaseMemoryStore, type Erasure, erasureTargets, MemoryError } from "@casemem/core";
import type { JobOptions } from "../job.js";
import { heldFrom, refusalOf } from "./held.js";
import { now } from "./receipts.js";
import { targetedPages } from "./survey.js";

/** A dry run: the number of memories that the erasure would remove. It is refused where the erasure would be. */
export async function countErasure(
  store: CaseMemoryStore,
  erasure: Erasure,
  options: JobOptions & { clock?: () => Date } = {},
): Promise<number> {
  const checked = await store.checkErasure(erasure);
  if (!store.capabilities.has("scan")) {
    throw new MemoryError(
      "UNSUPPORTED",
      `The ${store.backend} backend cannot count memories, so it has no dry run.`,
    );
  }
  const time = now(options).getTime();
  const refusal = await refusalOf(store, checked, time);
  if (refusal) throw refusal;
  const held = checked.kind === "purge" ? await heldFrom(store, checked, time) : [];
  let done = 0;
  for (const target of erasureTargets(checked)) {
    for await (const page of targetedPages(store, checked, target, time)) {
      done += page.length;
      options.onProgress?.({ phase: "counting", done });
    }
  }
  return held.reduce((left, { memories }) => left - memories, done);
}
