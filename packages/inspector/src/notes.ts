import type { Receipt } from "@casemem/admin";
import type { Wire } from "./api.js";

/** The work on one person's request. It outlives a reload, has no place in a link, and goes when its key does. */
export interface Notes {
  /** Of erasures. */
  receipts?: Wire<Receipt>[];
  rectifications?: Wire<Receipt>[];
  terms?: string;
  /** The mentions that were unticked. */
  spared?: string[];
}

const STORED_AS = "casemem.notes";

type Person = { tenantId: string; entityId: string };

const placeOf = ({ tenantId, entityId }: Person): string => JSON.stringify([tenantId, entityId]);
const allNotes = (): Record<string, Notes> => JSON.parse(sessionStorage.getItem(STORED_AS) ?? "{}");

export const notesOn = (person: Person): Notes => allNotes()[placeOf(person)] ?? {};

export function note(person: Person, more: Notes): void {
  const all = { ...allNotes(), [placeOf(person)]: { ...notesOn(person), ...more } };
  sessionStorage.setItem(STORED_AS, JSON.stringify(all));
}

export const dropNotes = (): void => sessionStorage.removeItem(STORED_AS);
