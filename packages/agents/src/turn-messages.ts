import { type CaseMemoryStore, isMemoryError, LIMITS, type Memory, MemoryError } from "@casemem/core";
import type { MemoryTurn, RecallContext, SaveContext, SaveReceipt, ToolResult } from "./adapter.js";
import { withoutNoise } from "./noise.js";
import { roleOf } from "./recall/memories.js";
import { isId } from "./scope.js";
import { inParts, type Note, type TurnWriter } from "./turn-writer.js";

/**
 * A turn that stops at a tool call may never go on, so an integration saves it in two steps: the user's message at
 * once, and the whole turn when it ends.
 */
export interface StepContext extends SaveContext {
  isOpening?: boolean;
  /** For the second step: the ids that the first gave, or nothing if it failed or was in another process. */
  opening?: Promise<string[] | undefined>;
}

export interface StepRecallContext extends RecallContext {
  /** The first step may have stored the user's message. */
  isMessageSaved?: boolean;
}

/** A message, or one part of a long one, in the store. */
export interface SavedMessage {
  memoryId: string;
  role: string;
  text: string;
}

const LONGEST_RESULT = 4000;
/** The end of a thread may hold this many facts beside the messages that are looked for. */
const FACTS_AMONG = 50;

export function checkTurn(turn: MemoryTurn): void {
  const isResult = (result: ToolResult): boolean => isId(result?.name) && typeof result.output === "string";
  const { user, assistant, tools = [] } = turn ?? {};
  if (typeof user !== "string" || typeof assistant !== "string")
    throw new MemoryError(
      "INVALID_INPUT",
      "A turn needs the strings user and assistant. Either may be empty.",
    );
  if (!Array.isArray(tools) || !tools.every(isResult))
    throw new MemoryError(
      "INVALID_INPUT",
      "A turn's tools must be a list of { name, output }, both strings.",
    );
}

/** A message as it is stored. A tool's result is masked before it is cut, as half a secret would not be known. */
export function textAsSaved(given: string, role: string, mask: (text: string) => string): string {
  const text = mask(withoutNoise(given, role));
  if (role !== "tool" || text.length <= LONGEST_RESULT) return text;
  return `${text.slice(0, LONGEST_RESULT - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

export function asSaved({ user, assistant, tools }: MemoryTurn, mask: (text: string) => string): MemoryTurn {
  return {
    user: textAsSaved(user, "user", mask),
    assistant: textAsSaved(assistant, "assistant", mask),
    ...(tools && {
      tools: tools.map(({ name, output }) => ({ name, output: textAsSaved(output, "tool", mask) })),
    }),
  };
}

function notesOf({ user, assistant, tools = [] }: MemoryTurn): Note[] {
  const note = (text: string, attributes: object): Note => ({
    text,
    attributes: { kind: "message", ...attributes },
  });
  return inParts([
    note(user, { role: "user" }),
    ...tools.map(({ name, output }) => note(output, { role: "tool", tool: name })),
    note(assistant, { role: "assistant" }),
  ]);
}

/** At least the last `count` messages of the writer's thread, if it has so many. Newest first. */
export async function lastMessages(
  store: CaseMemoryStore,
  writer: TurnWriter,
  count: number,
): Promise<Memory[]> {
  const { entityId, ...place } = writer.where;
  const query = { ...place, entityIds: [entityId], limit: count + FACTS_AMONG };
  return (await writer.act(() => store.query(query))).filter(roleOf);
}

/** A key that cannot read finds none. */
function readableMessages(store: CaseMemoryStore, writer: TurnWriter, count: number): Promise<Memory[]> {
  return lastMessages(store, writer, count).catch((error) =>
    isMemoryError(error, "PERMISSION_DENIED") ? [] : Promise.reject(error),
  );
}

/**
 * Of the user's messages before their last, how many the thread has already. One that is sent again was stored with no
 * reply, or is the last that they said: the same words in an earlier exchange are another message. If a thread that has
 * a past is empty, it was erased, and they may all be from before that.
 */
export async function countSettled(
  store: CaseMemoryStore,
  writer: TurnWriter,
  leading: string[],
  hasPast: boolean,
): Promise<number> {
  const newest = await readableMessages(store, writer, Math.min(leading.length, LIMITS.limit - FACTS_AMONG));
  if (hasPast && newest.length === 0) return leading.length;
  const isUsers = (message: Memory | undefined): boolean => message?.attributes.role === "user";
  const last = newest.find(isUsers);
  const open = newest.filter((each, at) => each === last || (isUsers(each) && isUsers(newest[at - 1])));
  const texts = new Set(open.map(({ text }) => text));
  return leading.findLastIndex((text) => inParts([{ text }]).some((part) => texts.has(part.text))) + 1;
}

/** The ids of the user's message, if the thread ends with it. */
async function findOpening(store: CaseMemoryStore, writer: TurnWriter, parts: Note[]): Promise<string[]> {
  const newest = await readableMessages(store, writer, parts.length);
  const last = newest.slice(0, parts.length).reverse();
  const isSaved = parts.every(
    ({ text }, at) => last[at]?.attributes.role === "user" && last[at].text === text,
  );
  return isSaved ? last.map(({ memoryId }) => memoryId) : [];
}

/** Stores the user's message unless the turn's first step has, then the tools' results, then the reply. */
export async function writeMessages(
  store: CaseMemoryStore,
  writer: TurnWriter,
  turn: MemoryTurn,
  opening: StepContext["opening"],
): Promise<{ receipt: SaveReceipt; messages?: SavedMessage[] }> {
  const notes = notesOf(turn);
  const fromUser = notes.filter(({ attributes }) => attributes?.role === "user");
  const saved =
    opening && fromUser.length > 0 ? ((await opening) ?? (await findOpening(store, writer, fromUser))) : [];
  const receipt = await writer.write(notes.slice(saved.length));
  if (!receipt.memoryIds) return { receipt };
  const memoryIds = [...saved, ...receipt.memoryIds];
  const messages = notes.map(({ text, attributes }, at) => ({
    memoryId: memoryIds[at] as string,
    role: String(attributes?.role),
    text,
  }));
  return { receipt: { ...receipt, memoryIds }, messages };
}
