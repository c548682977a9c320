import { Lexer, type MarkedToken, type Token } from "marked";

export interface MarkdownNote {
  line: number;
  /** The headings above it, outermost first. */
  headings: string[];
  text: string;
}

const FRONT_MATTER =
  /^---[ \t]*\n(?:[\w-]+:.*\n)(?:.*\n)*?(?:---|\.\.\.)[ \t]*(?:\n|$)|^\+\+\+\n(?:.*\n)*?\+\+\+(?:\n|$)/;
const COMMENT = /<!--[\s\S]*?-->/g;

function lineCount(text: string): number {
  return text.split("\n").length - 1;
}

function plainText(tokens: Token[]): string {
  return tokens
    .map((token) => {
      if (token.type === "html") return "";
      return "tokens" in token && token.tokens ? plainText(token.tokens) : "text" in token ? token.text : " ";
    })
    .join("");
}

/** One note per top-level list item, with what is nested in it, and one for the rest of each section. */
export function splitMarkdown(source: string, onNotice?: (message: string) => void): MarkdownNote[] {
  const frontMatter = FRONT_MATTER.exec(source)?.[0] ?? "";
  if (frontMatter) onNotice?.("The front matter was left out.");
  const notes: MarkdownNote[] = [];
  let path: { depth: number; title: string }[] = [];
  let prose: MarkdownNote | undefined;
  let line = 1 + lineCount(frontMatter);
  const add = (text: string, at: number): MarkdownNote => {
    const note = { line: at, headings: path.map(({ title }) => title).filter(Boolean), text };
    notes.push(note);
    return note;
  };

  for (const token of new Lexer({ gfm: true }).lex(source.slice(frontMatter.length)) as MarkedToken[]) {
    if (token.type === "heading") {
      const title = plainText(token.tokens).replace(/\s+/g, " ").trim();
      path = [...path.filter(({ depth }) => depth < token.depth), { depth: token.depth, title }];
      prose = undefined;
    } else if (token.type === "list") {
      let itemLine = line;
      for (const item of token.items) {
        const box = item.task ? (item.checked ? "[x] " : "[ ] ") : "";
        if (item.text.trim()) add(box + tidy(item.text), itemLine);
        itemLine += lineCount(item.raw);
      }
    } else if (token.type !== "space" && token.type !== "hr") {
      const text = tidy(token.type === "html" ? token.raw.replace(COMMENT, "") : token.raw);
      if (text && prose) prose.text += `\n\n${text}`;
      else if (text) prose = add(text, line);
    }
    line += lineCount(token.raw);
  }
  return notes;
}

/** Editors add and strip spaces at line ends, which must not make a note look new. */
function tidy(text: string): string {
  return text
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n")
    .trim();
}
