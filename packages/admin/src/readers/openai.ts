import { MemoryError } from "@casemem/core";
import { z } from "zod";
import type { JsonObject } from "../files/json-records.js";
import { normalHeader, TENANT_HEADER } from "../files/list-headers.js";
import { digestOf } from "../transfer/digest-table.js";
import { Id, type JsonReader, present, shaped, Time } from "./reader.js";
import { Content, readMessage, type Message as Said, transcriptRecords } from "./transcript.js";

const Dated = z.object({
  created_at: Time,
  createdAt: Time,
  timestamp: Time,
  created: Time,
  create_time: Time,
  sent_at: Time,
  date: Time,
});
const TIME_FIELDS = Dated.keyof().options;
const Message = Dated.extend({
  // The Responses API lists a tool call or its result as an item with no role.
  role: z.string().optional(),
  type: z.string().nullish(),
  content: Content,
  parts: Content,
  text: Content,
  refusal: z.string().nullish(),
  tool_calls: z.array(z.unknown()).nullish(),
  function_call: z.unknown().optional(),
}).refine(({ role, type }) => role ?? type, { path: ["role"] });
const Chat = Dated.extend({
  tenantId: Id,
  entityId: Id,
  domain: Id,
  caseId: Id,
  title: z.string().nullish(),
  messages: z.array(Message),
});

// Names are matched as a table's headers are. In each list, a pattern counts only if no earlier one fits.
const TENANT_FIELDS = [TENANT_HEADER];
const ENTITY_FIELDS = [/^entityid$/, /^userid$/, /^customerid$/, /^user$/];
const CASE_FIELDS = [/^caseid$/, /^conversationid$/, /^threadid$/, /^(session|chat)id$/];
const ID_FIELDS = [...TENANT_FIELDS, ...ENTITY_FIELDS, ...CASE_FIELDS, /^id$/];

const isRead = (name: string, { shape }: z.ZodObject) =>
  name in shape || ID_FIELDS.some((pattern) => pattern.test(normalHeader(name)));

/** An id among a record's fields, or else in its `metadata`. */
function idIn(fields: JsonObject, patterns: RegExp[]): unknown {
  const metadata = typeof fields.metadata === "object" ? fields.metadata : null;
  const given = [...Object.entries(fields), ...Object.entries(metadata ?? {})].filter(
    ([, value]) => value != null && value !== "",
  );
  return patterns.flatMap((pattern) => given.filter(([name]) => pattern.test(normalHeader(name))))[0]?.[1];
}

/** Whose conversation it is, where only its messages say so. */
function speakerIn(messages: unknown): unknown {
  const said = [messages].flat() as (JsonObject | undefined)[];
  const speakers = new Set(
    said.flatMap((message) => (message?.role === "user" ? (idIn(message, ENTITY_FIELDS) ?? []) : [])),
  );
  if (speakers.size <= 1) return [...speakers][0];
  throw new MemoryError(
    "INVALID_INPUT",
    "the conversation has messages of several users, and one entity would get them all. Give it a user_id, or split it.",
  );
}

/** Some APIs list the newest message first. That a reply is dated before its question is no sign of it. */
function isNewestFirst(messages: Said[]): boolean {
  const times = messages.map(({ createdAt }) => Date.parse(createdAt ?? ""));
  const [first = 0] = times;
  return (
    times.every((time, i) => time <= (times[i - 1] ?? time)) &&
    messages.some(({ role }, i) => role === "user" && (times[i] as number) < first)
  );
}

const timeOf = (dated: z.infer<typeof Dated>) => TIME_FIELDS.map((name) => dated[name]).find(Boolean);
const isMessage = (fields: JsonObject) => "role" in fields && ("content" in fields || "tool_calls" in fields);

/** A conversation as `{ "messages": […] }` in the form of OpenAI's API, or one such message on its own. */
export const openAi: JsonReader = {
  knows: (fields) =>
    !["text", "memory", "mapping"].some((field) => field in fields) &&
    (Array.isArray(fields.messages) || isMessage(fields)),
  read({ line, fields, wrapper = {} }, remarks) {
    const isWhole = Array.isArray(fields.messages);
    const chat = shaped(
      Chat,
      {
        ...fields,
        tenantId: idIn(fields, TENANT_FIELDS) ?? idIn(wrapper, TENANT_FIELDS),
        entityId: idIn(fields, ENTITY_FIELDS) ?? speakerIn(fields.messages) ?? idIn(wrapper, ENTITY_FIELDS),
        caseId: idIn(fields, CASE_FIELDS) ?? (isWhole ? fields.id || undefined : undefined),
        messages: isWhole ? fields.messages : [fields],
      },
      "a list of chat messages",
    );
    const others = Object.keys(fields).filter(
      (name) => !isRead(name, Chat) && (isWhole || !isRead(name, Message)),
    );
    remarks.leaveOut("fields beside the messages", others.length);
    const messages = chat.messages.map((message) =>
      readMessage(
        {
          role: message.role ?? (/call|reasoning/.test(message.type ?? "") ? "tool" : (message.type ?? "")),
          content: message.content || message.parts || message.text || message.refusal,
          time: timeOf(message) ?? timeOf(chat),
          toolCalls: message.tool_calls?.length ?? (message.function_call ? 1 : 0),
        },
        remarks,
      ),
    );
    if (isNewestFirst(messages)) messages.reverse();
    const { tenantId, entityId, domain, caseId, title } = chat;
    // A conversation with no id is named by what was said, so that a second import finds the same case.
    const said = messages.map(({ role, text }) => [role, text]);
    const id = caseId ?? (isWhole ? `chat-${digestOf(said).toString("hex", 0, 8)}` : undefined);
    const scope = present({ tenantId, entityId, domain });
    return transcriptRecords({ line, id, title, fields: scope, messages }, remarks);
  },
};
