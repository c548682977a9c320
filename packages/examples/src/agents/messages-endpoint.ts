import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { BetaMessageParam } from "@anthropic-ai/sdk/resources/beta";

/** A text, or a command for the memory tool. */
type Reply = string | { command: string; path: string; file_text?: string };

function eventsOf(reply: Reply): { type: string; [field: string]: unknown }[] {
  const [id, usage] = [randomUUID(), { input_tokens: 0, output_tokens: 0 }];
  const isText = typeof reply === "string";
  const block = isText ? { type: "text", text: "" } : { type: "tool_use", id, name: "memory", input: {} };
  const delta = isText
    ? { type: "text_delta", text: reply }
    : { type: "input_json_delta", partial_json: JSON.stringify(reply) };
  return [
    {
      type: "message_start",
      message: { id, type: "message", role: "assistant", model: "scripted", content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: isText ? "end_turn" : "tool_use" }, usage },
    { type: "message_stop" },
  ];
}

/** Stands in for Anthropic's streaming Messages API on this machine, until the process ends. Resolves to its address. */
export async function scriptedEndpoint(answer: (messages: BetaMessageParam[]) => Reply): Promise<string> {
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return void response.writeHead(404).end();
    const { messages } = (await json(request)) as { messages: BetaMessageParam[] };
    response.writeHead(200, { "content-type": "text/event-stream", connection: "close" });
    for (const event of eventsOf(answer(messages)))
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
