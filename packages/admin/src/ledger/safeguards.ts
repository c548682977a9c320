import { type CaseMemoryStore, type Hold, MemoryError } from "@casemem/core";
import { holdsOf } from "../job.js";
import { hasRevocation, isOfErasedTenant, type Revocation } from "../revocations.js";
import type { LedgerCodec, Safeguard } from "./format.js";
import type { Standing } from "./standing.js";
import type { EntityTest } from "./whole-erasures.js";

export type HoldRef = Pick<Hold, "tenantId" | "entityId" | "holdId">;

/** What a safeguard's entry holds, once it is decrypted. */
export type SafeguardChange =
  | { kind: "hold"; subject: Hold }
  | { kind: "release"; subject: HoldRef }
  | { kind: "revoke"; subject: Revocation };

type RecordedChange = SafeguardChange & { at: number; ledger: LedgerCodec };

/** What a store lacks of its ledgers' holds, releases and revocations. */
export interface Lacking {
  holds: Hold[];
  /** Holds that it has, and that have been released. */
  releases: Hold[];
  revocations: Revocation[];
}

export const keyOfHold = ({ tenantId, entityId, holdId }: HoldRef): string =>
  `${tenantId}\0${entityId}\0${holdId}`;

const withDates = (name: string, value: unknown): unknown =>
  name === "createdAt" || name === "at" ? new Date(value as string) : value;

/** The holds, releases and revocations that a store may have missed. */
export class Safeguards {
  readonly #added: (RecordedChange & { onlyFor?: EntityTest })[] = [];

  /** With `onlyFor`, a hold or its release counts only if its entity passes that test once the ledger has been read. */
  add(entry: Safeguard, ledger: LedgerCodec, standing: Standing, onlyFor?: EntityTest): void {
    const { kind, at, sealed } = entry;
    const subject = JSON.parse(ledger.decrypt(sealed), withDates);
    // A tenant that was deleted in the source of a copy lives on here, and so do its keys.
    if (kind === "revoke" && isOfErasedTenant(subject) && standing.isLeftBehind(entry)) return;
    this.#added.push({ onlyFor, kind, subject, at: Date.parse(at), ledger });
  }

  get #changes(): RecordedChange[] {
    return this.#added.filter(
      ({ kind, subject, onlyFor }) => !onlyFor || (kind !== "revoke" && onlyFor(subject)),
    );
  }

  get heldTenants(): string[] {
    return this.#changes.flatMap(({ kind, subject }) => (kind === "hold" ? subject.tenantId : []));
  }

  /** Revocations belong to no tenant, so they count only where all are asked for. */
  async lackingIn(store: CaseMemoryStore, tenantIds: readonly string[] | undefined): Promise<Lacking> {
    const lacking: Lacking = { holds: [], releases: [], revocations: [] };
    const fates = new Map<string, { ref: HoldRef; last?: Hold; at: number }>();
    for (const { kind, subject, at } of this.#inOrder()) {
      if (kind === "revoke") {
        if (!tenantIds && !(await hasRevocation(store, subject))) lacking.revocations.push(subject);
      } else if (tenantIds?.includes(subject.tenantId) !== false) {
        fates.set(keyOfHold(subject), { ref: subject, last: kind === "hold" ? subject : undefined, at });
      }
    }
    for (const { ref, last, at } of fates.values()) {
      const { tenantId, entityId, holdId } = ref;
      const stored = (await holdsOf(store, { tenantId, entityId })).find((hold) => hold.holdId === holdId);
      // An id may be used again, and a kill may leave a call unrecorded. The id's last entry ends any other hold that
      // is older than it, and says nothing of a newer one.
      const isStale = stored && +stored.createdAt <= at && JSON.stringify(stored) !== JSON.stringify(last);
      if (isStale) lacking.releases.push(stored);
      if (last && (!stored || isStale)) lacking.holds.push(last);
    }
    if (lacking.holds.length === 0 || store.capabilities.has("holds")) return lacking;
    throw new MemoryError(
      "UNSUPPORTED",
      `The ledger has legal holds, which the ${store.backend} backend cannot keep.`,
    );
  }

  /** Within one ledger the chain gives the order. Only clocks can give it between two. */
  #inOrder(): RecordedChange[] {
    const changes = this.#changes;
    const isOneLedger = changes.every(({ ledger }) => ledger === changes[0]?.ledger);
    return isOneLedger ? changes : changes.toSorted((a, b) => a.at - b.at);
  }
}
