import { z } from "zod";
import { type JsonReader, type Remarks, shaped } from "./reader.js";
import { type Message, PROGRAM, readMessage, transcriptRecords } from "./transcript.js";

/** A time that is too large for seconds is in milliseconds. */
const Seconds = z.coerce
  .number()
  .min(0)
  .max(1e14)
  .transform((time) => (time > 1e11 ? time / 1000 : time))
  .nullish();
const Part = z.union([
  z.string().nullable(),
  z
    .object({ content_type: z.string().nullish(), text: z.unknown().optional() })
    .transform(({ content_type: type, text }) => ({ type: type ?? "file", text })),
]);
const Node = z.object({
  parent: z.string().nullish(),
  children: z.array(z.string()).nullish(),
  message: z
    .object({
      author: z.object({ role: z.string() }),
      recipient: z.string().nullish(),
      create_time: Seconds,
      content: z.object({ content_type: z.string().nullish(), parts: z.array(Part).nullish() }).nullish(),
      metadata: z
        .object({
          is_visually_hidden_from_conversation: z.boolean().nullish(),
          attachments: z.array(z.unknown()).nullish(),
        })
        .nullish(),
    })
    .nullish(),
});
const Conversation = z.object({
  id: z.string(),
  title: z.string().nullish(),
  create_time: Seconds,
  current_node: z.string().nullish(),
  mapping: z.record(z.string(), Node.nullable()),
});

// Private-use characters enclose what the app draws as a citation, a widget or a linked name.
const LINKED_NAME = /\ue200entity\ue202\["[^"]*",\s*"([^"]*)"[^\ue200\ue201]*\ue201/g;
const WIDGET = / ?\ue200[^\ue200\ue201]*\ue201|[\ue203-\ue206]|【\d+(:\d+)?†[^【】]*】/g;

const withoutWidgets = (text: string): string => text.replace(LINKED_NAME, "$1").replace(WIDGET, "");

/** A node may name its parent, its children, both or neither. */
function messagesOf({ mapping, create_time }: z.infer<typeof Conversation>, remarks: Remarks): Message[] {
  const nodes = Object.entries(mapping);
  const parents = new Map(nodes.flatMap(([id, node]) => (node?.children ?? []).map((child) => [child, id])));
  let previous = 0;
  const timed = nodes.map(([id, node]) => {
    previous = node?.message?.create_time || previous;
    return { id, node, seconds: previous };
  });
  return timed
    .sort((a, b) => a.seconds - b.seconds)
    .map(({ id, node }) => {
      const parent = node?.parent ?? parents.get(id);
      if (!node?.message) return { id, parent, text: "" };
      const { author, recipient, content, metadata } = node.message;
      const isSaid =
        (recipient ?? "all") === "all" &&
        !metadata?.is_visually_hidden_from_conversation &&
        /^(multimodal_)?text$/.test(content?.content_type ?? "text");
      const seconds = node.message.create_time || create_time;
      const message = {
        role: isSaid ? author.role : PROGRAM,
        content: content?.parts,
        time: seconds ? new Date(seconds * 1000).toISOString() : undefined,
        attachments: metadata?.attachments?.length,
        clean: author.role === "user" ? undefined : withoutWidgets,
      };
      return readMessage({ id, parent, ...message }, remarks);
    });
}

/** A conversation in the `conversations.json` of ChatGPT's data export. */
export const chatGpt: JsonReader = {
  knows: (fields) =>
    "mapping" in fields ||
    ("title" in fields && ("conversation_id" in fields || typeof fields.create_time === "number")),
  *read({ line, fields, hasList }, remarks) {
    // What has a title and a list only wraps another program's records.
    if (fields.mapping == null) return remarks.leaveOut("ChatGPT entries with no messages", hasList ? 0 : 1);
    const named = { ...fields, id: fields.conversation_id ?? fields.id };
    const conversation = shaped(Conversation, named, "a ChatGPT conversation");
    const { id, title, current_node: last } = conversation;
    yield* transcriptRecords({ line, id, title, last, messages: messagesOf(conversation, remarks) }, remarks);
  },
};
