import { Lexer, type MarkedToken, marked, type Token, type Tokens } from "marked";
import { badFile } from "./errors.js";
import { forThisHeap } from "./heap.js";
import type { TextLimits } from "./text.js";

export interface MarkdownNote {
  line: number;
  /** The headings above it, outermost first. */
  headings: string[];
  text: string;
  /** The text without a lead-in that is loose, or from before a cut in its list. Its id is made from this. */
  ownText: string;
}

export const MARKDOWN_LIMITS: TextLimits = { lines: forThisHeap(50_000), megabytes: forThisHeap(1) };
const MAX_DEPTH = 20;

/** Some agents part their notes by lines of §. As a comment, such a line ends a paragraph or a list. */
const PARTING = "<!--§-->";
const YAML_BLOCK = /^---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const TOML_BLOCK = /^\+\+\+\n(?:.*\n)*?\+\+\+(?:\n|$)/;
const YAML_KEY = /^["']?[\p{L}\p{N}_$][\p{L}\p{N}_ .-]*["']?:(?:\s+(.*))?$/u;
const COMMENT = /<!--[\s\S]*?-->/g;
/** Any other tag in a heading is more likely a type or a placeholder, as in `Vec<String>`. */
const MARKUP = /^<(!--|\/?(a|b|br|code|del|em|font|i|img|kbd|mark|s|small|span|strong|sub|sup|u)(?![\w-]))/;
/** A paragraph that ends in a colon, or is all bold. */
const LEAD_IN = /[:：][*_]*$|^(\*\*|__)[^*_]+\1$/;
/** A line that is no sentence, or that points at what follows. It may say more than that, so it also stays in its section. */
const LOOSE_LEAD_IN = /^.*(\p{L}|\b(following|these|below)\b[^.\n]*\.)$/u;
const LONGEST_LEAD_IN = 500;

function lineCount(text: string): number {
  return text.split("\n").length - 1;
}

/** Notes may stand between two rules too, so the lines must have the shape of a YAML mapping. */
function frontMatterOf(source: string): string {
  const [block, body] = YAML_BLOCK.exec(source) ?? [];
  if (block === undefined || body === undefined) return TOML_BLOCK.exec(source)?.[0] ?? "";
  let key: RegExpExecArray | null = null;
  for (const line of body.split("\n")) {
    const continues = key && (/^[\s\]}]/.test(line) || (line.startsWith("-") && !key[1]));
    if (continues || /^\s*(#|$)/.test(line)) continue;
    key = YAML_KEY.exec(line);
    if (key === null) return "";
  }
  return key ? block : "";
}

/** The parser copies a block's text at each level, so deep nesting would fill the heap before the stack. */
class ShallowLexer extends Lexer {
  #depth = 0;
  #inHeading = false;

  override blockTokens<T extends Token[]>(source: string, tokens?: T, lastParagraphClipped?: boolean): T {
    if (this.#depth++ > MAX_DEPTH) throw new RangeError("Nested too deeply");
    const result = super.blockTokens(source, tokens, lastParagraphClipped);
    this.#depth--;
    return result as T;
  }

  /** Inline markup is costly to parse, and matters only in a heading or where it may hold a comment. */
  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    return this.#inHeading || source.includes("<!--") ? super.inlineTokens(source, tokens) : tokens;
  }

  blocksOf(source: string): MarkedToken[] {
    const tokens = this.lex(source) as MarkedToken[];
    this.#inHeading = true;
    for (const token of tokens) if (token.type === "heading") token.tokens = this.inlineTokens(token.text);
    return tokens;
  }
}

function lex(source: string, name: string): MarkedToken[] {
  try {
    return new ShallowLexer({ gfm: true }).blocksOf(source.replace(/^§[^\S\n]*$/gm, PARTING));
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw badFile(
      name,
      `its quotes or lists are nested past the limit of ${MAX_DEPTH} levels. Flatten them.`,
    );
  }
}

function isParting({ type, raw }: MarkedToken): boolean {
  return type === "html" && raw.trim() === PARTING;
}

function plainText(tokens: Token[]): string {
  return tokens
    .map((token) => {
      if (token.type === "html") return MARKUP.test(token.raw) ? "" : token.raw;
      return "tokens" in token && token.tokens ? plainText(token.tokens) : "text" in token ? token.text : " ";
    })
    .join("");
}

/** The token's text without the comments that the parser found in it. Those in code are text. */
function textOf(token: Token): string {
  let text: string = token.type === "list_item" ? token.text : token.raw;
  void marked.walkTokens(text.includes("<!--") ? [token] : [], ({ type, raw }) => {
    if (type === "html") for (const comment of raw.match(COMMENT) ?? []) text = text.replace(comment, "");
  });
  // Editors add and strip spaces at line ends, which must not make a note look new.
  return text
    .replaceAll(PARTING, "§")
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n")
    .trim();
}

/** Each item's text, or "" for an empty one. Numbers stay unless they only count, since "2019." is a fact. */
function itemTexts({ items }: Tokens.List): string[] {
  const markers = items.map(({ raw }) => /^\s*(\d+[.)])/.exec(raw)?.[1]);
  const onlyCount = markers.every((marker = "0", i) => Number.parseInt(marker, 10) <= i + 1);
  return items.map((item, i) => {
    const text = textOf(item);
    const box = item.task ? (item.checked ? "[x] " : "[ ] ") : "";
    return text && `${onlyCount ? "" : `${markers[i]} `}${box}${text}`;
  });
}

