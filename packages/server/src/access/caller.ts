import { type Ledger, type Receipt, recordErasures } from "@casemem/admin";
import { type Fence, OpenTurns, type StoredTurn } from "@casemem/agents/internal";
import { type Erasure, type MemoryStore, runErasure } from "@casemem/core";
import type { FactQueue } from "../facts/queue.js";
import type { Key, Permission } from "../keys/key.js";
import { keyedHash } from "../keys/keyed-hash.js";
import { type Share, sharing } from "../load/shares.js";
import { type AuditOptions, auditOf, changesOnly } from "./log.js";
import { Rights } from "./rights.js";
import { scopeStore } from "./scope.js";

/** All that a route is given of the store and the key. */
export interface Caller {
  key: Key;
  rights: Rights;
  share: Share;
  /** Confined to the key. Its erasures go to the ledger under the key's name. */
  store: MemoryStore;
  ledger?: Ledger;
  language?: string;
  maskSecrets?: boolean;
  /**
   * Confined to the same place, for a job whose reply shows less than it must read, such as a count. Its reads are
   * not in the access log.
   */
  storeThatCan(...permissions: Permission[]): MemoryStore;
  /** Reads the key's whole tenant, for a check that reports only counts. */
  storeToCheck(): MemoryStore;
  /** The turns that this replica has recalled for. They fence a save that comes here without a ticket. */
  begunTurns: OpenTurns<{ fence: Fence; ticket?: string }>;
  /** Has the facts of a turn drawn after the reply. It is absent if the server has no extractor. */
  drawFactsOf?(turn: StoredTurn): void;
  /** An id that is the same for the same content, and tells nothing of it. */
  idOf(content: unknown): string;
  /** There is no receipt for an id that a key with domains cannot find, since no erasure is made. */
  erase(erasure: Erasure, reference?: string): Promise<{ erased: number; receipt?: Receipt }>;
}

export function callerFactory(
  store: MemoryStore,
  options: AuditOptions & Pick<Caller, "ledger" | "language" | "maskSecrets">,
  facts?: FactQueue,
): (key: Key) => Caller {
  const { secret, ledger, language, maskSecrets } = options;
  const recorded = ledger ? recordErasures(store, { ledger }) : store;
  const shareOf = sharing();
  const begunTurns: Caller["begunTurns"] = new OpenTurns();
  return (key) => {
    const rights = new Rights(key);
    const share = shareOf(key);
    const audit = auditOf(key, options);
    const storeThatCan: Caller["storeThatCan"] = (...more) =>
      scopeStore(recorded, { ...key, can: [...key.can, ...more] }, share, changesOnly(audit));
    // Its reads are logged, since what it reads goes to a model.
    const extractorsStore = (): MemoryStore =>
      scopeStore(recorded, { ...key, can: [...key.can, "read"] }, share, auditOf(key, options, "extractor"));
    return {
      ...{ key, share, ledger, language, maskSecrets, storeThatCan, begunTurns },
      rights,
      store: scopeStore(recorded, key, share, audit),
      storeToCheck: () =>
        scopeStore(recorded, { ...key, entityId: undefined, can: [...key.can, "read", "list"] }, share),
      drawFactsOf: facts && ((turn) => facts.add({ turn, keyId: key.id, store: extractorsStore() })),
      idOf: (content) => keyedHash(secret, "mem0", content),
      async erase(erasure, reference) {
        let receipt: Receipt | undefined;
        const onReceipt = (given: Receipt): void => {
          receipt = { ...given, location: rights.shownLocation(given.location) };
        };
        const referenced = recordErasures(store, { ledger, reference, onReceipt });
        return { erased: await runErasure(scopeStore(referenced, key, share, audit), erasure), receipt };
      },
    };
  };
}
