import type { CaseMemoryStore, Memory } from "@casemem/core";
import type { SaveReceipt } from "../adapter.js";
import { Fence, type Place } from "../fence.js";
import { roleOf } from "../recall/memories.js";
import { findById, unrestricted } from "../stores.js";
import { ERASED, type TurnWriter, turnWriter } from "../turn-writer.js";
import { Extraction, type Extractor } from "./extraction.js";

/** A turn that waits for its facts to be drawn. It holds no text. */
export interface StoredTurn {
  place: Place;
  /** Those of its messages, in order. */
  memoryIds: readonly string[];
  acrossThreads?: boolean;
  /** Names of attributes. The turn changes no fact that differs from its messages in one of them. */
  keptApartBy?: readonly string[];
}

/**
 * Draws the facts of a turn that was stored a while ago. The messages are read as they are now, so the extractor sees
 * nothing that has been erased, redacted or restricted since. A fact needs no ticket, since the store refuses one whose
 * source has gone.
 */
export async function drawFacts(
  store: CaseMemoryStore,
  extract: Extractor,
  { place, memoryIds, acrossThreads = true, keptApartBy = [] }: StoredTurn,
): Promise<SaveReceipt[]> {
  const { domain, ...where } = place;
  const plain = turnWriter(store, { ...where, act: (work) => work() }, domain, new Fence());
  const stored: Memory[] = [];
  for (const memoryId of memoryIds) {
    const memory = await findById(store, { ...place, memoryId, ...unrestricted(store) });
    if (!memory) return [{ ...ERASED }];
    stored.push(memory);
  }
  // A filter that finds the message, such as one by agent, must find its facts too.
  const { role: _role, ...inherited } = stored[0]?.attributes ?? {};
  const writer: TurnWriter = {
    ...plain,
    write: (notes) =>
      plain.write(notes.map((note) => ({ ...note, attributes: { ...inherited, ...note.attributes } }))),
  };
  const messages = stored.map((each) => ({
    memoryId: each.memoryId,
    role: roleOf(each) ?? "",
    text: each.text,
  }));
  const saidBy = (speaker: string): string =>
    messages.flatMap(({ role, text }) => (role === speaker ? text : [])).join("");
  const turn = { user: saidBy("user"), assistant: saidBy("assistant") };
  const scope = { tenantId: place.tenantId, userId: place.entityId, threadId: place.caseId ?? "" };
  const mayChange = ({ attributes }: Memory): boolean =>
    keptApartBy.every((name) => attributes[name] === inherited[name]);
  return new Extraction(store, extract, acrossThreads).run(
    { turn, scope, writer, messages, mayChange },
    undefined,
  );
}
