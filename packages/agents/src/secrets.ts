import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import luhn from "fast-luhn";

type Span = readonly [start: number, end: number];

const MASK = "[secret]";

/**
 * The first obeys a "secretlint-disable" in the text. The others report a whole address or the wrong span, or miss a key
 * that was cut short, so `TOKENS` and `FORMS` have their secrets.
 */
const UNUSED_RULES = /-(filter-comments|aws|gcp|basicauth|database-connection-string|privatekey)$/;
const TOKEN_RULES = rules.filter(({ meta }) => !UNUSED_RULES.test(meta.id));
/** No token is shorter, so most messages need no rule run. */
const LONG_WORD = /[!-~]{16}/;

/** Tokens that secretlint has no rule for: AWS's key ids, Stripe's, Google's, those of many model APIs, and JWTs. */
const TOKENS =
  /(?<![\w-])(?<secret>(?:AKIA|ASIA)[A-Z\d]{16}\b|(?:[sr]k_(?:live|test)|whsec)_\w{16,}|AIza[\w-]{35}|ya29\.[\w.-]{30,}[\w-]|sk-(?=[\w-]{0,60}[^\W_]{20})[\w-]+|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]+)/dg;

/** What tells a credential from a variable or a call that gives one. */
const OPAQUE = String.raw`(?<secret>(?=[\w+/=.~-]{0,100}\d)(?![\w.]{0,100}\()[\w+/=.~-]{15,}[\w+/=])`;

/** All that is between quotes, unless it is a variable, a placeholder, or what lies between two quoted texts. */
const QUOTED = String.raw`(?<=["'])[^\s"'\\$<),][^\n"'\\]{0,255}(?=\\?["'](?!\w))`;
const QUOTED_OR_BARE = String.raw`(?<secret>${QUOTED}|[^\s"'\\$<][^\s"'\\]*)`;
/** From a setting's name to its value, in JSON, YAML or a program. */
const IS = String.raw`[\\"']{0,2} {0,9}[:=] {0,9}(?:\\?["'])?`;
/** MAX_TOKEN, EOS_TOKEN and their like are a model's settings, and no credentials. */
const TOKEN = String.raw`(?<!(?:\b|_)(?:MAX|EOS|BOS|PAD))_TOKEN`;
const VARIABLE = `(?:PASSWORD|PASSWD|_PASS|_PWD|SECRET|${TOKEN}|(?:API|ACCESS|SECRET|PRIVATE)_KEY)`;

