const numbers = new Intl.NumberFormat("en");
const days = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium" });
const minutes = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

export const number = (value: number): string => numbers.format(value);
export const day = (time: string): string => days.format(new Date(time));
export const minute = (time: string): string => minutes.format(new Date(time));
/** For records that leave the page, where the reader's zone is not known. */
export const utc = (time: string): string => `${time.slice(0, 19).replace("T", " ")} UTC`;

export function counted(count: number, one: string, many: string = `${one}s`): string {
  return `${number(count)} ${count === 1 ? one : many}`;
}

export const memoriesCounted = (count: number): string => counted(count, "memory", "memories");

/** What a page would hide or run together: control characters, and any space but a plain one between words. */
const UNSEEN = /[\p{Cc}\p{Cf}]|[^\S ]|(?<!\S) | $|\\(?=u\{)/gu;

/** Two people's ids must not look the same. */
export const shownId = (id: string): string =>
  id.replace(UNSEEN, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);

export const shownPlace = (domain: string, caseId: string | undefined): string =>
  caseId === undefined ? shownId(domain) : `${shownId(domain)} / ${shownId(caseId)}`;

/** The id that `shownId` shows so. */
export const idShownAs = (shown: string): string =>
  shown.replace(/\\u\{([\da-f]{1,5})\}/g, (_, code) => String.fromCodePoint(Number.parseInt(code, 16)));

/** Without the spaces and invisible marks that come along with pasted text. */
export const trimmed = (typed: string): string => typed.replace(/^[\s\p{Cf}]+|[\s\p{Cf}]+$/gu, "");

export const storeName = ({ backend, location }: { backend: string; location: string }): string =>
  location.startsWith(backend) ? location : `${backend}, at ${location}`;
