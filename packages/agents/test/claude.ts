// The SDK's native program is not installed. These stand in for it, in the shapes that version 0.3.358 sends.

export const SESSION = "10000000-0000-4000-8000-000000000000";

/** Calls the hooks of one event, and gives the context that they add. */
export async function fire(hooks, hook_event_name, fields = {}) {
  const input = { session_id: SESSION, hook_event_name, ...fields };
  const { hookSpecificOutput } = await hooks[hook_event_name][0].hooks[0](input);
  return hookSpecificOutput?.additionalContext;
}

/** A turn with one tool call and the reply "Noted.". `during` runs as the tool. */
export async function turn(hooks, prompt, during = () => "ok") {
  const context = await fire(hooks, "UserPromptSubmit", { prompt });
  await fire(hooks, "PreToolUse", { tool_name: "look" });
  await fire(hooks, "PostToolUse", { tool_name: "look", tool_response: await during() });
  await fire(hooks, "Stop", { last_assistant_message: "Noted." });
  return context;
}

/** A turn's transcript. */
export function entriesOf(prompt, context) {
  const entries = [
    { type: "user", message: { role: "user", content: prompt } },
    {
      type: "attachment",
      attachment: { type: "hook_additional_context", content: [context, "Another hook's text"] },
      rendered: [{ content: `UserPromptSubmit hook additional context: ${context}` }],
    },
    { type: "assistant", message: { role: "assistant", content: [{ type: "text", text: "Noted." }] } },
  ];
  const uuids = entries.map(() => crypto.randomUUID());
  return entries.map((entry, i) => ({
    ...entry,
    uuid: uuids[i],
    parentUuid: uuids[i - 1] ?? null,
    sessionId: SESSION,
  }));
}
