import { setTimeout as sleep } from "node:timers/promises";
import pRetry from "p-retry";
import { MemoryError, redactError } from "../spi/errors.js";
import { isPassing, retryAfterMs } from "../spi/retry-after.js";
import { withTimeout } from "../spi/timeout.js";
import { keyVariable, type ServiceSettings } from "./settings.js";

const RETRIES = 2;
const BACKOFF = { minTimeout: 50, maxTimeout: 200, randomize: true };
/** The services' own refusals have this shape. A proxy's 404 must not read as "already gone". */
const isOwnRefusal = (body: unknown): boolean => typeof Object(body).detail === "string";
/** Mem0 passes on its embedder's refusal of a text as a 502, which is no outage. */
const isEmbedderRefusal = (body: unknown): boolean => Object(body).code === "provider_bad_request";

export interface ServiceCall<T> {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** With any query string. */
  path: string;
  body?: unknown;
  reply: (value: unknown) => value is T;
  /** Marks a POST that does no harm when repeated. Other methods are taken to be safe. */
  safe?: boolean;
}

interface Reply {
  status: number;
  retryAfter: string | null;
  body: unknown;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A reply that says to try again. */
class Busy extends Error {
  readonly reply: Reply;

  constructor(reply: Reply) {
    super(`HTTP ${reply.status}`);
    this.reply = reply;
  }
}

/** JSON over HTTP. A call and its retries share one `timeoutMs`, and no error holds a body or a key. */
export class ServiceClient {
  readonly #settings: ServiceSettings;
  readonly #headers: Record<string, string>;
  #hasAnswered = false;

  /** The key goes in `keyHeader`, or else as a bearer token. */
  constructor(settings: ServiceSettings, keyHeader?: string) {
    const { apiKey } = settings;
    this.#settings = settings;
    this.#headers = { accept: "application/json", "content-type": "application/json" };
    if (apiKey) this.#headers[keyHeader ?? "authorization"] = keyHeader ? apiKey : `Bearer ${apiKey}`;
  }

  async call<T>(call: ServiceCall<T>): Promise<T> {
    return this.#accept(call, await this.#send(call));
  }

  /** As `call`, but resolves to the status when the service refuses with one of `statuses`. */
  async callUnless<T, const Status extends number>(
    statuses: Status[],
    call: ServiceCall<T>,
  ): Promise<T | Status> {
    const reply = await this.#send(call);
    const expected = statuses.find((status) => status === reply.status);
    return expected !== undefined && isOwnRefusal(reply.body) ? expected : this.#accept(call, reply);
  }

  /** For a reply that has the right shape and still cannot be true. */
  malformed(): MemoryError {
    const { location, name } = this.#settings;
    return new MemoryError(
      "UNAVAILABLE",
      `${location} sent a malformed reply. Check that it is a supported ${name} server.`,
    );
  }

  #send(call: ServiceCall<unknown>): Promise<Reply> {
    const { location, timeoutMs } = this.#settings;
    const retries = call.method !== "POST" || call.safe ? RETRIES : 0;
    const deadline = performance.now() + timeoutMs;
    return withTimeout(location, timeoutMs, (signal) => {
      const attempt = async (): Promise<Reply> => {
        const reply = await this.#exchange(call, signal).catch((failure: unknown) => {
          throw this.#unreachable(failure);
        });
        if (isPassing(reply.status) && !isEmbedderRefusal(reply.body)) throw new Busy(reply);
        return reply;
      };
      // A pause that outlasted the deadline would report a timeout in place of the real trouble.
      const shouldRetry = ({ error }: { error: Error }): boolean | Promise<boolean> => {
        const asked = error instanceof Busy ? retryAfterMs(error.reply.retryAfter) : 0;
        return performance.now() + asked + BACKOFF.maxTimeout < deadline && sleep(asked, true, { signal });
      };
      return pRetry(attempt, { ...BACKOFF, retries, signal, shouldRetry }).catch((error: unknown) =>
        error instanceof Busy ? error.reply : Promise.reject(error),
      );
    });
  }

  async #exchange({ method, path, body }: ServiceCall<unknown>, signal: AbortSignal): Promise<Reply> {
    const response = await fetch(this.#settings.baseUrl + path, {
      method,
      headers: this.#headers,
      body: body === undefined ? undefined : JSON.stringify(body),
      // Following a redirect would hand the key and the text to another address.
      redirect: "manual",
      signal,
    });
    this.#hasAnswered = true;
    const retryAfter = response.headers.get("retry-after");
    return { status: response.status, retryAfter, body: parseJson(await response.text()) };
  }

  #unreachable(failure: unknown): MemoryError {
    const redacted = redactError((failure as Error).cause ?? failure);
    // A parser's error carries the bytes that it choked on, which may echo the key.
    const isOpening = !this.#hasAnswered && /^E[A-Z_]+$/.test(String(redacted.code));
    return new MemoryError(
      "UNAVAILABLE",
      `${this.#settings.location} cannot be reached (${redacted.code ?? redacted.name}). Check that it is running, then try again.`,
      { cause: isOpening ? failure : redacted },
    );
  }

  #accept<T>(call: ServiceCall<T>, { status, body, retryAfter }: Reply): T {
    if (status >= 200 && status < 300) {
      if (body !== undefined && call.reply(body)) return body;
      throw this.malformed();
    }
    const { location, name } = this.#settings;
    const answered = `${location} answered a ${call.method} with HTTP ${status}.`;
    if (status === 401 || status === 403) {
      throw new MemoryError(
        "BAD_CONFIG",
        `${answered} Set apiKey or ${keyVariable(name)} to a key that it accepts.`,
      );
    }
    if ([400, 413, 422].includes(status) || isEmbedderRefusal(body)) {
      throw new MemoryError(
        "INVALID_INPUT",
        `${answered} The text or question may be past the limits of the service or its embedder: see its log.`,
      );
    }
    if (status < 400 || status === 404 || status === 405) {
      throw new MemoryError(
        "BAD_CONFIG",
        `${answered} Check that the URL leads straight to a ${name} server.`,
      );
    }
    const seconds = Math.ceil(retryAfterMs(retryAfter) / 1000);
    throw new MemoryError(
      "UNAVAILABLE",
      `${answered} Check its log, and try again ${seconds > 0 ? `in ${seconds} s` : "later"}.`,
    );
  }
}