/** Whether a list comes after the token at `at`, with nothing but code between them. */
function listAfter(tokens: MarkedToken[], at: number): { acrossCode: boolean } | undefined {
  let acrossCode = false;
  for (let i = at + 1; i < tokens.length; i++) {
    const token = tokens[i] as MarkedToken;
    if (token.type === "list") return itemTexts(token).some(Boolean) ? { acrossCode } : undefined;
    if (token.type === "code") acrossCode = true;
    else if (textOf(token) !== "") break;
  }
  return undefined;
}

/** The list that a paragraph at `at` introduces, if any: without "Never:", an item says the opposite. */
function introduces(tokens: MarkedToken[], at: number, text: string): { acrossCode: boolean } | undefined {
  const isLeadIn = tokens[at]?.type === "paragraph" && text.length <= LONGEST_LEAD_IN && LEAD_IN.test(text);
  return isLeadIn ? listAfter(tokens, at) : undefined;
}

/** What a paragraph at `at` that has no colon lends to the items of a list right below it. */
function looseLeadIn(tokens: MarkedToken[], at: number, text: string): string {
  const isLeadIn =
    tokens[at]?.type === "paragraph" && text.length <= LONGEST_LEAD_IN && LOOSE_LEAD_IN.test(text);
  return isLeadIn && listAfter(tokens, at)?.acrossCode === false ? `${text.replace(/\.$/, "")}: ` : "";
}

/**
 * One note per top-level list item, with what is nested in it, and one for the rest of each section.
 * Where lines of § part the notes, a list stays in its note.
 */
export function splitMarkdown(
  source: string,
  name: string,
  onNotice?: (message: string) => void,
): MarkdownNote[] {
  const frontMatter = frontMatterOf(source);
  if (frontMatter) onNotice?.("The front matter was left out.");
  const notes: MarkdownNote[] = [];
  const emptyHeadings = new Set<number>();
  let path: { depth: number; title: string; line: number }[] = [];
  let prose: MarkdownNote | undefined;
  let leadIn = "";
  /** A lead-in that is no part of a note's id: a loose one, or one from before a code block that cut its list in two. */
  let carried = "";
  let line = 1 + lineCount(frontMatter);
  const add = (text: string, ownText: string, at: number): MarkdownNote => {
    const note = { line: at, headings: path.map(({ title }) => title).filter(Boolean), text, ownText };
    for (const heading of path) emptyHeadings.delete(heading.line);
    notes.push(note);
    return note;
  };

  const tokens = lex(source.slice(frontMatter.length), name);
  const isParted = tokens.some(isParting);
  for (const [i, token] of tokens.entries()) {
    if (token.type === "heading") {
      const title = plainText(token.tokens).replace(/\s+/g, " ").trim();
      path = [...path.filter(({ depth }) => depth < token.depth), { depth: token.depth, title, line }];
      emptyHeadings.add(line);
      prose = undefined;
    } else if (isParting(token)) prose = undefined;
    else if (token.type === "list" && !isParted) {
      const texts = itemTexts(token);
      let itemLine = line;
      for (const [j, item] of token.items.entries()) {
        if (texts[j]) add(carried + leadIn + texts[j], leadIn + texts[j], itemLine);
        itemLine += lineCount(item.raw);
      }
      carried = listAfter(tokens, i) ? carried + leadIn : "";
      leadIn = "";
    } else if (token.type !== "space" && token.type !== "hr") {
      const text = textOf(token);
      const list = isParted ? undefined : introduces(tokens, i, text);
      if (list) leadIn = `${text} `;
      // A code block needs its lead-in as much as the items do.
      if (text && (!list || list.acrossCode)) {
        const led = carried ? `${carried.trimEnd()}\n\n${text}` : text;
        if (prose) {
          prose.text += `\n\n${led}`;
          prose.ownText += `\n\n${text}`;
        } else prose = add(led, text, line);
      }
      if (!list && !isParted) carried ||= looseLeadIn(tokens, i, text);
    }
    line += lineCount(token.raw);
  }
  if (emptyHeadings.size > 0) {
    const lines = [...emptyHeadings].slice(0, 10).join(", ") + (emptyHeadings.size > 10 ? ", …" : "");
    onNotice?.(
      `Headings with nothing under them were left out (line${emptyHeadings.size > 1 ? "s" : ""} ${lines}).`,
    );
  }
  return notes;
}
