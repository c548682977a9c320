/** A bit for each type of value. A new value of a fact has the type of the old, whatever words stand around it. */
export const VALUE_TYPES = {
  email: 1,
  phone: 2,
  card: 4,
  address: 8,
  url: 16,
  money: 32,
  date: 64,
  time: 128,
  code: 256,
} as const;

export type ValueType = keyof typeof VALUE_TYPES;

export const TYPE_COUNT = 9;
export const ANY_VALUE: number = 2 ** TYPE_COUNT - 1;
/** The types that say who someone is, and seldom belong to a passing matter. */
export const PERSONAL_VALUES: number =
  VALUE_TYPES.email | VALUE_TYPES.phone | VALUE_TYPES.card | VALUE_TYPES.address;

const EMAIL = /\w@\w/;
const URL = /:\/\/|\.(?<=\w\w\.)[a-z]{2,12}\b/;

/** Each has a digit. */
const WRITTEN_FORMS: [type: number, form: RegExp][] = [
  [VALUE_TYPES.phone, /(?<![\w-])(?:[+0]\d(?:[ ()./-]{0,2}\d){7,13}|\d{3}\)?(?:[ .-]\d{2,4}){2,3})\b/],
  // An IBAN.
  [VALUE_TYPES.card, /\b[a-z]{2}\d\d ?\w{4} ?\d{4}/],
  // Where a street's name is one word, as in German, Dutch and the Nordic languages.
  [VALUE_TYPES.address, /\w(?:stra(?:ss|ß)e|str\.|weg|platz|gasse|allee|ring|damm|straat|gatan|vej) \d/],
  [VALUE_TYPES.money, /\p{Sc}|\dk? ?(?:eur|usd|gbp|chf|d[oó]ll?ar|pound|peso|fran[ck])/u],
  [VALUE_TYPES.date, /\b\d{1,4}([./-])\d\d?\1\d{2,4}\b|\b\d\d?(?:st|nd|rd|th)\b|\b\d\d?\.\d\d?\.|\d[月日]/],
  [VALUE_TYPES.time, /\b\d\d?(?::\d\d|h\d\d| ?(?:am|pm|uhr|h|heures)\b)/],
  [VALUE_TYPES.code, /[a-z]-?\d{4}|\d{6}/],
];

/** The types of the values that show by their form alone. */
export function writtenValues(text: string, hasDigit: boolean): number {
  let types =
    text.includes("@") && EMAIL.test(text) ? VALUE_TYPES.email : URL.test(text) ? VALUE_TYPES.url : 0;
  if (!hasDigit) return types;
  const lowered = text.toLowerCase();
  for (const [type, form] of WRITTEN_FORMS) if (form.test(lowered)) types |= type;
  return types;
}
