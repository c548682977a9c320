import {
  type CaseMemoryStore,
  type Hold,
  isMemoryError,
  type Memory,
  MemoryError,
  type MemoryInput,
  restrictionsOn,
  type ScanRequest,
} from "@casemem/core";
import { checkHold } from "@casemem/core/internal";
import { recordErasures } from "../erasure/record.js";
import { parseInstant } from "../files/instant.js";
import { heldPages, type JobOptions, located } from "../job.js";
import type { Ledger } from "../ledger/ledger.js";
import { digestOf } from "./digest-table.js";
import type { FileRecord, RecordFile } from "./import-source.js";

// In a file, each record lists the restrictions on it in `restrictedBy`, so that no part of the file can be imported
// without them. One that covers no memory has a record of its own, with no text.

type Owner = Pick<Memory, "tenantId" | "entityId">;
type Place = Pick<Memory, "tenantId" | "entityId" | "domain" | "caseId">;

/** What a record has for its restrictions. */
export type Restricted = { restrictedBy?: Omit<Hold, keyof Owner | "restrict">[] };

const ownerOf = ({ tenantId, entityId }: Owner): string => `${tenantId}\0${entityId}`;

function entryOf({
  holdId,
  domain,
  caseId,
  reference,
  createdAt,
}: Hold): Omit<Hold, keyof Owner | "restrict"> {
  return { holdId, domain, caseId, reference, createdAt };
}

/** Restrictions by their entity, each once. */
class ByEntity {
  readonly #holds = new Map<string, Hold[]>();

  add(hold: Hold): Hold {
    const holds = this.#holds.get(ownerOf(hold)) ?? [];
    const known = holds.find(({ holdId }) => holdId === hold.holdId);
    if (!known) this.#holds.set(ownerOf(hold), [...holds, hold]);
    return known ?? hold;
  }

  on(place: Place): Hold[] {
    return restrictionsOn(this.#holds.get(ownerOf(place)) ?? [], place);
  }
}

/** For a key that may read memories and not holds: a restriction on each place that it sees to be restricted. */
async function inferred(store: CaseMemoryStore, request: ScanRequest): Promise<Hold[]> {
  const places = new Map<string, Place>();
  for (const withoutRestricted of [false, true])
    for await (const page of heldPages(store, { ...request, withoutRestricted }))
      for (const { tenantId, entityId, domain, caseId } of page) {
        const key = JSON.stringify([entityId, domain, caseId]);
        if (withoutRestricted) places.delete(key);
        else places.set(key, { tenantId, entityId, domain, caseId });
      }
  const rest = { reference: "withheld", restrict: true, createdAt: new Date() };
  return [...places].map(([key, place]) => ({
    ...place,
    ...rest,
    holdId: digestOf([key]).toString("hex", 0, 16),
  }));
}

/** The restrictions that an export must carry. */
export class OutgoingRestrictions {
  readonly #byEntity = new ByEntity();
  readonly #unused: Set<Hold>;

  private constructor(holds: Hold[]) {
    this.#unused = new Set(holds.map((hold) => this.#byEntity.add(hold)));
  }

  static async read(store: CaseMemoryStore, request: ScanRequest): Promise<OutgoingRestrictions> {
    if (!store.capabilities.has("restriction")) return new OutgoingRestrictions([]);
    const { tenantId, entityId, domain } = request;
    const holds = await store
      .listHolds({ tenantId, entityId })
      .catch((error) =>
        isMemoryError(error, "PERMISSION_DENIED") ? inferred(store, request) : Promise.reject(error),
      );
    return new OutgoingRestrictions(
      holds.filter((hold) => hold.restrict && (domain === undefined || (hold.domain ?? domain) === domain)),
    );
  }

  /** The records of those that `mark` has not met. */
  rest(): (Owner & Restricted)[] {
    return [...this.#unused].map((hold) => ({
      tenantId: hold.tenantId,
      entityId: hold.entityId,
      restrictedBy: [entryOf(hold)],
    }));
  }

  mark(memory: Memory): Memory & Restricted {
    const holds = this.#byEntity.on(memory);
    for (const hold of holds) this.#unused.delete(hold);
    return holds.length > 0 ? { ...memory, restrictedBy: holds.map(entryOf) } : memory;
  }
}

/** Gives a record the scope of the whole import, or throws if it may not have that. */
type Scoping = (record: MemoryInput) => MemoryInput;

/** The restrictions that a file brings. Each is placed before its first memory, which is therefore never of use. */
export class IncomingRestrictions {
  /** The file's memories, without `restrictedBy`. Reading them gathers the restrictions. */
  readonly memories: RecordFile;
  /** The first line that has one. */
  line: number | undefined;
  readonly #byEntity = new ByEntity();
  readonly #alone = new Set<Hold>();
  readonly #placed = new Set<Hold>();
  readonly #ledger: Ledger | undefined;

  constructor(
    source: RecordFile,
    scoping: Scoping,
    { domain, ledger }: { domain?: string; ledger?: Ledger },
  ) {
    this.#ledger = ledger;
    const gather = (record: FileRecord): void => this.#gather(record, scoping, domain);
    this.memories = {
      ...source,
      async *read(onNotice) {
        for await (const record of source.read(onNotice)) {
          const { restrictedBy, ...fields } = record.fields;
          try {
            if (restrictedBy != null) gather(record);
          } catch (error) {
            throw located(error, source.place(record.line));
          }
          if (restrictedBy == null || "text" in fields) yield { ...record, fields };
        }
      },
    };
  }

  /** Places the restrictions on the memory, and resolves to an input that they let in. */
  async cover(store: CaseMemoryStore, input: MemoryInput): Promise<MemoryInput> {
    const holds = this.#byEntity.on(input);
    for (const hold of holds) await this.#place(store, hold);
    return holds[0] ? { ...input, underHold: holds[0].holdId } : input;
  }

  /** Places those that came with no memory. */
  async finish(store: CaseMemoryStore, { onNotice }: JobOptions): Promise<void> {
    for (const hold of this.#alone) await this.#place(store, hold);
    if (this.#placed.size > 0) onNotice?.(`The file's restrictions are now in force: ${this.#placed.size}.`);
  }

  async #place(store: CaseMemoryStore, hold: Hold): Promise<void> {
    if (this.#placed.has(hold)) return;
    await (this.#ledger ? recordErasures(store, { ledger: this.#ledger }) : store).hold(hold);
    this.#placed.add(hold);
  }

  #gather({ line, fields }: FileRecord, scoping: Scoping, domain: string | undefined): void {
    const { restrictedBy } = fields;
    if (!Array.isArray(restrictedBy) || restrictedBy.some((entry) => entry?.holdId === undefined))
      throw new MemoryError("INVALID_INPUT", "restrictedBy must be a list of holds, each with its holdId.");
    const { tenantId, entityId } = scoping({ domain: domain ?? "any", ...fields } as MemoryInput);
    for (const entry of restrictedBy) {
      const createdAt = typeof entry.createdAt === "string" ? parseInstant(entry.createdAt) : undefined;
      const request = {
        ...entry,
        tenantId,
        entityId,
        restrict: true,
        createdAt: createdAt ?? entry.createdAt,
      };
      const checked = checkHold({ ...request, domain: entry.domain && (domain ?? entry.domain) }, Date.now());
      const hold = this.#byEntity.add({ ...checked, createdAt: new Date(checked.createdAt) });
      if (!("text" in fields)) this.#alone.add(hold);
      this.line ??= line;
    }
  }
}
