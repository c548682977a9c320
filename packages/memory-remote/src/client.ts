import { MemoryError, type MemoryErrorCode, redactError, withTimeout } from "@casemem/core";
import { OPERATIONS, STORE_METHODS } from "@casemem/core/internal";
import type { Settings } from "./settings.js";

/** Only these are sent again after a broken connection. Any other call may have taken effect. */
const READS = new Set([
  "describe",
  "listHeldTenants",
  ...STORE_METHODS.filter((method) => OPERATIONS[method].kind === "read"),
]);

/** One request stands for as many round trips to the database as these need. */
const JOBS = new Set<string>([
  ...STORE_METHODS.filter((method) => OPERATIONS[method].isLong),
  "redactMentions",
]);
const SHORTEST_JOB_WAIT_MS = 300_000;

interface Reply {
  status: number;
  text: string;
}

function parsed(text: string): { result?: unknown; code?: unknown; message?: unknown; held?: unknown } {
  try {
    return Object(JSON.parse(text));
  } catch {
    return {};
  }
}

/** For a call that the server itself did not answer. Unless it was turned away, it may have arrived. */
function unanswered(method: string, error: MemoryError): MemoryError {
  const { code, message, cause } = error;
  const isRefused = (cause as NodeJS.ErrnoException | undefined)?.code === "ECONNREFUSED";
  if (READS.has(method) || code !== "UNAVAILABLE" || isRefused) return error;
  return new MemoryError(code, `${message} The change may or may not have been made.`, { cause });
}

/** Calls the server's native API. */
export class Client {
  readonly #settings: Settings;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** `method` decides how long it waits, and whether it may be sent again. */
  async call<Result>(method: string, request: unknown, route: string = method): Promise<Result> {
    const { location, timeoutMs } = this.#settings;
    const body = JSON.stringify(request);
    const waitMs = JOBS.has(method) ? Math.max(timeoutMs, SHORTEST_JOB_WAIT_MS) : timeoutMs;
    const reply = await withTimeout(location, waitMs, async (signal) => {
      const send = (): Promise<Reply> => this.#send(route, body, signal);
      try {
        // A frozen process wakes to connections that the server has closed.
        return await (READS.has(method) ? send().catch(send) : send());
      } catch (error) {
        throw this.#unreachable(error as Error);
      }
    }).catch((error: MemoryError) => Promise.reject(unanswered(method, error)));
    const { result, code, message, held } = parsed(reply.text);
    if (reply.status === 200 && result !== undefined) return result as Result;
    if (typeof code !== "string" || typeof message !== "string" || !/^[A-Z_]+$/.test(code))
      throw unanswered(method, this.#foreign(reply.status));
    // It is the server's store that is closing, and not this one.
    throw new MemoryError(code === "CLOSED" ? "UNAVAILABLE" : (code as MemoryErrorCode), message, {
      held: held === true,
    });
  }

  async #send(method: string, body: string, signal: AbortSignal): Promise<Reply> {
    const { baseUrl, apiKey } = this.#settings;
    const response = await fetch(`${baseUrl}/casemem/v1/${method}`, {
      method: "POST",
      headers: { authorization: `Bearer ${apiKey}`, "content-type": "application/json" },
      body,
      // Following a redirect would hand the text to another address.
      redirect: "manual",
      signal,
    });
    return { status: response.status, text: await response.text() };
  }

  #unreachable(error: Error): MemoryError {
    const cause = redactError(error.cause ?? error);
    return new MemoryError(
      "UNAVAILABLE",
      `${this.#settings.location} cannot be reached (${cause.code ?? cause.name}). Check that it is running, then try again.`,
      { cause },
    );
  }

  /** For a reply that is not the server's own, but that of a proxy or of some other program. */
  #foreign(status: number): MemoryError {
    const answered = `${this.#settings.location} answered with HTTP ${status}, and not as a casemem server does.`;
    if (status === 413)
      return new MemoryError("INVALID_INPUT", `${answered} A proxy may limit the size of requests.`);
    if (status < 300 || status === 408 || status === 429 || status >= 500)
      return new MemoryError("UNAVAILABLE", `${answered} Check the address and what stands in front of it.`);
    return new MemoryError("BAD_CONFIG", `${answered} Check that the address leads straight to one.`);
  }
}
