const PHONE_LIKE = /^\(?[+0][\d\s\p{Pd}./()]{7,30}$/u;
/** With fewer digits and no prefix, it is more likely another number. */
const SHORTEST_BARE = 7;

const digitsOf = (text: string): string => text.replace(/\D/g, "");

/** The other ways to dial a telephone number, as digits. Any other term has none. */
export async function otherPhoneForms(term: string): Promise<string[]> {
  const text = term.trim();
  if (!PHONE_LIKE.test(text)) return [];
  const { getCountries, parsePhoneNumberFromString: parse } = await import("libphonenumber-js/min");
  const international = /^\(?(\+|00)/.test(text);
  // A national number does not say its country, so it stands for that number wherever it is dialled so.
  const numbers = international
    ? [parse(text.replace(/^\(?(\+|00)/, "+"))]
    : getCountries()
        .map((country) => parse(text, country))
        .filter((number) => number && digitsOf(number.formatNational()) === digitsOf(text));
  return numbers.flatMap((number) => {
    if (!number?.isPossible()) return [];
    const { countryCallingCode: code, nationalNumber: bare } = number;
    const national = digitsOf(number.formatNational());
    const abroad = ["", "00", "011"].flatMap((exit) => [exit + code + bare, exit + code + national]);
    // Without a plus the term may be an account's number, and its last digits another's.
    return [national, ...abroad, ...(text.includes("+") && bare.length >= SHORTEST_BARE ? [bare] : [])];
  });
}
