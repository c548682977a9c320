import { isMemoryError } from "../spi/errors.js";
import type { Hold } from "../spi/holds.js";
import type { CaseMemoryStore, MemoryStore } from "../spi/store.js";
import type { TicketRequest } from "../spi/tickets.js";

// For code that takes any store. One written by hand may pass on the capabilities of another without its methods.

/** A ticket for each place, or nothing from a store that has no fence or is read-only. */
export async function ticketsOf(
  store: CaseMemoryStore,
  request: TicketRequest,
): Promise<string[] | undefined> {
  if (!store.capabilities.has("fence")) return undefined;
  try {
    return await (store as Partial<MemoryStore>).takeTickets?.(request);
  } catch (error) {
    if (isMemoryError(error, "UNSUPPORTED") || isMemoryError(error, "READ_ONLY")) return undefined;
    throw error;
  }
}

/** As `listHolds`, and none from a store that has no holds. */
export async function holdsOf(
  store: CaseMemoryStore,
  request: { tenantId: string; entityId?: string },
): Promise<Hold[]> {
  if (!store.capabilities.has("holds")) return [];
  try {
    return (await (store as Partial<MemoryStore>).listHolds?.(request)) ?? [];
  } catch (error) {
    if (isMemoryError(error, "UNSUPPORTED")) return [];
    throw error;
  }
}
