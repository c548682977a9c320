import { AsyncLocalStorage } from "node:async_hooks";
import { processWide } from "./process-wide.js";

/** What a receipt and its store tell each other about an erasure that the store, or its server, records. */
export interface Errand {
  /** For the ledger's entry. */
  reference?: string;
  /** The newest head that recording has given. `noteHead` sets it. */
  ledgerHead?: string;
}

/** An erasing method has no argument or result for these, and hooks stand between the two. */
export const errands: AsyncLocalStorage<Errand> = processWide("errands", () => new AsyncLocalStorage());

/** A head begins with its entry's number. */
const entryOf = (head = "0"): number => Number.parseInt(head, 10);

/** The erasures of a batch share an errand, and may end in any order. */
export function noteHead(errand: Errand, head: string | undefined): void {
  if (entryOf(head) > entryOf(errand.ledgerHead)) errand.ledgerHead = head;
}
