import { LIMITS, MemoryError } from "@casemem/core";
import type { JsonObject } from "../files/json-records.js";
import { present, type Remarks } from "./reader.js";

export interface ChatMessage {
  id: string;
  role: "user" | "assistant";
  text: string;
  createdAt: string | undefined;
}

/** An edit or a retry forks a conversation. This gives the ids from its root to `leaf`. */
export function branchTo(leaf: string, parents: ReadonlyMap<string, string | null | undefined>): Set<string> {
  if (!parents.has(leaf)) {
    throw new MemoryError(
      "INVALID_INPUT",
      "the conversation lacks the message that it names as its last. Export it again, or remove it.",
    );
  }
  const branch = new Set<string>();
  for (let id: string | undefined = leaf; id && parents.has(id) && !branch.has(id); ) {
    branch.add(id);
    id = parents.get(id) ?? undefined;
  }
  return new Set([...branch].reverse());
}

/** A conversation is a case. One that was branched off another shares message ids with it. */
export function* messageRecords(
  { id: caseId, title }: { id: string; title?: string | null },
  messages: Iterable<ChatMessage>,
  remarks: Remarks,
): Generator<JsonObject> {
  let createdAt: string | undefined;
  for (const { id, role, text, createdAt: own } of messages) {
    // Exports can date a reply before its question, and recall pairs the two by time.
    if (!(Date.parse(own ?? "") < Date.parse(createdAt ?? ""))) createdAt = own ?? createdAt;
    if (text.trim() === "") remarks.leaveOut("messages with no text");
    else if (Buffer.byteLength(text) > LIMITS.textBytes) remarks.leaveOut("messages of over 1 MB");
    else {
      const attributes = present({ role, title: title || undefined });
      yield { caseId, memoryId: `${caseId}:${id}`, createdAt, text: text.trim(), attributes };
    }
  }
}
