import { MemoryError } from "@casemem/core";
import { de, en, es, fr, zh } from "chrono-node";
import { parseInstant } from "../files/instant.js";
import type { Remarks } from "./reader.js";

/** Whether `01/02/2025` has the day first or the month. */
export type DateOrder = "dmy" | "mdy";

const DAY_AND_MONTH = /^(\d{1,2})[./-] ?(\d{1,2})[./-] ?(\d{4}|\d\d)(?!\d)/;
/** Seconds or milliseconds since 1970. Twelve digits are more likely a date and a time, as in 202506251430. */
const UNIX_TIME = /^(?:(\d{9,10})|\d{13})(?:\.\d+)?$/;
const COUNT_OF_DAYS = /^\d{5}([.,]\d+)?$/;
/** Each names several zones. */
const UNCLEAR_ZONE = /\b[ABCI]ST\b/i;
const PARSERS = [en.strict, de.strict, fr.strict, es.strict, zh.strict];
const LONGEST_DATE = 64;
/** Words such as "3 days ago" are counted from here, and so give a year that is refused. */
const LONG_AGO = new Date("1500-01-01T00:00Z");
const EARLIEST_YEAR = 1900;

/** The order that a date must have, or "either". It is `undefined` where the order makes no difference. */
export function orderShownBy(text: string): DateOrder | "either" | undefined {
  const [, first, second] = (DAY_AND_MONTH.exec(text) ?? []).map(Number);
  if (first === undefined || second === undefined || first === second) return undefined;
  return first > 12 ? "dmy" : second > 12 ? "mdy" : "either";
}

/** The parser would swap a day and a month to make them fit, so it is given the year first. */
function withYearFirst(text: string, order: DateOrder | undefined): string {
  return text.replace(DAY_AND_MONTH, (_date, first, second, year) => {
    const century = year.length === 4 ? "" : year < "69" ? "20" : "19";
    const [month, day] = order === "mdy" ? [first, second] : [second, first];
    return `${century}${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
  });
}

/** The time, if all of the text is one date with its year. */
function written(text: string): { time: number; lacksZone: boolean } | undefined {
  if (text.length > LONGEST_DATE || UNCLEAR_ZONE.test(text)) return undefined;
  for (const parser of PARSERS) {
    const [found] = parser.parse(text, { instant: LONG_AGO, timezone: 0 });
    if (found?.text !== text || found.end) continue;
    const { start } = found;
    if (!start.isCertain("day") || (start.get("year") ?? 0) < EARLIEST_YEAR) continue;
    const hasTime = start.isCertain("hour");
    const part = (name: Parameters<typeof start.get>[0]) => start.get(name) ?? 0;
    const clock = hasTime ? [part("hour"), part("minute"), part("second"), part("millisecond")] : [];
    const time = Date.UTC(part("year"), part("month") - 1, part("day"), ...clock);
    const hasZone = start.isCertain("timezoneOffset");
    return { time: time - (hasZone ? part("timezoneOffset") * 60_000 : 0), lacksZone: hasTime && !hasZone };
  }
  return undefined;
}

/** A date or a time as people and programs write it, in ISO 8601. `what` names it in an error, which quotes no text. */
export function readTime(text: string, what: string, remarks: Remarks, order?: DateOrder): string {
  const invalid = (problem: string) => new MemoryError("INVALID_INPUT", `${what} ${problem}`);
  const unix = UNIX_TIME.exec(text);
  const exact = unix ? new Date(Number(text) * (unix[1] ? 1000 : 1)) : parseInstant(text);
  if (exact) return exact.toISOString();
  if (COUNT_OF_DAYS.test(text))
    throw invalid(
      "is no date, but may be a spreadsheet's count of days. Format the column as dates, and save it again.",
    );
  const shown = orderShownBy(text);
  if (shown === "either" && !order)
    throw invalid("could have the day or the month first. Write the year first.");
  const plain = withYearFirst(text.replace(/\s+/g, " ").trim(), order ?? (shown === "mdy" ? shown : "dmy"));
  // ISO 8601 is tried first, as it is by far the quickest to read.
  const asUtc = parseInstant(`${plain}Z`);
  const found = asUtc ? { time: asUtc.getTime(), lacksZone: true } : written(plain);
  if (!found)
    throw invalid('is no date that can be read. Write it as "2025-06-25" or "2025-06-25 09:30+02:00".');
  if (found.lacksZone) remarks.note("times with no offset were read as UTC.");
  return new Date(found.time).toISOString();
}
