import { type CaseMemoryStore, type Erasure, erasureTargets, isTargeted, MemoryError } from "@casemem/core";
import { heldPages, type JobOptions } from "../job.js";
import { now } from "./receipts.js";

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
  let done = 0;
  for (const target of erasureTargets(checked)) {
    const { tenantId, entityId, domain, caseId } = target;
    // An erasure by id also takes the memories drawn from that one, which a scan by id would miss.
    const memoryId =
      checked.kind === "eraseById" && store.capabilities.has("history") ? undefined : target.memoryId;
    for await (const page of heldPages(store, { tenantId, entityId, domain, caseId, memoryId })) {
      done += page.filter((memory) => isTargeted(target, memory, time)).length;
      options.onProgress?.({ phase: "counting", done });
    }
  }
  return done;
}
