import { readFileSync } from "node:fs";

/** A question on a scope of a data set, with the strings that its answer needs. */
export interface ValueQuestion {
  /** The scope's name. */
  chat: string;
  question: string;
  values: { text: string; role: "user" | "assistant" }[];
}

const NUMBERS = "two three four five six seven eight nine ten eleven twelve".split(" ");
const NUMBER_WORD = new RegExp(`\\b(?:${NUMBERS.join("|")})\\b`, "g");

export function readValueQuestions(path: string): ValueQuestion[] {
  const lines = readFileSync(path, "utf8").trim().split("\n");
  return lines.map((line): ValueQuestion => JSON.parse(line)).filter(({ values }) => values.length > 0);
}

/** Removes the differences of case, punctuation and ways to write a number. Every word has a space on each side. */
function plain(text: string): string {
  const words = text
    .toLowerCase()
    .replaceAll("\\n", " ")
    .replace(/(?<=\d),(?=\d{3})|(?<=\d)(?:st|nd|rd|th)\b/g, "")
    .replace(NUMBER_WORD, (word) => `${NUMBERS.indexOf(word) + 2}`)
    .replace(/[^\p{L}\p{N}$%.:/]|(?<!\d)[.:/]|[.:/](?!\d)/gu, " ");
  return ` ${words} `.replace(/ +/g, " ");
}

/** The share of the values that the prompt holds as whole words. */
export function shareHeld(prompt: string, values: ValueQuestion["values"]): number {
  const words = plain(prompt);
  return values.filter(({ text }) => words.includes(plain(text))).length / values.length;
}
