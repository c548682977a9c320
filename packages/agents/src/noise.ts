// What a message may hold that is no part of what was said.

const OPENING = String.raw`(?:<think(?:ing)?>|\[THINK\])`;
const CLOSING = String.raw`(?:</think(?:ing)?>|\[/THINK\])\s*`;
/** A reply that speaks of these tags has them in code, in quotes, or within a sentence. */
const CODE = "```.*?```|`[^`\\n]*`";
const NOT_SPOKEN_OF = String.raw`(?<![\p{L},:] |(?:^|\s)["'“‘(*]{1,2})`;

/** A reply that was cut short has no closing tag. */
const AT_THE_START = new RegExp(String.raw`^\s*${OPENING}.*?(?:${CLOSING}|$)`, "s");
const FURTHER_ON = new RegExp(`(${CODE})|${NOT_SPOKEN_OF}${OPENING}(?:(?!${OPENING}).)*?${CLOSING}`, "gsu");
/** A server may leave out the opening tag. */
const UNOPENED = new RegExp(`^(?:(?!<think>)[^\`]|\`[^\`]*\`)*?${NOT_SPOKEN_OF}</think>\\s*`, "u");

function withoutReasoning(reply: string): string {
  if (!/[</[]think/i.test(reply)) return reply;
  return reply.replace(AT_THE_START, "").replace(FURTHER_ON, "$1").replace(UNOPENED, "");
}

/** Encoders that wrap their lines do so at 64 or 76 characters. */
const DATA_URI =
  /data:([\w.+-]{1,40}\/[\w.+-]{1,80})(?:;[\w.%=-]{1,80}){0,3};base64,[\w+/=-]+(?:(?<=[,\n][\w+/]{64,76})\r?\n[\w+/=-]+)*/g;
/** Tools give a picture as a bare string in their JSON. */
const ENCODED_STRING = /"[A-Za-z\d+/]{256}[A-Za-z\d+/]*={0,2}"/g;

/** The text without the bytes of embedded files and, if it is a model's, without its reasoning. */
export function withoutNoise(text: string, role: string | undefined): string {
  const plain = text.replace(DATA_URI, "[$1]");
  if (role === "tool") return plain.replace(ENCODED_STRING, '"[base64]"');
  return role === "assistant" ? withoutReasoning(plain) : plain;
}
