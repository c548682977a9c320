import { setTimeout as sleep } from "node:timers/promises";
import pRetry from "p-retry";
import { MemoryError, toMemoryError } from "../spi/errors.js";
import { isPassing, retryAfterMs } from "../spi/retry-after.js";
import { requireOption } from "../validate/options.js";

/** A server is not waited for longer than this, which leaves time for its answer within the default timeout. */
const PATIENCE_MS = 8_000;
/** A rate limit takes time to lift, so its pause starts here and doubles. Any other fault gets a few quick tries. */
const FIRST_BACK_OFF_MS = 500;
const QUICK_TRIES = 3;
const RETRY = { retries: 10, minTimeout: 50, maxTimeout: 200, randomize: true };

interface Answer {
  status: number;
  body: string;
}

/** Servers count in tokens, and word this refusal in many ways. llama.cpp reports it as a fault of its own. */
export function mayBeTooLong({ status, body }: Answer): boolean {
  return [400, 413, 422].includes(status) || (status === 500 && /too (large|long)|context length/.test(body));
}

/** An answer that says to try again. */
class Busy extends Error {
  readonly waitMs: number;
  readonly isLastTry: boolean;

  constructor({ status, headers }: Response, tries: number) {
    const askedMs = retryAfterMs(headers.get("retry-after"));
    super(`answered ${status}. Try again ${askedMs > 0 ? `in ${Math.ceil(askedMs / 1000)} s` : "later"}.`);
    // Random in part, so that callers who were refused together do not return together.
    const backOffMs = FIRST_BACK_OFF_MS * 2 ** (tries - 1) * (1 + Math.random() / 2);
    this.waitMs = askedMs || (status === 429 ? backOffMs : 0);
    this.isLastTry = status !== 429 && tries >= QUICK_TRIES;
  }
}

/** Sends the request, and again while the server says that it is busy. */
function post(endpoint: URL, request: RequestInit & { signal: AbortSignal }): Promise<Answer> {
  const { signal } = request;
  const deadline = performance.now() + PATIENCE_MS;
  async function attempt(tries: number): Promise<Answer> {
    const response = await fetch(endpoint, { ...request, method: "POST", redirect: "manual" });
    const answer = { status: response.status, body: await response.text() };
    if (isPassing(answer.status) && !mayBeTooLong(answer)) throw new Busy(response, tries);
    return answer;
  }
  const shouldRetry = ({ error }: { error: Error }): boolean | Promise<boolean> =>
    error instanceof Busy &&
    !error.isLastTry &&
    performance.now() + error.waitMs < deadline &&
    sleep(error.waitMs, true, { signal });
  return pRetry(attempt, { ...RETRY, signal, shouldRetry });
}

function urlOf(baseUrl: string, route: string): URL {
  const url = URL.canParse(baseUrl) ? new URL(baseUrl) : undefined;
  const valid = url !== undefined && /^https?:$/.test(url.protocol) && url.username + url.password === "";
  requireOption(valid, "baseUrl", "an http or https URL without credentials");
  const endpoint = url as URL;
  const root = endpoint.pathname.replace(/\/+$/, "") || "/v1";
  endpoint.pathname = root.endsWith(`/${route}`) ? root : `${root}/${route}`;
  return endpoint;
}

export interface OpenAiEndpoint {
  /** What a message calls it. */
  name: string;
  send(body: object, signal: AbortSignal): Promise<Answer>;
}

/** One route of an API that speaks OpenAI's protocol. */
export function openAiEndpoint(
  route: "embeddings" | "chat/completions",
  { baseUrl, apiKey }: { baseUrl: string; apiKey?: string },
): OpenAiEndpoint {
  const url = urlOf(baseUrl, route);
  const name = `The ${route} endpoint at ${url.host}`;
  const headers = {
    "content-type": "application/json",
    ...(apiKey && { authorization: `Bearer ${apiKey}` }),
  };
  return {
    name,
    send: (body, signal) =>
      post(url, { headers, body: JSON.stringify(body), signal }).catch((error: Error) => {
        if (error instanceof Busy) throw new MemoryError("UNAVAILABLE", `${name} ${error.message}`);
        throw toMemoryError(error.cause ?? error, name);
      }),
  };
}
