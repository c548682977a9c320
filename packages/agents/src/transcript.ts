import { randomUUID } from "node:crypto";
import { type Memory, MemoryError, type MemoryInput } from "@casemem/core";
import { splitText, unicodeEscape } from "./text.js";

const BYTES = "$casemem.bytes";

/** One item of a transcript, with the memories that hold it. */
export interface StoredItem<Item> {
  item: Item;
  memoryIds: string[];
  /** Of the runner's transaction that wrote it, if one did. */
  operationId?: unknown;
}

function encodeBytes(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const original = this[key];
  return original instanceof Uint8Array ? { [BYTES]: Buffer.from(original).toString("base64") } : value;
}

function decodeBytes(_key: string, value: unknown): unknown {
  const base64 = (value as Record<string, unknown> | null)?.[BYTES];
  return typeof base64 === "string" ? new Uint8Array(Buffer.from(base64, "base64")) : value;
}

/** The item as it would be read back. */
export const asStored = <Item>(item: Item): Item => parseItem(JSON.stringify(item, encodeBytes));

/** An item as JSON text, over as many memories as its size takes. With `itemId`, storing it again adds nothing. */
export function toMemories(
  item: object,
  attributes: MemoryInput["attributes"],
  itemId?: string,
): Pick<MemoryInput, "text" | "attributes" | "memoryId">[] {
  const id = itemId ?? randomUUID();
  return splitText(JSON.stringify(item, encodeBytes)).map((text, part, { length }) => ({
    // A part may lie inside a run of spaces, and blank text is refused.
    text: text.replace(/^\s/, unicodeEscape),
    attributes: { item: id, part, parts: length, ...attributes },
    ...(itemId && { memoryId: `${itemId}-${part}` }),
  }));
}

/** Puts items together again from memories in write order. One that has lost a part to an erasure is left out. */
export function toItems<Item>(memories: Memory[]): StoredItem<Item>[] {
  const groups = new Map<unknown, Memory[]>();
  for (const memory of memories) {
    const { item } = memory.attributes;
    if (typeof item === "string") groups.set(item, [...(groups.get(item) ?? []), memory]);
  }
  return [...groups.values()]
    .filter((parts) => parts.length === parts[0]?.attributes.parts)
    .map((parts) => {
      parts.sort((a, b) => Number(a.attributes.part) - Number(b.attributes.part));
      return {
        item: parseItem<Item>(parts.map(({ text }) => text).join("")),
        memoryIds: parts.map(({ memoryId }) => memoryId),
        operationId: parts[0]?.attributes.operationId,
      };
    });
}

function parseItem<Item>(json: string): Item {
  try {
    return JSON.parse(json, decodeBytes);
  } catch {
    // The parser's own message quotes the text.
    throw new MemoryError("INCOMPATIBLE_STORE", "An item of the transcript is not JSON. Clear the session.");
  }
}