/** Secrets that are known by what stands around them. Each starts at a fixed word, and so takes linear time. */
const FORMS = [
  // With no end line, it runs as far as the lines look like a key's.
  /(?<secret>-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----)[\s\S]){0,20000}-----END [A-Z\d ]{0,40}-----|(?:[\s\\]{1,20}[\w+/=]{16,}){0,500}))/dg,
  /:\/\/[^\s:/?#"]{0,256}:(?!\d{1,5}[,;)'])(?<secret>[^\s/?#"]{1,1024})@/dg,
  // People paste a database's address with its password unescaped. In a web address, that would be a path.
  /:\/\/(?<!(?:https?|file):\/\/)[\w.-]{0,256}:(?!\d{1,5}\b)(?<secret>[^\s"@]{1,256})@/dg,
  new RegExp(String.raw`${VARIABLE}=\\?["']?${QUOTED_OR_BARE}`, "dg"),
  // In YAML. An error's code is followed by a sentence instead.
  new RegExp(String.raw`${VARIABLE}(?<=_[A-Z]{1,9}): (?![A-Za-z']+,? \w)\\?["']?${QUOTED_OR_BARE}`, "dg"),
  // Other commands give -u other meanings, so this stays within curl's own arguments.
  /\bcurl(?:(?!curl\s|&&|\| )(?:.|(?<=\\)\r?\n)){0,2000}?\s(?:-[a-zA-Z]{0,5}u ?|--user[ =])["']?[^\s:"']{0,256}:["']?(?![$<])(?<secret>(?<=["'][^\s"']{0,257})[^\n"']{1,256}(?=["'])|[^\s"'`\\]+)/dg,
  new RegExp(`${VARIABLE}${IS}(?<secret>${QUOTED})`, "dg"),
  new RegExp(`passw(?:or)?d${IS}(?<secret>${QUOTED})`, "dgi"),
  // In a connection string, or in a URL's query.
  /[;?&] ?(?:password|pwd)=(?<secret>[^\s;&"'\\$<][^\s;&"'\\]*)/dgi,
  new RegExp(
    `(?:secret|token|password|(?:api|access|account|secret|private|encryption|signing)[ _-]?key)${IS}${OPAQUE}`,
    "dgi",
  ),
  new RegExp(String.raw`\b(?:Bearer |Authorization${IS}(?:[a-z]{1,16} )?)${OPAQUE}`, "dgi"),
  new RegExp(String.raw`\bAuthorization${IS}Basic (?<secret>[\w+/=]{8,})`, "dgi"),
];

/**
 * Digits in a row or in a card's groups, but not those of an IBAN, a fraction or an identifier. It looks ahead, so that
 * a number before a card's does not hide it. The tail may be the card's, or a security code.
 */
const CARD =
  /(?<![A-Za-z\d]|\d\.)(?=(?<number>\d{14,19}|\d{4}(?<gap>[ .-]{1,3})(?:\d{4}\k<gap>\d{4}\k<gap>\d{4}|\d{6}\k<gap>\d{4,5}))(?![A-Za-z\d])(?<tail>\k<gap>\d{3}\b)?)(?<!\b[A-Z]{2}\d\d(?: [A-Z\d]{4}){0,4} )/g;

/** The prefixes and lengths of American Express, of Diners Club, and of the other card networks. */
const ISSUED = /^(?:3[47]\d{13}|3[0689]\d{12}|(?:[3-6]\d|2[2-7])\d{14}(?:\d{3})?)$/;

/** Keeps every position. The rules want no letter before a token, which Chinese or JSON's "\n" would put there. */
const withTokensApart = (text: string): string =>
  text.replace(/[^\0-~]+|\\[nrt]/g, (found) => " ".repeat(found.length));

/** Keeps every position too. Full-width digits and typographers' spaces become plain ones. */
const withPlainDigits = (text: string): string =>
  text
    .replace(/\\[nrt]/g, "  ")
    .replace(/[０-９\u00a0\u2000-\u200a\u202f\u3000]/g, (found) => found.normalize("NFKC"));

function spansOf(form: RegExp, text: string): Span[] {
  return Array.from(text.matchAll(form), ({ indices }) => indices?.groups?.secret as Span);
}

/** The rules are run directly, as secretlint's engine is asynchronous and keeps timings of every call for good. */
function tokensIn(content: string): Span[] {
  const spans = spansOf(TOKENS, content);
  const context = {
    createTranslator: () => () => "",
    report: ({ range }: { range: Span }) => spans.push(range),
  };
  for (const rule of TOKEN_RULES) rule.create(context, {}).file({ content });
  return spans;
}

/** Spans may overlap. */
function replaced(text: string, spans: Span[], by: (found: string) => string): string {
  let [result, from] = ["", 0];
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    if (start >= from) result += text.slice(from, start) + by(text.slice(start, end));
    from = Math.max(from, end);
  }
  return result + text.slice(from);
}

function isCard(number: string): boolean {
  const digits = number.replace(/\D/g, "");
  return ISSUED.test(digits) && luhn(digits);
}

function cardsIn(text: string): Span[] {
  const spans: Span[] = [];
  for (const { index, groups: { number = "", tail } = {} } of text.matchAll(CARD)) {
    if (index < (spans.at(-1)?.[1] ?? 0)) continue;
    const card = (tail ? [number, number + tail] : [number]).find(isCard);
    if (card) spans.push([index, index + card.length]);
  }
  return spans;
}

/** The text without its machine credentials, and with only the last four digits of each card number. */
function withoutSecrets(text: string): string {
  const apart = withTokensApart(text);
  const credentials = [
    ...FORMS.flatMap((form) => spansOf(form, text)),
    ...(LONG_WORD.test(apart) ? tokensIn(apart) : []),
  ];
  const masked = replaced(text, credentials, () => MASK);
  const withLastFour = (card: string): string => card.replace(/\p{Nd}(?=(?:\P{Nd}*\p{Nd}){4})/gu, "*");
  return replaced(masked, cardsIn(withPlainDigits(masked)), withLastFour);
}

/** What the option `maskSecrets` asks for. Only `false` turns it off. */
export function masking({ maskSecrets }: { maskSecrets?: boolean }): (text: string) => string {
  return maskSecrets === false ? (text) => text : withoutSecrets;
}
