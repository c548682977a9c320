import { MemoryError } from "@casemem/core";
import { z } from "zod";
import { type JsonReader, shaped } from "./reader.js";
import { Content, type RawMessage, readMessage, transcriptRecords } from "./transcript.js";

const Message = z.object({
  uuid: z.string().nullish(),
  parent_message_uuid: z.string().nullish(),
  sender: z.string(),
  created_at: z.string().nullish(),
  text: z.string().nullish(),
  content: Content,
  attachments: z.array(z.unknown()).nullish(),
  files: z.array(z.unknown()).nullish(),
});
const Conversation = z.object({
  uuid: z.string(),
  name: z.string().nullish(),
  account: z.object({ uuid: z.string().nullish() }).nullish(),
  created_at: z.string().nullish(),
  current_leaf_message_uuid: z.string().nullish(),
  chat_messages: z.array(Message.nullable()).nullable(),
});

function rawMessage(message: z.infer<typeof Message> | null, begun?: string | null): RawMessage {
  if (message === null) return { role: "user", content: null };
  return {
    id: message.uuid,
    parent: message.parent_message_uuid,
    role: message.sender,
    // Beside blocks, `text` may hold the reasoning too, and placeholders for tool calls.
    content: message.content?.length ? message.content : message.text,
    time: message.created_at ?? begun,
    attachments: Math.max(message.attachments?.length ?? 0, message.files?.length ?? 0),
  };
}

/** A conversation in the `conversations.json` of Claude's data export. Each reading of a file needs its own reader. */
export function claude(): JsonReader {
  let owner: string | null | undefined;
  return {
    knows: (fields) => "chat_messages" in fields,
    read({ line, fields }, remarks) {
      const conversation = shaped(Conversation, fields, "a Claude conversation");
      const { uuid: id, name: title, account, created_at, current_leaf_message_uuid: last } = conversation;
      owner ??= account?.uuid;
      if (account?.uuid && account.uuid !== owner) {
        throw new MemoryError(
          "INVALID_INPUT",
          "this conversation is of another account than the first, and one entity would get both. Split the file by account.uuid.",
        );
      }
      const messages = (conversation.chat_messages ?? []).map((message) =>
        readMessage(rawMessage(message, created_at), remarks),
      );
      return transcriptRecords(
        { line, id, title, last: messages.length > 0 ? last : null, messages },
        remarks,
      );
    },
  };
}
