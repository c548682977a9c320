import { z } from "zod";
import { branchTo, type ChatMessage, messageRecords } from "./conversation.js";
import { type JsonReader, type Remarks, shaped } from "./reader.js";

const SECONDS = z.number().min(0).max(1e11).nullish();
const Message = z.object({
  author: z.object({ role: z.string() }),
  recipient: z.string().nullish(),
  create_time: SECONDS,
  content: z.object({ content_type: z.string(), parts: z.array(z.unknown()).nullish() }).nullish(),
  metadata: z
    .object({
      is_visually_hidden_from_conversation: z.boolean().nullish(),
      attachments: z.array(z.unknown()).nullish(),
    })
    .nullish(),
});
const Conversation = z.object({
  id: z.string(),
  title: z.string().nullish(),
  create_time: SECONDS,
  current_node: z.string().nullish(),
  mapping: z.record(z.string(), z.object({ parent: z.string().nullish(), message: Message.nullish() })),
});
const Speech = z.object({ content_type: z.literal("audio_transcription"), text: z.string() });

// Private-use characters enclose what the app draws as a citation, a widget or a linked name.
const LINKED_NAME = /\ue200entity\ue202\["[^"]*",\s*"([^"]*)"[^\ue200\ue201]*\ue201/g;
const WIDGET = / ?\ue200[^\ue200\ue201]*\ue201|[\ue203-\ue206]|【\d+(:\d+)?†[^【】]*】/g;

function textOf({ content, metadata }: z.infer<typeof Message>, remarks: Remarks): string {
  const parts = (content?.parts ?? []).map((part) =>
    typeof part === "string" ? part : Speech.safeParse(part).data?.text,
  );
  const texts = parts.filter((part) => part !== undefined);
  // An uploaded image is both a part and an attachment.
  remarks.leaveOut("attachments", Math.max(parts.length - texts.length, metadata?.attachments?.length ?? 0));
  return texts.join("\n\n");
}

function* messagesOf(conversation: z.infer<typeof Conversation>, remarks: Remarks): Generator<ChatMessage> {
  const { mapping, current_node: leaf } = conversation;
  const nodes = Object.entries(mapping);
  const timeOf = ([, { message }]: (typeof nodes)[number]) => message?.create_time ?? 0;
  const last = leaf ?? nodes.toSorted((a, b) => timeOf(a) - timeOf(b)).at(-1)?.[0];
  if (last === undefined) return;
  const branch = branchTo(last, new Map(nodes.map(([id, { parent }]) => [id, parent])));
  const others = nodes.filter(([id, { message }]) => message && !branch.has(id));
  remarks.leaveOut("messages on branches that were not kept", others.length);
  let seconds = conversation.create_time;
  for (const id of branch) {
    const message = mapping[id]?.message;
    if (!message) continue;
    seconds = message.create_time || seconds;
    const { author, recipient, content, metadata } = message;
    const isSaid =
      (recipient ?? "all") === "all" &&
      !metadata?.is_visually_hidden_from_conversation &&
      /^(multimodal_)?text$/.test(content?.content_type ?? "text");
    if (isSaid && (author.role === "user" || author.role === "assistant")) {
      const text = textOf(message, remarks);
      yield {
        id,
        role: author.role,
        text: author.role === "user" ? text : text.replace(LINKED_NAME, "$1").replace(WIDGET, ""),
        createdAt: seconds ? new Date(seconds * 1000).toISOString() : undefined,
      };
    } else remarks.leaveOut("instructions, reasoning and tool calls");
  }
}

/** A conversation in the `conversations.json` of ChatGPT's data export. */
export const chatGpt: JsonReader = {
  knows: (fields) =>
    "mapping" in fields ||
    ("title" in fields && ("conversation_id" in fields || typeof fields.create_time === "number")),
  *read({ fields, hasList }, remarks) {
    // What has a title and a list only wraps another program's records.
    if (fields.mapping == null) return remarks.leaveOut("ChatGPT entries with no messages", hasList ? 0 : 1);
    const id = fields.conversation_id ?? fields.id;
    const conversation = shaped(Conversation, { ...fields, id }, "a ChatGPT conversation");
    yield* messageRecords(conversation, messagesOf(conversation, remarks), remarks);
  },
};
