import { isDeepStrictEqual } from "node:util";
import { MemoryError } from "@casemem/core";
import type { AgentInputItem } from "@openai/agents-core";
import { asStored, type StoredItem } from "../transcript.js";

/** Replaces the end of a transcript. An append expects no items. */
export interface Transaction {
  operationId: string;
  expected: AgentInputItem[];
  wanted: AgentInputItem[];
}

const holds = (stored: StoredItem<AgentInputItem>[], items: AgentInputItem[]): boolean =>
  isDeepStrictEqual(
    stored.map(({ item }) => item),
    items.map(asStored),
  );

/** What is left to write and then to erase, so that a repeated transaction only finishes the first attempt. */
export function remainderOf(
  { operationId, expected, wanted }: Transaction,
  transcript: StoredItem<AgentInputItem>[],
): { missing: AgentInputItem[]; outdated: StoredItem<AgentInputItem>[] } {
  // Items that would be written as they stand are left alone, and mostly that leaves nothing to erase.
  let kept = 0;
  while (kept < expected.length && isDeepStrictEqual(expected[kept], wanted[kept])) kept++;
  const written = transcript.filter((each) => each.operationId === operationId);
  const earlier = written[0] ? transcript.slice(0, transcript.indexOf(written[0])) : transcript;
  const suffix = earlier.slice(Math.max(0, earlier.length - expected.length));
  const isAsExpected = holds(suffix, expected);
  if (written[0] ? !holds(written, wanted.slice(kept)) : !isAsExpected) {
    throw new MemoryError("CONFLICT", "The transcript is not as this run left it. Start a new run.");
  }
  return {
    missing: written[0] ? [] : wanted.slice(kept),
    outdated: isAsExpected ? suffix.slice(kept) : [],
  };
}
