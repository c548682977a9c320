const ISO_8601 =
  /^(\d{4}|[+-]\d{6})-(\d\d)-(\d\d)(?:[T ](\d\d:\d\d)(?:(:\d\d)(?:[.,](\d+))?)? ?(Z|UTC|[+-]\d\d(?::?\d\d)?))?$/i;

/**
 * Reads an ISO 8601 time with an offset, or a date, which means midnight UTC. Anything else gives `undefined`:
 * `Date` would read a time with no offset in the machine's zone, and 30 February as a day in March.
 */
export function parseInstant(text: string): Date | undefined {
  const match = ISO_8601.exec(text.trim());
  if (match === null) return undefined;
  const [, year, month, day, time = "00:00", seconds = ":00", fraction = "", zone = "Z"] = match;
  const date = `${year}-${month}-${day}`;
  if (new Date(`${date}T00:00:00Z`).getUTCDate() !== Number(day)) return undefined;
  const offset = /^[+-]/.test(zone) ? `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : "00"}` : "Z";
  const instant = new Date(`${date}T${time}${seconds}.${fraction.padEnd(3, "0").slice(0, 3)}${offset}`);
  return Number.isNaN(instant.getTime()) ? undefined : instant;
}
