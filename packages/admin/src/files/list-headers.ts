import type { SheetRow } from "./sheet.js";

export const ENTITY_HEADER: RegExp = /^entit(y|ies|y(id|ids|identifier))$/;
export const TENANT_HEADER: RegExp = /^tenant(id|identifier)?(uuid|guid)?$/;
/** Surely a header, but the id column only when there is no other: `id` may just number the rows. */
export const OTHER_ID_HEADER: RegExp =
  /^((user|customer|client|subject|person|member|account|contact|patient|employee)?ids?|email(address)?|username|identifier)$/;
/** "Entity" alone may head a company's name, so it does not outrank a column such as "User ID". */
export const BARE_ENTITY_HEADER: RegExp = /^entit(y|ies)$/;
export const PERSON_ID_HEADER: RegExp =
  /^(user|customer|client|subject|person|member|account|contact|patient|employee)ids?$/;

export function normalHeader(header: string): string {
  return header
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s\p{P}]/gu, "");
}

export function columnsNamed({ cells }: SheetRow, wanted: string | RegExp): number[] {
  const where = (test: (cell: string) => boolean) =>
    cells.flatMap((cell, i) => (cell && test(cell) ? [i] : []));
  if (typeof wanted !== "string") return where((cell) => wanted.test(normalHeader(cell)));
  const exact = where((cell) => cell === wanted);
  return exact.length > 0 ? exact : where((cell) => normalHeader(cell) === normalHeader(wanted));
}
