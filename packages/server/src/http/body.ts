import type { Context } from "hono";
import type { z } from "zod";
import type { Release } from "../load/budget.js";
import type { Share } from "../load/shares.js";
import { refusal } from "../refusal.js";
import { HttpError } from "./failure.js";
import { BodyParser, parseJson } from "./json.js";

/** The largest memory fits, even with every character escaped. */
export const DEFAULT_BODY_BYTES: number = 8 * 2 ** 20;
/** This much is parsed in one step, and needs no room in the budget. */
const STEP_BYTES = 65_536;

interface Terms {
  maxBytes: number;
  share: Share;
  /** A large body may have waited, or come slowly, until after its key was revoked. */
  checkKeyAgain(): Promise<unknown>;
}

const bodies = new WeakMap<Context, Body>();

/** One request's body. A large one holds its size in the budget from before it is read until the request ends. */
export class Body {
  readonly #c: Context;
  readonly #terms: Terms;
  readonly #declared: number | undefined;
  #release: Release | undefined;

  constructor(c: Context, terms: Terms) {
    const length = c.req.header("content-length");
    this.#c = c;
    this.#terms = terms;
    this.#declared = length === undefined ? undefined : Number(length);
    this.#checkSize(this.#declared ?? 0);
    bodies.set(c, this);
  }

  get isLarge(): boolean {
    return this.#release !== undefined;
  }

  async json(): Promise<unknown> {
    // To read it as a stream costs more than a small query does.
    if ((this.#declared ?? Infinity) <= STEP_BYTES) return parseJson(await this.#c.req.arrayBuffer());
    try {
      return await this.#parseInSteps();
    } catch (error) {
      // Many clients read no reply until they have sent the whole body.
      if (this.#declared !== undefined && this.isLarge) for await (const _dropped of this.#chunks());
      throw error;
    }
  }

  async #parseInSteps(): Promise<unknown> {
    const { maxBytes, share, checkKeyAgain } = this.#terms;
    const parser = new BodyParser();
    let bytes = 0;
    for await (const chunk of this.#chunks()) {
      bytes += chunk.length;
      this.#checkSize(bytes);
      if (bytes > STEP_BYTES)
        this.#release ??= await share.holdBytes(this.#declared ?? maxBytes, this.#c.req.raw.signal);
      for (let from = 0; from < chunk.length; from += STEP_BYTES) {
        await share.turn();
        parser.write(chunk.subarray(from, from + STEP_BYTES));
      }
    }
    if (this.isLarge) await checkKeyAgain();
    return parser.end();
  }

  release(): void {
    this.#release?.();
  }

  /** A refusal leaves the stream open, since to cancel it would close the connection before the reply. */
  async *#chunks(): AsyncGenerator<Uint8Array> {
    try {
      yield* this.#c.req.raw.body?.values({ preventCancel: true }) ?? [];
    } catch {
      throw new HttpError(400, "INVALID_INPUT", "The body broke off. Nothing was done.");
    }
  }

  #checkSize(bytes: number): void {
    const { maxBytes } = this.#terms;
    if (bytes <= maxBytes) return;
    const message = `The body is over the server's limit of ${maxBytes} bytes. Send less at a time.`;
    throw new HttpError(413, "INVALID_INPUT", message);
  }
}

/** Python sends `None` as null, and the schemas' own words for that do not say what to do. */
const absence: z.core.$ZodErrorMap = ({ code, input }) => {
  if (code !== "invalid_type") return undefined;
  if (input === null) return "is null. Give it a value, or leave it out if it is optional";
  return input === undefined ? "must be given" : undefined;
};

/** The request's JSON, as the schema gives it. No body counts as `{}`. */
export async function readBody<T>(c: Context, schema: z.ZodType<T>): Promise<T> {
  const body = bodies.get(c) as Body;
  const json = await body.json();
  // A large body may have a fault in each of a million values.
  const settings = { error: absence, abortEarly: body.isLarge };
  const { data, error } = schema.safeParse(json, settings);
  if (error) throw refusal("The request is not valid", error);
  return data;
}
