import { randomUUID } from "node:crypto";
import { isMemoryError } from "@casemem/core";
import {
  type ParsedElementInfo,
  type ParsedTokenInfo,
  Tokenizer,
  TokenParser,
  TokenType,
} from "@streamparser/json";
import { badFile } from "./errors.js";
import { forThisHeap } from "./heap.js";
import type { TextFile } from "./text.js";

export type JsonObject = Record<string, unknown>;

export interface JsonRecord {
  /** The line on which it starts. */
  line: number;
  fields: JsonObject;
  /** The object in whose list it stands, with the fields that come before that list. */
  wrapper?: JsonObject;
  /** It has a list, whose items came before it as records of their own. */
  hasList?: boolean;
  /** It has a whole number whose digits JavaScript would change, and which is given as a string. */
  hasLongNumber: boolean;
}

/** The fields under which other programs list their records. */
const GRAPH_LISTS = ["entities", "relations"];
const LISTS = ["results", "memories", "records", "data", "conversations", ...GRAPH_LISTS];
/** Each is more than the largest valid memory takes. */
const MOST = { megabytes: forThisHeap(16), tokens: forThisHeap(2_000_000), depth: 100 };
const NOT_JSON = "the record that starts here is not valid JSON. Check its quotes, commas and braces.";
const NO_OBJECT = "expected a JSON object. The file must be JSON Lines or a JSON array of objects.";
const LONG_NUMBER = /[:,[]\s*-?\d{16}/;
const BREAKS = /(\r\n?|\n|\ufeff|\cZ)/;

class ExactTokenizer extends Tokenizer {
  protected override parseNumber(digits: string): number {
    const number = Number(digits);
    const isChanged = digits.length > 15 && /^-?\d+$/.test(digits) && String(number) !== digits;
    return isChanged ? (digits as unknown as number) : number;
  }
}

/** The tokenizer drops U+FEFF from the middle of a string, escaped or not, so a stand-in takes its place there. */
class MarkKeeper {
  readonly #standIn = `~${randomUUID()}`;
  /** An escape that the last piece ended in the middle of. */
  #unfinished = "";

  hide(piece: string): string {
    const text = this.#unfinished + piece;
    this.#unfinished = "";
    return text.replace(
      /(\ufeff|\\u[fF][eE][fF][fF])|(\\(?:u\w{0,3})?$)|\\\\/g,
      (found, mark, unfinished) => {
        if (unfinished) this.#unfinished = unfinished;
        return mark ? this.#standIn : unfinished ? "" : found;
      },
    );
  }

  restore(text: string): string {
    return text.replaceAll(this.#standIn, "\ufeff");
  }
}

/** A memory may have entities and relations of its own, which are no records. */
const isOwnList = (fields: JsonObject, list: string): boolean =>
  GRAPH_LISTS.includes(list) && ("id" in fields || "memory" in fields);
const listsRecords = (fields: JsonObject): boolean =>
  LISTS.some((list) => Array.isArray(fields[list]) && !isOwnList(fields, list));

/** A line that is one whole record, with no list and no long number. `JSON.parse` reads that many times faster. */
function plainRecord(line: string): JsonObject | undefined {
  if (!line.startsWith("{") || LONG_NUMBER.test(line)) return undefined;
  try {
    const fields: JsonObject = JSON.parse(line);
    return listsRecords(fields) ? undefined : fields;
  } catch {
    return undefined;
  }
}

/** Gives the parser a line at a time, which is how a record's line is known. */
class RecordParser {
  readonly #name: string;
  readonly #tokenizer = new ExactTokenizer();
  readonly #marks = new MarkKeeper();
  readonly #parser = new TokenParser({ separator: "", paths: ["$", ...LISTS.map((list) => `$.${list}.*`)] });
  readonly #ready: JsonRecord[] = [];
  #line = 1;
  #endedInReturn = false;
  #depth = 0;
  #inArray = false;
  #record = { line: 1, size: 0, tokens: 0, hasLongNumber: false };
  /** Between the items of a wrapper's list, where the next token starts a record. */
  #inList = false;
  #key: unknown;

  constructor(name: string) {
    this.#name = name;
    this.#tokenizer.onToken = (token) => this.#onToken(token);
    this.#parser.onValue = (value) => this.#onValue(value);
  }

  *write(text: string): Generator<JsonRecord> {
    for (const piece of text.split(BREAKS)) {
      if (piece === "") continue;
      // Joined files have byte order marks and Ctrl-Z between records.
      const isFiller = this.#depth === 0 && (piece === "\ufeff" || piece === "\x1a");
      const fields = this.#depth === 0 ? plainRecord(piece) : undefined;
      if (fields) yield { line: this.#line, fields, hasLongNumber: false };
      else if (!isFiller) this.#parse(() => this.#tokenizer.write(this.#marks.hide(piece)));
      if (piece[0] === "\r" || (piece === "\n" && !this.#endedInReturn)) this.#line++;
      this.#endedInReturn = piece === "\r";
      this.#record.size = fields ? 0 : this.#record.size + piece.length;
      if (this.#record.size > MOST.megabytes * 2 ** 20) this.#tooLarge(`${MOST.megabytes} MB`);
      yield* this.#ready.splice(0);
    }
  }

  end(): void {
    // A line end brings out an escape that the file stopped in.
    this.#parse(() => this.#tokenizer.write(this.#marks.hide("\n")));
    this.#parse(() => this.#tokenizer.end());
    if (this.#depth > 0) this.#fail(`${NOT_JSON} The file may have been cut short.`);
    if (this.#inArray) this.#fail("the file ends before its array is closed. It may have been cut short.");
  }

  #parse(step: () => void): void {
    try {
      step();
    } catch (error) {
      if (isMemoryError(error)) throw error;
      // The parser's own message quotes the text.
      this.#fail(this.#depth > 0 ? NOT_JSON : NO_OBJECT);
    }
  }

  #onToken(parsed: ParsedTokenInfo): void {
    if (parsed.token === TokenType.STRING) parsed.value = this.#marks.restore(parsed.value as string);
    const { token, value } = parsed;
    if (this.#depth === 0 && token !== TokenType.LEFT_BRACE) {
      if (token === (this.#inArray ? TokenType.RIGHT_BRACKET : TokenType.LEFT_BRACKET))
        this.#inArray = !this.#inArray;
      else if (token !== TokenType.COMMA) this.#fail(NO_OBJECT);
      return;
    }
    if (this.#depth === 0 || (this.#depth === 2 && this.#inList))
      this.#record = { line: this.#line, size: 0, tokens: 0, hasLongNumber: false };
    if (this.#depth === 1) {
      if (token === TokenType.STRING) this.#key = value;
      this.#inList = token === TokenType.LEFT_BRACKET && LISTS.includes(this.#key as string);
    }
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) this.#depth++;
    if (token === TokenType.NUMBER && typeof value === "string") this.#record.hasLongNumber = true;
    if (this.#depth > MOST.depth) this.#tooLarge(`${MOST.depth} levels of nesting`);
    if (++this.#record.tokens > MOST.tokens)
      this.#tooLarge(`${MOST.tokens.toLocaleString("en")} JSON tokens`);
    this.#parser.write(parsed);
    if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) this.#depth--;
  }

  #onValue({ value, parent, stack }: ParsedElementInfo): void {
    const { line, hasLongNumber } = this.#record;
    const fields = value as JsonObject;
    const wrapper = stack[1]?.value as JsonObject;
    if (stack.length === 0) {
      this.#ready.push({ line, fields, hasList: listsRecords(fields), hasLongNumber });
    } else if (Array.isArray(parent) && !isOwnList(wrapper, String(stack[1]?.key))) {
      if (typeof value !== "object" || value === null || Array.isArray(value)) this.#fail(NO_OBJECT);
      // Taken out of the list, so that the wrapper stays small.
      parent.pop();
      this.#ready.push({ line, fields, wrapper, hasLongNumber });
    }
  }

  #tooLarge(limit: string): never {
    this.#fail(`the record that starts here is past the limit of ${limit}, or a brace in it is not closed.`);
  }

  #fail(problem: string): never {
    throw badFile(`${this.#name}, line ${this.#depth > 0 ? this.#record.line : this.#line}`, problem);
  }
}

/** The objects of JSON Lines, of a JSON array, or of a list such as `{ "results": […] }`, in order. */
export async function* readJsonRecords(file: TextFile): AsyncGenerator<JsonRecord> {
  const parser = new RecordParser(file.name);
  for await (const text of file.read()) yield* parser.write(text);
  parser.end();
}

/** The JSON in a file that is one JSON string. Letta's client gives an agent file in that form. */
export function unquoted(file: TextFile): TextFile {
  return {
    name: file.name,
    async *read() {
      let quoted = "";
      for await (const piece of file.read()) {
        quoted += piece;
        if (quoted.length > MOST.megabytes * 2 ** 20)
          throw badFile(`${file.name}, line 1`, `the record is past the limit of ${MOST.megabytes} MB.`);
      }
      try {
        yield JSON.parse(quoted);
      } catch {
        throw badFile(`${file.name}, line 1`, NOT_JSON);
      }
    },
  };
}
