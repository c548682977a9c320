import { isMemoryError, MemoryError } from "./errors.js";

/** Where a memory is stored. A place without a `caseId` is that of the memories that have none. */
export interface TicketPlace {
  entityId: string;
  domain: string;
  caseId?: string;
}

export interface TicketRequest {
  tenantId: string;
  /** At most 10,000. */
  places: readonly TicketPlace[];
}

/** How a port issues tickets. Times are UTC milliseconds. */
export interface TicketTerms {
  /** Random, in base64url: the ticket of each place that has none. */
  ticket: string;
  /** A ticket that expires at this time or later is left as it is. */
  keepUntil: number;
  /** The expiry of a new ticket, and the new expiry of one that would go before `keepUntil`. */
  expiresAt: number;
}

/** A ticket is good for at least this long after it was last taken. */
export const TICKET_LIFE_MS = 86_400_000;

/** The refusal of a write whose ticket has gone. */
export function erasedSinceTicket(): MemoryError {
  return new MemoryError(
    "ERASED",
    "The entity, domain or case was erased after this write's ticket was taken, or the ticket is over a day old. Discard what was read since then.",
  );
}

const WRONG_TICKET = "wrong ticket";

/** The refusal of a ticket that this store did not give for the write's place. */
export function wrongTicket(message: string): MemoryError {
  return new MemoryError("INVALID_INPUT", message, { cause: WRONG_TICKET });
}

export function isWrongTicket(error: unknown): boolean {
  return isMemoryError(error, "INVALID_INPUT") && error.cause === WRONG_TICKET;
}
