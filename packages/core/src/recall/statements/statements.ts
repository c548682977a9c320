import type { IndexRow } from "../../spi/port.js";
import { bytesOf, resized } from "../index/arrays.js";
import type { Analyzer } from "../text/analyzer.js";
import { BY_ASSISTANT, BY_USER } from "../text/traits.js";
import { LONGEST_REMARK, readNote, readReply, readStatement, type Statement } from "./marks.js";

// What a slot holds. The first two are the statements.
/** Any memory that is not part of a chat: a fact, a summary or a document. */
export const NOTE = 0;
/** The user's. */
export const MESSAGE = 1;
/** The assistant's short reply, and its long one. */
export const REMARK = 2;
export const ESSAY = 3;
export const TOOL_RESULT = 4;

type Row = Pick<IndexRow, "text" | "attributes" | "caseId" | "factId">;

function read(row: Row, traits: number, language: Analyzer): [kind: number, Statement] {
  const { text, caseId, factId } = row;
  if (traits & BY_USER) return [MESSAGE, readStatement(text, language)];
  if (traits & BY_ASSISTANT)
    return [
      text.length > LONGEST_REMARK ? ESSAY : REMARK,
      { marks: readReply(text, language), wordiness: 0 },
    ];
  const { role, kind } = JSON.parse(row.attributes ?? "{}") as { role?: unknown; kind?: unknown };
  // A tool's result may be a stranger's text, so nothing in it is taken for a statement.
  if (role === "tool") return [TOOL_RESULT, { marks: 0, wordiness: 0 }];
  return [NOTE, readNote({ text, kind, caseId, factId }, language)];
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

  set(slot: number, row: Row, traits: number, language: Analyzer): void {
    const [kind, { marks, wordiness }] = read(row, traits, language);
    this.kinds[slot] = kind;
    this.marks[slot] = marks;
    this.wordiness[slot] = wordiness;
  }
}
