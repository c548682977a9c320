import { type EntityKey, type HoldRecord, isMemoryError, MemoryError, type StoragePort } from "@casemem/core";
import { newStamp } from "@casemem/core/internal";

/** What a port must offer to be sealed. */
export const NEEDED = [
  "readStoreRecord",
  "swapStoreValue",
  "newest",
  "readFacts",
  "removeFact",
  "addHold",
  "removeHold",
  "readHolds",
  "takeTickets",
] as const;

/** The port under the seal. It sees handles, names and ciphertext. */
export type InnerPort = StoragePort & Required<Pick<StoragePort, (typeof NEEDED)[number]>>;

/** Deletes what is stored under a key that is gone. Its holds go first, since they would refuse. */
export async function sweep(port: InnerPort, stored: EntityKey): Promise<void> {
  for (const { holdId } of await port.readHolds(stored)) await port.removeHold(stored, holdId, newStamp());
  await port.remove(stored, { by: "entity" }, newStamp());
}

/** A conflict quotes ids as they are stored. This gives it the ones that the caller knows. */
export function inPlainNames(
  error: unknown,
  names: [stored: string | undefined, plain: string | undefined][],
): unknown {
  if (!isMemoryError(error, "CONFLICT")) return error;
  const plainOf = new Map(names.map(([stored, plain]) => [JSON.stringify(stored), JSON.stringify(plain)]));
  const message = error.message.replace(/"[^"]*"/g, (quoted) => plainOf.get(quoted) ?? quoted);
  return new MemoryError("CONFLICT", message, { cause: error.cause, held: error.held });
}

export function namesOfHold(stored: HoldRecord, plain: HoldRecord): [string, string][] {
  return [
    [stored.holdId, plain.holdId],
    [stored.reference, plain.reference],
  ];
}
