import type { CaseMemoryStore, MemoryInput } from "@casemem/core";
import type { SaveReceipt } from "./adapter.js";
import type { Fence, Place, Refusal } from "./fence.js";
import { isId, type ResolvedScope } from "./scope.js";
import { splitText } from "./text.js";

export type Note = Omit<MemoryInput, "tenantId" | "entityId" | "domain" | "caseId">;

export const ERASED: SaveReceipt = {
  ok: false,
  erased: true,
  error: "The user or their message was erased during the turn, so this was not saved.",
};

const REFUSED: Record<Refusal, SaveReceipt> = {
  erased: ERASED,
  restricted: {
    ok: false,
    restricted: true,
    error: "The user's memory is restricted, so this was not saved.",
  },
};

/** Writes what one turn leaves, unless its place is restricted or has been wiped since the turn began. */
export interface TurnWriter extends Pick<ResolvedScope, "act"> {
  where: Place;
  /** The receipt has an id for each of `inParts(notes)`. */
  write(notes: Note[]): Promise<SaveReceipt>;
}

/** Only the first part of a fact is a version of it: the others would supersede that one. */
export function inParts(notes: Note[]): Note[] {
  return notes.flatMap(({ factId, ...note }) =>
    splitText(note.text)
      .filter(isId)
      .map((text, part) => ({ ...note, text, ...(part === 0 && factId !== undefined && { factId }) })),
  );
}

export function turnWriter(
  store: CaseMemoryStore,
  { act, ...place }: Omit<Place, "domain"> & Pick<ResolvedScope, "act">,
  domain: string,
  fence: Fence,
): TurnWriter {
  const where = { ...place, domain };
  return {
    where,
    act,
    async write(notes) {
      const started = performance.now();
      const written = await act(() => fence.write(store, where, inParts(notes)));
      if (typeof written === "string") return { ...REFUSED[written] };
      return { ok: true, latencyMs: performance.now() - started, memoryIds: written };
    },
  };
}
