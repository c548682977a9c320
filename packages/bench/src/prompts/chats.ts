import { readFileSync } from "node:fs";
import type { LabelledScope } from "../dataset.js";

export type Exchange = [user: string, assistant: string];

export interface Thread {
  threadId: string;
  date: string;
  turns: Exchange[];
}

export interface ChatQuestion {
  /** They alternate, from the user's. */
  messages: string[];
  /** What must reach the prompt. */
  needs: string;
  /** The value that `needs` replaced, if it did. */
  outdated?: string;
}

/** One user's history, and what they ask at `now`. */
export interface Chat {
  now: string;
  threads: Thread[];
  questions: ChatQuestion[];
}

interface RewordedCase {
  user: string;
  changed: boolean;
  old: Exchange;
  later: Exchange;
  question: string;
  oldValue: string;
  needs: string;
}

export const DAY_MS = 86_400_000;

/** Gives each exchange a thread of its own, three days after the one before. */
function chatOf(exchanges: Exchange[], questions: ChatQuestion[]): Chat {
  const dayOf = (at: number): string => new Date(Date.UTC(2025, 0, 1) + 3 * at * DAY_MS).toISOString();
  const threads = exchanges.map((turn, at) => ({ threadId: `t${at}`, date: dayOf(at), turns: [turn] }));
  return { now: dayOf(exchanges.length + 10), threads, questions };
}

/** A file has one chat, or `cases` of a statement and a later one, which make a chat for each user. */
export function readChats(path: string): Chat[] {
  const file: Chat | { cases: RewordedCase[] } = JSON.parse(readFileSync(path, "utf8"));
  if (!("cases" in file)) return [file];
  return [...new Set(file.cases.map(({ user }) => user))].map((name) => {
    const cases = file.cases.filter(({ user }) => user === name);
    return chatOf(
      [...cases.map(({ old }) => old), ...cases.map(({ later }) => later)],
      cases.map(({ question, needs, changed, oldValue }) => ({
        messages: [question],
        needs,
        outdated: changed ? oldValue : undefined,
      })),
    );
  });
}

/** A scope of notes as things that a user told an assistant. */
export function toldAsChat({ memories, questions }: LabelledScope): Chat {
  const textOf = (turn: string | undefined): string | undefined =>
    memories.find(({ attributes }) => attributes?.turn === turn)?.text;
  return chatOf(
    memories.map(({ text }) => [text, "Okay."]),
    questions.map(({ question, evidence, stale }) => ({
      messages: [question],
      needs: textOf(evidence[0]) as string,
      outdated: stale && textOf(stale[0]),
    })),
  );
}

const SPEAKER = /^\p{Lu}\p{L}+: /u;

/** A scope as other talk. A dialogue is taken two turns at a time, without names, and the assistant confirms a note. */
export function exchangesOf({ memories }: LabelledScope): Exchange[] {
  const isDialogue = memories.every(({ text, attributes }) => attributes?.role || SPEAKER.test(text));
  const texts = memories.map(({ text }) => text.replace(SPEAKER, ""));
  if (!isDialogue) return texts.map((text) => [text, "Got it, I've saved that."]);
  return texts.flatMap((text, at) => (at % 2 === 1 ? [[texts[at - 1] as string, text] as Exchange] : []));
}

/** The lists as one, each spread evenly and in its own order. */
export function mixed<T>(lists: T[][]): T[] {
  return lists
    .flatMap((list) => list.map((item, at) => ({ item, place: (at + 0.5) / list.length })))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);
}

/** The chat with the other talk in equal parts, on the day after each thread but the last. */
export function among(chat: Chat, other: Exchange[]): Chat {
  const endOf = (gap: number): number => Math.round((gap * other.length) / (chat.threads.length - 1));
  const threads = chat.threads.flatMap((thread, at) => {
    const date = new Date(Date.parse(thread.date) + DAY_MS).toISOString();
    return [thread, { threadId: `other${at}`, date, turns: other.slice(endOf(at), endOf(at + 1)) }];
  });
  return { ...chat, threads };
}
