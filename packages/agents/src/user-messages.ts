import { hash } from "node:crypto";
import type { ChatMessage } from "./adapter.js";
import type { Fence } from "./fence.js";
import { WaitingTurns } from "./turns.js";

// A request may end with several messages from the user. Those before the last may be new, or be sent again after a turn
// that failed, was stopped or is still under way.

/** What this process knows of a message. It holds no text. */
export interface Arrival {
  /** That of the turn which first brought the message, so that any erasure since then stops its save. */
  fence: Fence;
  isClaimed?: true;
}

export interface UserMessages {
  last: Arrival;
  /** The request before had the last message too, as when a reply is stopped and asked for again. */
  isRetry: boolean;
  /** Those between the last reply and the last message. */
  leading: { text: string; arrival: Arrival }[];
  /** The user has had a reply before, so the store has something of the thread unless that was erased. */
  hasPast: boolean;
}

/** True only for the first caller, who is then the one to save the message. */
export function claim(arrival: Arrival): boolean {
  const isFirst = !arrival.isClaimed;
  arrival.isClaimed = true;
  return isFirst;
}

/** By adapter and thread: the messages with which its latest request ended, by their hashes. */
const latest = new WaitingTurns<Map<string, Arrival>>();
const adapterIds = new WeakMap<object, string>();

/** Notes the arrival of a chat whose last message is the user's. */
export function receive(adapter: object, thread: unknown[], chat: ChatMessage[], fence: Fence): UserMessages {
  adapterIds.set(adapter, adapterIds.get(adapter) ?? crypto.randomUUID());
  const key = [adapterIds.get(adapter), thread];
  const known = latest.take(key);
  const first = chat.findLastIndex(({ role }) => role !== "user") + 1;
  const said = chat.slice(first).map(({ text }) => ({ text, digest: hash("sha256", text) }));
  const last = { fence };
  const leading = said
    .slice(0, -1)
    .map((each) => ({ ...each, arrival: known?.get(each.digest) ?? { fence } }));
  const arrivals = new Map(leading.map(({ digest, arrival }) => [digest, arrival]));
  const lastDigest = said.at(-1)?.digest ?? "";
  latest.put(key, arrivals.set(lastDigest, last));
  return {
    last,
    isRetry: known?.has(lastDigest) === true,
    leading,
    hasPast: chat.slice(0, first).some(({ role }) => role === "user"),
  };
}

/** The user's last message, and the messages before it. */
export function splitAtUser(messages: ChatMessage[]): { user: string | undefined; earlier: ChatMessage[] } {
  const at = messages.findLastIndex(({ role }) => role === "user");
  return { user: messages[at]?.text, earlier: messages.slice(0, Math.max(0, at)) };
}
