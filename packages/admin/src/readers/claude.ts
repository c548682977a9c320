import { MemoryError } from "@casemem/core";
import { z } from "zod";
import { branchTo, type ChatMessage, messageRecords } from "./conversation.js";
import { type JsonReader, type Remarks, shaped } from "./reader.js";

const Message = z.object({
  uuid: z.string(),
  parent_message_uuid: z.string().nullish(),
  sender: z.string(),
  created_at: z.string().nullish(),
  text: z.string().nullish(),
  content: z.array(z.object({ type: z.string(), text: z.string().nullish() })).nullish(),
  attachments: z.array(z.unknown()).nullish(),
  files: z.array(z.unknown()).nullish(),
});
const Conversation = z.object({
  uuid: z.string(),
  name: z.string().nullish(),
  account: z.object({ uuid: z.string().nullish() }).nullish(),
  created_at: z.string().nullish(),
  current_leaf_message_uuid: z.string().nullish(),
  chat_messages: z.array(Message),
});
type Conversation = z.infer<typeof Conversation>;

const SAID = ["text", "voice_note"];
const ROLES = new Map<string, ChatMessage["role"]>([
  ["human", "user"],
  ["assistant", "assistant"],
]);

/** Older exports link no message to its parent, and most do not say which branch was kept. */
function keptMessages(conversation: Conversation, remarks: Remarks): Conversation["chat_messages"] {
  const { chat_messages: all, current_leaf_message_uuid: leaf } = conversation;
  // A reply can be listed before its question.
  const answered = new Set(all.map((message) => message.parent_message_uuid));
  const last = all.findLast(({ uuid }) => !answered.has(uuid));
  if (last === undefined || !all.some((message) => message.parent_message_uuid)) return all;
  const parents = new Map(all.map((message) => [message.uuid, message.parent_message_uuid]));
  const branch = branchTo(leaf ?? last.uuid, parents);
  remarks.leaveOut("messages on branches that were not kept", all.length - branch.size);
  if (!leaf && branch.size < all.length)
    remarks.note("where the export does not say which branch was kept, that of the last message was read.");
  const byId = new Map(all.map((message) => [message.uuid, message]));
  return [...branch].flatMap((id) => byId.get(id) ?? []);
}

function* messagesOf(conversation: Conversation, remarks: Remarks): Generator<ChatMessage> {
  for (const message of keptMessages(conversation, remarks)) {
    const role = ROLES.get(message.sender);
    // Beside blocks, `text` may hold the reasoning too, and placeholders for tool calls.
    const blocks = message.content?.length ? message.content : [{ type: "text", text: message.text }];
    const texts = role
      ? blocks.filter(({ type }) => SAID.includes(type)).map(({ text }) => text?.trim())
      : [];
    remarks.leaveOut("instructions, reasoning and tool calls", blocks.length - texts.length);
    remarks.leaveOut("attachments", Math.max(message.attachments?.length ?? 0, message.files?.length ?? 0));
    const createdAt = message.created_at ?? conversation.created_at ?? undefined;
    if (role) yield { id: message.uuid, role, text: texts.filter(Boolean).join("\n\n"), createdAt };
  }
}

/** A conversation in the `conversations.json` of Claude's data export. Each reading of a file needs its own reader. */
export function claude(): JsonReader {
  let owner: string | null | undefined;
  return {
    knows: (fields) => "chat_messages" in fields,
    read({ fields }, remarks) {
      const conversation = shaped(Conversation, fields, "a Claude conversation");
      const { uuid: id, name: title, account } = conversation;
      owner ??= account?.uuid;
      if (account?.uuid && account.uuid !== owner) {
        throw new MemoryError(
          "INVALID_INPUT",
          "this conversation is of another account than the first, and one entity would get both. Split the file by account.uuid.",
        );
      }
      return messageRecords({ id, title }, messagesOf(conversation, remarks), remarks);
    },
  };
}
