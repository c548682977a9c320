import { jsonLengthOf } from "@casemem/core/internal";
import type { Context } from "hono";
import type { Share } from "../load/shares.js";

/** About this much JSON is written in one step. */
const STEP_CHARACTERS = 2 ** 20;

/** The value's JSON, in pieces of which none is much longer than a step or than its longest string. */
function* piecesOf(value: unknown): Generator<string> {
  if (typeof value !== "object" || jsonLengthOf(value, STEP_CHARACTERS) <= STEP_CHARACTERS)
    return yield JSON.stringify(value ?? null);
  const isList = Array.isArray(value);
  const entries = Object.entries(value as object).filter(([, item]) => isList || item !== undefined);
  yield isList ? "[" : "{";
  for (const [at, [name, item]] of entries.entries()) {
    yield `${at > 0 ? "," : ""}${isList ? "" : `${JSON.stringify(name)}:`}`;
    yield* piecesOf(item);
  }
  yield isList ? "]" : "}";
}

/** A large reply is written in turns, and waits for a slow client as bytes, outside the heap. */
export async function replyWith(c: Context, value: unknown, { turn }: Share): Promise<Response> {
  const headers = { "Content-Type": "application/json" };
  const chunks: Uint8Array[] = [];
  let text = "";
  for (const piece of piecesOf(value)) {
    if (text.length >= STEP_CHARACTERS) {
      chunks.push(Buffer.from(text));
      text = "";
      await turn();
    }
    text += piece;
  }
  if (chunks.length === 0) return c.body(text, 200, headers);
  return c.body(ReadableStream.from([...chunks, Buffer.from(text)]), 200, headers);
}
