import type { Embedder } from "@casemem/core";
import { embedderOptions } from "../embedder.js";
import { type GlobalFlags, UsageError } from "../flags.js";
import { following } from "../settings.js";
import { nameOf, withStore } from "../stores.js";
import { memoriesCounted, printResult, showProgress, warn } from "../terminal.js";

function withProgress(embedder: Embedder): Embedder {
  let done = 0;
  return {
    ...embedder,
    async embed(texts, options) {
      const vectors = await embedder.embed(texts, options);
      done += texts.length;
      showProgress({ phase: "embedding", done });
      return vectors;
    },
  };
}

export async function reembed(flags: GlobalFlags & { tenant: string; entity?: string }): Promise<void> {
  const { tenant: tenantId, entity: entityId } = flags;
  const { embedder } = await embedderOptions(flags);
  if (!embedder) throw new UsageError("reembed needs an embedder. Give --embedder, or set CASEMEM_EMBEDDER.");
  const options = { principal: { tenantId }, embedder: withProgress(embedder) };
  await withStore(flags, "erase", options, async (store) => {
    const embedded = await (await following(store)).reembed({ tenantId, entityId });
    printResult(flags, { embedded, embedder: embedder.id }, [
      `Embedded ${memoriesCounted(embedded)} in ${nameOf(store)} with ${embedder.id}.`,
    ]);
    if (embedded === 0 && (await store.scan({ tenantId, entityId, limit: 1 })).memories.length === 0)
      warn("There are no memories to embed. Check the tenant and the entity.");
  });
}
