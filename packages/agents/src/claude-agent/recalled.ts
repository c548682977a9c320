import type { SessionStoreEntry } from "@anthropic-ai/claude-agent-sdk";

// The SDK writes what a hook adds into the transcript. A recalled memory must not be stored there: erasing that memory
// would miss the copy, and a resumed session would show it again.

const TAG = "<casemem-recall>";

/** The prompt, in a form by which any process can find it in a transcript. */
export const tagged = (prompt: string): string => `${TAG}\n${prompt}\n</casemem-recall>`;

/** The entry itself stays, because the next one names it as its parent. */
export function withoutRecalled(entry: SessionStoreEntry): SessionStoreEntry {
  const attachment = entry.attachment as { type?: unknown; content?: unknown } | undefined;
  if (attachment?.type !== "hook_additional_context" || !Array.isArray(attachment.content)) return entry;
  const content = attachment.content.filter((text) => !String(text).includes(TAG));
  if (content.length === attachment.content.length) return entry;
  // The SDK makes `rendered` again from the content.
  const { rendered: _rendered, ...rest } = entry;
  return { ...rest, attachment: { ...attachment, content } };
}
