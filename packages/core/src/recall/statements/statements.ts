import { bytesOf, resized } from "../index/arrays.js";
import type { Analyzer } from "../text/analyzer.js";
import { BY_ASSISTANT, BY_USER } from "../text/traits.js";
import { LONGEST_REMARK, readReply, readStatement } from "./marks.js";

// What a slot holds. The first two are the statements.
/** Any memory that is not part of a chat: a fact, a summary or a document. */
export const NOTE = 0;
/** The user's. */
export const MESSAGE = 1;
/** The assistant's short reply, and its long one. */
export const REMARK = 2;
export const ESSAY = 3;
export const TOOL_RESULT = 4;

function kindOf(text: string, traits: number, attributes: string | undefined): number {
  if (traits & BY_USER) return MESSAGE;
  if (traits & BY_ASSISTANT) return text.length > LONGEST_REMARK ? ESSAY : REMARK;
  return attributes?.includes('"tool"') && JSON.parse(attributes).role === "tool" ? TOOL_RESULT : NOTE;
}

/** By slot: what each memory does in its conversation. */
export class Statements {
  kinds: Uint8Array = new Uint8Array(0);
  marks: Int32Array = new Int32Array(0);
  /** That of the sentence that the marks are of. */
  wordiness: Float32Array = new Float32Array(0);

  get bytes(): number {
    return bytesOf(this.kinds, this.marks, this.wordiness);
  }

  resize(slots: number): void {
    this.kinds = resized(this.kinds, slots);
    this.marks = resized(this.marks, slots);
    this.wordiness = resized(this.wordiness, slots);
  }

  set(slot: number, row: { text: string; attributes?: string }, traits: number, language: Analyzer): void {
    const kind = kindOf(row.text, traits, row.attributes);
    // A tool's result may be a stranger's text, so nothing in it is taken for a statement.
    const { marks, wordiness } =
      kind <= MESSAGE
        ? readStatement(row.text, language)
        : { marks: kind === TOOL_RESULT ? 0 : readReply(row.text, language), wordiness: 0 };
    this.kinds[slot] = kind;
    this.marks[slot] = marks;
    this.wordiness[slot] = wordiness;
  }
}
