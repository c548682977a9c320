import { LIMITS, type Memory, type SearchRequest } from "@casemem/core";
import type { Caller } from "../access/caller.js";

/** Only the first page has the request's limit. A filter may be long, so its test of each memory is a step. */
export async function* searchAll({ store, share }: Caller, request: SearchRequest): AsyncGenerator<Memory> {
  let next: Pick<SearchRequest, "limit" | "cursor"> = {
    limit: Math.min(request.limit ?? Infinity, LIMITS.limit),
  };
  do {
    const { memories, cursor } = await store.search({ ...request, ...next });
    for (const memory of memories) {
      await share.turn();
      yield memory;
    }
    next = { limit: LIMITS.limit, cursor };
  } while (next.cursor !== undefined);
}
