import type { MemoryInput } from "@casemem/core";
import { DigestTable } from "../transfer/digest-table.js";
import { isWhole, type LedgerCodec, NAME_LENGTH } from "./format.js";
import type { Cover, LedgerRecord } from "./records.js";
import type { Standing } from "./standing.js";

/** One erasure, as the memories that it named know it. */
interface Naming {
  seq: number;
  storedThrough: number;
  createdThrough: number;
  /** Set if it took whole entities, and the store may be a backup from before it: when it began. */
  undoneAt?: number;
}

function* digestsIn(names = ""): Generator<Buffer> {
  for (let at = 0; at < names.length; at += NAME_LENGTH)
    yield Buffer.from(names.slice(at, at + NAME_LENGTH), "base64url");
}

/** The memories that one ledger's erasures saw and named: those that they removed, and those that a purge left. */
export class NamedMemories {
  readonly #codec: LedgerCodec;
  readonly #standing: Standing;
  readonly #namings: Naming[] = [];
  /** Each gives the place in `#namings`, from 1, of the latest such erasure that named a memory. */
  readonly #latest: Record<Cover, DigestTable> = { sure: new DigestTable(), unsure: new DigestTable() };
  /** The number of the latest purge that left a memory where it was. */
  readonly #keptBy = new DigestTable();
  #isEmpty = true;
  /** The entity that was last found to be back from a backup, and when it had been erased. */
  #back: { tenantId: string; entityId: string; erasedAt: number } | undefined;

  constructor(codec: LedgerCodec, standing: Standing) {
    this.#codec = codec;
    this.#standing = standing;
  }

  add({ seq, intent: { kind, saw, store }, outcome, at, done, refused }: LedgerRecord): void {
    if (saw === undefined || refused) return;
    for (const digest of digestsIn((saw.kept ?? "") + (outcome?.kept ?? ""))) {
      this.#keptBy.set(digest, Math.max(seq, this.#keptBy.get(digest)));
      this.#isEmpty = false;
    }
    if (!saw.names) return;
    // Where the erasure has yet to happen, a memory that was edited since is still the one that it saw. Where it has
    // happened, a later write under the same id is a new memory.
    const isAhead = !done || this.#standing.isBehind(outcome?.seq ?? seq);
    const place = this.#namings.push({
      seq,
      storedThrough: Date.parse(saw.storedThrough ?? ""),
      createdThrough: isAhead ? Date.parse(saw.createdThrough ?? "") : -Infinity,
      undoneAt: done && isAhead && isWhole(kind) && this.#standing.isOwn(store) ? at : undefined,
    });
    const latest = this.#latest[done ? "sure" : "unsure"];
    for (const digest of digestsIn(saw.names)) {
      // A record that has no outcome is added last, after later ones.
      const isLater = done || seq > (this.#namings[latest.get(digest) - 1]?.seq ?? 0);
      if (isLater && this.#keptBy.get(digest) !== seq) latest.set(digest, place);
    }
    this.#isEmpty = false;
  }

  /**
   * Memories must come in write order. `keptBy` is the number of the latest purge that left the memory, or 0.
   * `triedBy` is that of an erasure which saw this very version of it, and then failed or was stopped.
   */
  lookUp(memory: MemoryInput): { cover?: Cover; keptBy: number; triedBy?: number } {
    const { tenantId, entityId, memoryId, storedAt = 0, createdAt = storedAt } = memory;
    if (this.#isEmpty || memoryId === undefined) return { keptBy: 0 };
    const digest = Buffer.from(this.#codec.nameOf({ tenantId, entityId, memoryId }), "base64url");
    const [sure, unsure] = [this.#latest.sure, this.#latest.unsure].map(
      (table) => this.#namings[table.get(digest) - 1],
    );
    const covers = (naming: Naming | undefined): boolean =>
      naming !== undefined && (+storedAt <= naming.storedThrough || +createdAt <= naming.createdThrough);
    const keptBy = this.#keptBy.get(digest);
    if (covers(sure) && sure?.undoneAt) this.#back = { tenantId, entityId, erasedAt: sure.undoneAt };
    // The same backup may have later memories that had gone unrecorded by the time of the erasure.
    const back = this.#back;
    const isBackToo = back?.entityId === entityId && back.tenantId === tenantId && +storedAt <= back.erasedAt;
    if (covers(sure) || isBackToo) return { cover: "sure", keptBy };
    // A later erasure that succeeded has seen whatever the failed one left.
    if (!unsure || !covers(unsure) || unsure.seq < (sure?.seq ?? 0)) return { keptBy };
    return { cover: "unsure", keptBy, triedBy: +storedAt <= unsure.storedThrough ? unsure.seq : undefined };
  }
}
