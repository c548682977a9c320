import type { ChatMessage } from "../adapter.js";
import { asQuestion, wordsOf } from "../text.js";

/** In any language, a message of so few words may lean on those before it. */
const FEW_WORDS = 4;
/** In English, so may one of this many that points back. */
const SEVERAL_WORDS = 10;
/** Of each earlier message, so that its words do not drown the follow-up's own. */
const CONTEXT_LENGTH = 300;

const POINTERS = "it its that this those these they them there then he she him her one ones";
const OPENERS = "and but so also";
const GLUE = `what when where who why how which much many long about was were is are s did do does will would can
  could i you me we the a of for to again exactly more else tell really please yes no not ok`;
const setOf = (...lists: string[]): Set<string> => new Set(lists.join(" ").split(/\s+/));
const [POINTS_BACK, OPENS, NO_SUBJECT] = [setOf(POINTERS), setOf(OPENERS), setOf(POINTERS, OPENERS, GLUE)];

const firstWords = (text: string): string[] => wordsOf(text.slice(0, CONTEXT_LENGTH));
const hasSubject = (text: string): boolean => firstWords(text).some((word) => !NO_SUBJECT.has(word));

function pointsBack(words: string[]): boolean {
  return (
    words.length <= SEVERAL_WORDS &&
    (OPENS.has(words[0] ?? "") || words.some((word) => POINTS_BACK.has(word)))
  );
}

/** What to search by, the likelier reading first: the message alone, or with the exchange that it follows. */
export function questionsFor(message: string, earlier: readonly ChatMessage[]): string[] {
  const words = firstWords(message);
  const leans = pointsBack(words);
  const isShort = message.length <= CONTEXT_LENGTH && (leans || words.length <= FEW_WORDS);
  if (earlier.length === 0 || !(isShort || !hasSubject(message))) return [message];
  const subjectAt = earlier.findLastIndex(({ role, text }) => role === "user" && hasSubject(text));
  const context = earlier.slice(Math.max(0, subjectAt)).slice(0, 2);
  const together = [...context.map(({ text }) => asQuestion(text, CONTEXT_LENGTH)), message].join("\n");
  if (!hasSubject(message)) return [together];
  return leans ? [together, message] : [message, together];
}

const CONTRADICTS = /^(?:no|nope|actually|wrong|not quite|that['’]?s (?:wrong|not))\b/i;

/** Whether the user's next message is of a piece with the reply: a short answer to its question, or a denial. */
export function continues(reply: string, next: string): boolean {
  if (next.length > CONTEXT_LENGTH) return false;
  const words = firstWords(next);
  const asks = /[?？]\s*$/.test(reply);
  return CONTRADICTS.test(next) || (asks && (words.length <= FEW_WORDS || pointsBack(words)));
}
