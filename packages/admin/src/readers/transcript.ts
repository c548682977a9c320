import { LIMITS } from "@casemem/core";
import { z } from "zod";
import type { JsonObject } from "../files/json-records.js";
import type { FileRecord } from "../transfer/import-source.js";
import { keptEntries, type Linked } from "./branches.js";
import { readTime } from "./dates.js";
import { present, type Remarks } from "./reader.js";

// The one reader of messages. Each program's own file only says where that program keeps a message's parts.

/** OpenAI's Assistants API wraps a text, to put its citations beside it. */
const WrappedText = z.object({ value: z.string() }).transform(({ value }) => value);
const Part = z.object({ type: z.string().nullish(), text: WrappedText.or(z.unknown()).optional() });
export type Content =
  | string
  | (string | { type?: string | null; text?: unknown } | null)[]
  | null
  | undefined;

/** A text, or a list of texts and of parts such as images and tool calls. */
export const Content: z.ZodType<Content> = z
  .union([z.string(), z.array(z.union([z.string(), Part]).nullable())])
  .nullish();

export interface RawMessage extends Omit<Linked, "text"> {
  role: string;
  content: Content;
  time?: string | null;
  /** How many files came with it. They may be among its parts too. */
  attachments?: number;
  toolCalls?: number;
  /** Takes out of a part's text what the program added, and nobody said. */
  clean?: (text: string) => string;
}

export interface Message extends Linked {
  role?: "user" | "assistant";
  createdAt?: string;
}

export interface Transcript {
  line: number;
  /** It becomes the case. */
  id: string | undefined;
  title?: string | null;
  /** The id of the last message on the branch that was kept. */
  last?: string | null;
  /** Further fields of each record, such as its entity. */
  fields?: JsonObject;
  messages: Message[];
}

/** The role for whatever a program wrote into a conversation by itself. */
export const PROGRAM = "system";

const UNSAID = "instructions, reasoning and tool calls";
const USER = /^(user|human|customer)$/i;
const ASSISTANT = /^(assistant|ai|model|bot|agent)$/i;
const MACHINERY = /^(system|developer|tool|function|approval)$/i;
const SAID_PART = /^((input_|output_)?text|voice_note|audio_transcription)$/;
const FILE_PART = /image|audio|video|file|document/;

export function readMessage(raw: RawMessage, remarks: Remarks): Message {
  const { id, parent, content, time, clean = (text) => text } = raw;
  const createdAt = time ? readTime(time, "the time of a message", remarks) : undefined;
  const named = raw.role.trim();
  const role = USER.test(named) ? "user" : ASSISTANT.test(named) ? "assistant" : undefined;
  if (!role) {
    remarks.leaveOut(MACHINERY.test(named) ? UNSAID : "messages of an unknown role");
    return { id, parent, createdAt, text: "" };
  }
  const texts: string[] = [];
  let [files, unsaid] = [0, raw.toolCalls ?? 0];
  for (const part of Array.isArray(content) ? content : [content]) {
    const { type, text } = typeof part === "string" ? { type: "text", text: part } : (part ?? { text: "" });
    if (typeof text === "string" && SAID_PART.test(type ?? "text")) {
      const said = clean(text).trim();
      if (said) texts.push(said);
      else if (text.trim()) unsaid++;
    } else if (FILE_PART.test(type ?? "")) files++;
    else unsaid++;
  }
  files = Math.max(files, raw.attachments ?? 0);
  remarks.leaveOut(UNSAID, unsaid);
  remarks.leaveOut("attachments", files);
  if (texts.length + unsaid + files === 0) remarks.leaveOut("messages with no text");
  const text = texts.join("\n\n");
  const isTooLong = Buffer.byteLength(text) > LIMITS.textBytes;
  if (isTooLong) remarks.leaveOut("messages of over 1 MB");
  return { id, parent, role, createdAt, text: isTooLong ? "" : text };
}

/** A memory for each thing that was said. */
export function* transcriptRecords(transcript: Transcript, remarks: Remarks): Generator<FileRecord> {
  const { line, id: caseId, title, last, messages } = transcript;
  const kept = keptEntries(messages, last);
  const saidIn = (some: Message[]) => some.filter(({ text }) => text).length;
  const abandoned = saidIn(messages) - saidIn(kept);
  remarks.leaveOut("messages on branches that were not kept", abandoned);
  if (abandoned > 0 && !last)
    remarks.note("where the file does not say which branch was kept, that of the last message was read.");
  let createdAt: string | undefined;
  for (const { id, role, text, createdAt: own } of kept) {
    // Exports can date a reply before its question, and recall pairs the two by time.
    if (own && !(createdAt && own < createdAt)) createdAt = own;
    if (!text) continue;
    if (!createdAt) remarks.note("messages with no time were given that of the import.");
    // A conversation that was branched off another shares message ids with it.
    const memoryId = id && caseId ? `${caseId}:${id}` : undefined;
    const attributes = present({ role, title: title || undefined });
    yield { line, fields: { ...transcript.fields, caseId, memoryId, createdAt, text, attributes } };
  }
}
