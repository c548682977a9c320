import { hash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { LIMITS, type Memory, type MemoryInput, type MemoryStore } from "@casemem/core";
import { factOf } from "@casemem/core/internal";
import pMap from "p-map";
import type { Caller } from "../access/caller.js";
import { isDrawn } from "./record.js";

// Some clients send the whole conversation on every turn, and any may retry. So an id comes from the content, and a
// message that is there already is left as it is. But the newest turn is being said now: unless it is also the last
// thing that was stored, it is stored again, or "Basic", "Pro", "Basic" would end on "Pro".

export interface Placed {
  input: MemoryInput;
  memoryId: string;
  /** The id that these words got when they were first said. */
  firstId: string;
  isNew: boolean;
}

/** So many facts may stand among the messages of the last turn. */
const FACTS_AMONG = 50;

/** What 0.2.0 took as the id. It is looked for, so that a conversation under way is not stored twice. */
const unkeyedId = (input: MemoryInput): string => hash("sha256", JSON.stringify(input)).slice(0, 32);

function says(memory: Memory | undefined, { text, caseId, attributes, expiresAt }: MemoryInput): boolean {
  if (memory?.text !== text || memory.caseId !== caseId) return false;
  return isDeepStrictEqual([memory.attributes, memory.expiresAt], [attributes, expiresAt]);
}

/** Each message under its first id. Words that one request repeats are as many memories. */
function byContent({ idOf, share }: Caller, store: MemoryStore, inputs: MemoryInput[]): Promise<Placed[]> {
  const times = new Map<string, number>();
  async function placeOne(input: MemoryInput): Promise<Placed> {
    await share.turn();
    const { tenantId, entityId, domain } = input;
    const content = unkeyedId(input);
    const before = times.get(content) ?? 0;
    times.set(content, before + 1);
    const firstId = idOf([content, before]);
    for (const memoryId of before === 0 ? [firstId, content] : [firstId]) {
      const request = { tenantId, entityId, domain, memoryId, includeExpired: true, limit: 1 };
      if ((await store.scan(request)).memories.length > 0) return { input, memoryId, firstId, isNew: false };
    }
    return { input, memoryId: firstId, firstId, isNew: true };
  }
  return pMap(inputs, placeOne, { concurrency: 4 });
}

/** The entity's last memories up to the turn's time, oldest first, without the facts that were drawn from them. */
async function lastMemories(store: MemoryStore, turn: Placed[], factsAmong: number): Promise<Memory[]> {
  const { tenantId, entityId, domain, createdAt } = (turn[0] as Placed).input;
  const until = createdAt && new Date(+createdAt + 1);
  const limit = Math.min(turn.length + factsAmong, LIMITS.limit);
  const newest = await store.query({ tenantId, entityIds: [entityId], domain, until, limit });
  return newest
    .filter((memory) => !isDrawn(memory))
    .slice(0, turn.length)
    .reverse();
}

/** The longest end of `last` with which the turn begins. */
function overlapOf(last: Memory[], turn: Placed[]): Memory[] {
  const from = last.findIndex((_, start) =>
    last.slice(start).every((memory, at) => says(memory, (turn[at] as Placed).input)),
  );
  return from === -1 ? [] : last.slice(from);
}

/** Gives each message of one request its id, and says whether it has yet to be stored. */
export async function place(caller: Caller, inputs: MemoryInput[]): Promise<Placed[]> {
  const store = caller.storeThatCan("read");
  const placed = await byContent(caller, store, inputs);
  const start = Math.max(
    0,
    inputs.findLastIndex(({ attributes }) => attributes?.role === "user"),
  );
  const turn = placed.slice(start);
  if (turn.every(({ isNew }) => isNew)) return placed;
  const last = await lastMemories(store, turn, caller.drawFactsOf ? FACTS_AMONG : 0);
  const repeated = overlapOf(last, turn);
  const again = turn.map((message, at): Placed => {
    const repeat = repeated[at];
    if (message.isNew) return message;
    if (repeat) return { ...message, memoryId: factOf(repeat) };
    // Two retries that race follow the same memory, and so agree on the id.
    return { ...message, memoryId: caller.idOf([message.firstId, last.at(-1)?.memoryId]), isNew: true };
  });
  return [...placed.slice(0, start), ...again];
}
