import { z } from "zod";
import type { JsonObject } from "../files/json-records.js";
import { digestOf } from "../transfer/digest-table.js";
import { Id, type JsonReader, present, shaped, Time } from "./reader.js";
import { Content, readMessage, transcriptRecords } from "./transcript.js";

const Dated = z.object({ created_at: Time, createdAt: Time, timestamp: Time, created: Time });
const Message = Dated.extend({
  // The Responses API lists a tool call or its result as an item with no role.
  role: z.string().optional(),
  type: z.string().nullish(),
  content: Content,
  parts: Content,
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

const ENTITY_FIELDS = ["entityId", "user_id", "userId", "customer_id", "user"];
const CASE_FIELDS = ["caseId", "conversation_id", "conversationId", "thread_id", "session_id", "sessionId"];
const READ_FIELDS = new Set(["id", ...Object.keys(Chat.shape), ...ENTITY_FIELDS, ...CASE_FIELDS]);

const firstOf = (fields: JsonObject, names: string[]): unknown =>
  names.map((name) => fields[name]).find((value) => value != null && value !== "");
const timeOf = (dated: z.infer<typeof Dated>) =>
  dated.created_at ?? dated.createdAt ?? dated.timestamp ?? dated.created;
const isMessage = (fields: JsonObject) => "role" in fields && ("content" in fields || "tool_calls" in fields);

/** A conversation as `{ "messages": […] }` in the form of OpenAI's API, or one such message on its own. */
export const openAi: JsonReader = {
  knows: (fields) =>
    !["text", "memory", "mapping"].some((field) => field in fields) &&
    (Array.isArray(fields.messages) || isMessage(fields)),
  read({ line, fields }, remarks) {
    const isWhole = Array.isArray(fields.messages);
    const chat = shaped(
      Chat,
      {
        ...fields,
        entityId: firstOf(fields, ENTITY_FIELDS),
        caseId: firstOf(fields, isWhole ? [...CASE_FIELDS, "id"] : CASE_FIELDS),
        messages: isWhole ? fields.messages : [fields],
      },
      "a list of chat messages",
    );
    const others = isWhole ? Object.keys(fields).filter((name) => !READ_FIELDS.has(name)) : [];
    remarks.leaveOut("fields beside the messages", others.length);
    const messages = chat.messages.map((message) =>
      readMessage(
        {
          role: message.role ?? (/call|reasoning/.test(message.type ?? "") ? "tool" : (message.type ?? "")),
          content: message.content || message.parts || message.refusal,
          time: timeOf(message) ?? timeOf(chat),
          toolCalls: message.tool_calls?.length ?? (message.function_call ? 1 : 0),
        },
        remarks,
      ),
    );
    const { tenantId, entityId, domain, caseId, title } = chat;
    // A conversation with no id is named by what was said, so that a second import finds the same case.
    const said = messages.map(({ role, text }) => [role, text]);
    const id = caseId ?? (isWhole ? `chat-${digestOf(said).toString("hex", 0, 8)}` : undefined);
    const scope = present({ tenantId, entityId, domain });
    return transcriptRecords({ line, id, title, fields: scope, messages }, remarks);
  },
};
