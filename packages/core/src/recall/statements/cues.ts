import type { ValueType } from "./values.js";

/**
 * How people tell, change and ask for a fact in one language. Each text lists words and phrases, which commas part.
 * Case and accents do not matter, and an apostrophe is a space.
 */
export interface StatementCues {
  /** Something is no longer as it was. */
  change: string;
  /** The speaker says something of themselves that tends to stay true. */
  lasting: string;
  /** The speaker has a passing request or trouble. */
  passing: string;
  /** In a reply: what the user told or asked for was taken down, or done. */
  confirms: string;
  /** At the start: a question, which may lack its mark. */
  opensQuestion: string;
  /** At the start: the reply before it was wrong. */
  denies: string;
  /** At the start: the message carries on from an earlier one. */
  connectives: string;
  /** Words that point back at an earlier message. */
  pointers: string;
  /** Single words that never change what a message says, such as "please". */
  courtesies: string;
  /** Single words that say nothing if the message has no others, such as "perfect". */
  assent: string;
  /** The months, and the days of the week. */
  calendar: string;
  /** Beside a number: a street address, and a card or an account. */
  street: string;
  card: string;
  /** How a question asks for each type of value. */
  asksFor: Record<ValueType, string>;
}
