import { AsyncLocalStorage } from "node:async_hooks";
import { processWide } from "./process-wide.js";

/** What a receipt and the `remote` backend tell each other about an erasure that a server records. */
export interface Errand {
  /** For the server's ledger. */
  reference?: string;
  /** Set by the backend, to the newest head that the server has given. */
  ledgerHead?: string;
}

/** An erasing method has no argument or result for these, and hooks stand between the two. */
export const errands: AsyncLocalStorage<Errand> = processWide("errands", () => new AsyncLocalStorage());
