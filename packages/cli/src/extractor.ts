import { type Extractor, modelExtractor } from "@casemem/agents";
import { MemoryError } from "@casemem/core";
import { openAiEndpoint } from "@casemem/core/internal";
import { UsageError } from "./flags.js";

function contentOf(body: string): unknown {
  try {
    return JSON.parse(body).choices[0].message.content;
  } catch {
    return undefined;
  }
}

/**
 * The extractor for `--extractor`, else `CASEMEM_EXTRACTOR`. `stopped` cuts its requests off. No message quotes the
 * value, into which someone may have put a key, or a reply, which may echo the prompt.
 */
export function extractorOf(flag: string | undefined, stopped: AbortSignal): Extractor | undefined {
  const value = flag ?? process.env.CASEMEM_EXTRACTOR?.trim();
  if (!value) return undefined;
  const [baseUrl = "", ...query] = value.split("?");
  const { model, ...unknown } = Object.fromEntries(new URLSearchParams(query.join("?")));
  if (!/^https?:\/\/[^@#]+$/.test(baseUrl) || !model || Object.keys(unknown).length > 0)
    throw new UsageError(
      `${flag ? "--extractor" : "CASEMEM_EXTRACTOR"} must be a URL that names its model and nothing else, such as http://localhost:11434/v1?model=llama3.2. A key goes in CASEMEM_EXTRACTOR_API_KEY.`,
    );
  const apiKey = process.env.CASEMEM_EXTRACTOR_API_KEY?.trim();
  const { name, send } = openAiEndpoint("chat/completions", { baseUrl, apiKey });

  async function complete(prompt: string, { signal }: { signal: AbortSignal }): Promise<string> {
    // Nothing more is sent, since each service refuses settings that another needs.
    const request = { model, messages: [{ role: "user", content: prompt }] };
    const { status, body } = await send(request, AbortSignal.any([stopped, signal])).catch((error) => {
      throw stopped.aborted
        ? new MemoryError("CLOSED", "The server stopped before the model answered.")
        : error;
    });
    if (status !== 200)
      throw new MemoryError(
        "BAD_CONFIG",
        `${name} answered ${status}. Check its address, the model, the size of its context and CASEMEM_EXTRACTOR_API_KEY.`,
      );
    const content = contentOf(body);
    if (typeof content === "string") return content;
    throw new MemoryError("BAD_CONFIG", `${name} did not answer with a message. Check its address.`);
  }
  return modelExtractor({ complete });
}
