import { DAY_MS } from "./periods.js";

const OFFSET = /GMT([+-])(\d+):(\d+)(?::(\d+))?/;

/** Making a formatter costs more than a ranking. There are only some hundreds of zones. */
const formats = new Map<string, Intl.DateTimeFormat>();

function offsetAt(time: number, timeZone: string): number {
  const name = timeZone.toLowerCase();
  let format = formats.get(name);
  if (!format) {
    format = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset", year: "numeric" });
    formats.set(name, format);
  }
  const [, sign, hours = 0, minutes = 0, seconds = 0] = OFFSET.exec(format.format(time)) ?? [];
  return (sign === "-" ? -1000 : 1000) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
}

/** What the zone's clocks show at `time`, as the moment at which UTC's show the same. */
export function toWallClock(time: number, timeZone: string | undefined): number {
  return timeZone === undefined ? time : time + offsetAt(time, timeZone);
}

/** The first moment at which the zone's clocks show `wall`, or at which they jump past it. */
export function fromWallClock(wall: number, timeZone: string | undefined): number {
  if (timeZone === undefined) return wall;
  const byOldOffset = wall - offsetAt(wall - DAY_MS, timeZone);
  const byNewOffset = wall - offsetAt(byOldOffset, timeZone);
  return byNewOffset === byOldOffset || toWallClock(byNewOffset, timeZone) !== wall
    ? byOldOffset
    : byNewOffset;
}
