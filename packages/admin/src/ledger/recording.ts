import type { CaseMemoryStore } from "@casemem/core";
import { internalsOf } from "@casemem/core/internal";
import { located } from "../job.js";
import { Follower, type Look, refuseIfUnmet } from "./follower.js";
import { formatHead, type Intent, type Lineage, type Link, type Outcome } from "./format.js";
import type { Ledger } from "./ledger.js";
import type { SafeguardChange } from "./safeguards.js";

/** Intents that are on disk. */
export interface Announced {
  /** Records the outcomes of the intents from the one at `first`, and resolves to the ledger's head. */
  settle(outcomes: Omit<Outcome, "type" | "of">[], first?: number): Promise<string>;
}

/** The ledger that a store from `recordErasures` records to. A job that is given no ledger uses this one. */
export function ledgerOf(store: CaseMemoryStore): Ledger | undefined {
  return internalsOf(store).ledger as Ledger | undefined;
}

/** Who made a change, and in which store. */
function originOf(store: CaseMemoryStore, { codec }: Ledger, look?: Look): Lineage & Pick<Intent, "actor"> {
  const { tenantId = "", actorId } = store.principal() ?? {};
  // People erase themselves, so the actor's id may be the very id to forget.
  const actor = actorId && codec.hashId("actor", tenantId, actorId);
  return { actor, ...look?.lineage };
}

/** Writes the intents of changes that are about to be made. */
export async function announce(
  store: CaseMemoryStore,
  ledger: Ledger,
  { at, reference }: { at: Date; reference?: string },
  changes: Pick<Intent, "kind" | "targets" | "saw" | "redaction" | "rectification">[],
): Promise<Announced> {
  const follower = Follower.of(store, ledger);
  const look = await follower?.lookToRecord();
  // It would remove or rewrite what a lost hold covers.
  if (look) refuseIfUnmet(look, "holds");
  const keyEntry = await internalsOf(store).dispatcher.backend.latestKeyEntry?.();
  const keysLost = look?.hasLostKeys || undefined;
  const common = { backend: store.backend, ...originOf(store, ledger, look), reference, keyEntry, keysLost };
  const intents = await ledger.append(
    changes.map(({ kind, ...what }) => ({ type: "intent", at: at.toISOString(), kind, ...common, ...what })),
  );
  return {
    async settle(outcomes, first = 0) {
      const links = await ledger
        .append(
          outcomes.map((each, i) => ({ type: "outcome", of: (intents[first + i] as Link).seq, ...each })),
        )
        .catch((error) =>
          Promise.reject(located(error, "The change was sent, but its outcome was not recorded")),
        );
      const head = links.at(-1) as Link;
      if (look) await follower?.follow(look, head.seq);
      return formatHead(head);
    },
  };
}

/** Records a hold, a release or a revocation once it is made, so that a ledger's outage stops none of them. */
export async function recordSafeguard(
  store: CaseMemoryStore,
  ledger: Ledger,
  { kind, subject }: SafeguardChange,
): Promise<void> {
  const follower = Follower.of(store, ledger);
  try {
    const look = await follower?.lookToRecord();
    const sealed = ledger.codec.encrypt(JSON.stringify(subject));
    const at = new Date().toISOString();
    const [link] = await ledger.append([
      { type: "safeguard", at, kind, ...originOf(store, ledger, look), sealed },
    ]);
    if (look) await follower?.follow(look, (link as Link).seq);
  } catch (error) {
    throw located(error, "The change was made but not recorded, so a restore would undo it. Repeat it");
  }
}
