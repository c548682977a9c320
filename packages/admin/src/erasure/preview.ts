import type { CaseMemoryStore, Erasure, Memory } from "@casemem/core";
import { readMemory } from "../mentions/rewrite.js";
import { targetedPages } from "./survey.js";

export interface ErasurePreview {
  count: number;
  /** The newest that would go, up to 50. */
  memories: Memory[];
  /** What those were drawn from, where that would stay. */
  sources: Memory[];
}

const MOST_SHOWN = 50;

/** What erasing one memory or fact would remove. It does not ask whether a hold would refuse that. */
export async function previewErasure(
  store: CaseMemoryStore,
  erasure: Extract<Erasure, { kind: "eraseById" | "eraseFact" }>,
): Promise<ErasurePreview> {
  const going = new Set<string>();
  let memories: Memory[] = [];
  for await (const page of targetedPages(store, erasure, erasure, Date.now())) {
    for (const { memoryId } of page) going.add(memoryId);
    memories = [...memories, ...page].sort((a, b) => +b.createdAt - +a.createdAt).slice(0, MOST_SHOWN);
  }
  const sources = new Map<string, Memory | undefined>();
  for (const { sourceId, ...memory } of memories) {
    if (sourceId === undefined || going.has(sourceId) || sources.has(sourceId)) continue;
    const source = await readMemory(store, { ...memory, memoryId: sourceId });
    sources.set(sourceId, source && { ...source, embedding: undefined });
  }
  return {
    count: going.size,
    memories,
    sources: [...sources.values()].filter((source) => source !== undefined),
  };
}
