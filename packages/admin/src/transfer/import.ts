import {
  type CaseMemoryStore,
  type Hold,
  MemoryError,
  type MemoryInput,
  MemoryPermissions,
  validateMemoryInput,
} from "@casemem/core";
import { holdOn } from "@casemem/core/internal";
import { visibleHolds } from "../erasure/held.js";
import { type JobOptions, located } from "../job.js";
import { ErasedSet } from "../ledger/erased-set.js";
import { refuseIfHoldsLost } from "../ledger/follower.js";
import type { Ledger } from "../ledger/ledger.js";
import { ledgerOf } from "../ledger/recording.js";
import { BatchWriter } from "./batch-writer.js";
import { DigestTable, digestOf } from "./digest-table.js";
import { fromExchange } from "./exchange.js";
import type { RecordFile } from "./import-source.js";
import { IncomingRestrictions } from "./restrictions.js";

export interface ImportOptions extends JobOptions {
  /** Each of these three fills in for records that lack it. A record that has another is an error. */
  tenantId?: string;
  entityId?: string;
  domain?: string;
  /** Makes the three replace what the records say. */
  override?: boolean;
  /** Records that it says were erased are skipped, and words that it says were redacted are left out. It records the file's restrictions. */
  ledger?: Ledger;
  /** Checks the file and writes nothing. */
  dryRun?: boolean;
}

export interface ImportReport {
  /** The records now in the store, whether or not they were there before. */
  imported: number;
  /** The records that the ledger says were erased, or that an erasure during the import or a restriction in the store stopped. */
  skipped: number;
}

/** A function is called only once the file has passed, so a bad file or a dry run creates no store. */
export type ImportTarget = CaseMemoryStore | (() => Promise<CaseMemoryStore>);

const SCOPE_NAMES = { tenantId: "tenant", entityId: "entity", domain: "domain" } as const;

function withScope(record: MemoryInput, options: ImportOptions): MemoryInput {
  const input = { ...record };
  for (const [field, name] of Object.entries(SCOPE_NAMES) as [keyof typeof SCOPE_NAMES, string][]) {
    const [own, given] = [record[field] ?? undefined, options[field]];
    if (own === undefined && given === undefined) {
      throw new MemoryError(
        "INVALID_INPUT",
        `the record has no ${field}. Add it, or give the ${name} for the whole import.`,
      );
    }
    if (own !== undefined && given !== undefined && own !== given && !options.override) {
      throw new MemoryError(
        "INVALID_INPUT",
        `the record has another ${field} than the one given. Give no ${name}, or add the override option to replace it.`,
      );
    }
    input[field] = given ?? record[field];
  }
  return input;
}

/** A version 8 UUID for the nth record with this identity: a rerun repeats it, and equal records are all kept. */
function derivedId(identity: Buffer, occurrence: number): string {
  const hex = (occurrence === 1 ? identity : digestOf([identity.toString("hex"), occurrence])).toString(
    "hex",
    0,
    16,
  );
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-8${hex.slice(13, 16)}-8${hex.slice(17, 20)}-${hex.slice(20)}`;
}

/** What a file asks of a store, each with the first line that asks it. */
interface Demands {
  total: number;
  tenants: Map<string, number>;
  expiry?: number;
  history?: number;
  restriction?: number;
  /** The first line whose record replaces an earlier one. */
  repeat?: number;
}

function identityOf({ tenantId, entityId, memoryId }: MemoryInput): Buffer {
  return digestOf([tenantId, entityId, memoryId]);
}

/** Tells whether a record replaces an earlier one, and throws where the two are not the same memory. */
function repeatFinder({ override }: ImportOptions): (record: MemoryInput, input: MemoryInput) => boolean {
  const [domains, originals] = [new DigestTable(), new DigestTable()];
  const domainNumbers = new Map<string, number>();
  return (record, input) => {
    if (input.memoryId === undefined) return false;
    const domain = domainNumbers.get(input.domain) ?? domainNumbers.size + 1;
    const identity = identityOf(input);
    const earlier = domains.get(identity);
    const wasDistinct = override && originals.count(identityOf(record)) === 1;
    if (earlier > 0 && (wasDistinct || earlier !== domain)) {
      throw new MemoryError(
        "CONFLICT",
        wasDistinct
          ? "with the override option, this record would replace an earlier one of another entity or tenant that has the same memoryId. Change one."
          : "an earlier record of this entity has the same memoryId in another domain. Change one.",
      );
    }
    domainNumbers.set(input.domain, domain);
    domains.set(identity, domain);
    return earlier > 0;
  };
}

/** Throws at the first record that any store would refuse. */
async function checkSource(source: RecordFile, options: ImportOptions): Promise<Demands> {
  const demands: Demands = { total: 0, tenants: new Map() };
  const isRepeat = repeatFinder(options);
  for await (const { line, fields } of source.read(options.onNotice)) {
    try {
      const record = fromExchange(fields);
      const input = withScope(record, options);
      validateMemoryInput(input);
      if (!demands.tenants.has(input.tenantId)) demands.tenants.set(input.tenantId, line);
      if (input.expiresAt !== undefined) demands.expiry ??= line;
      if ((input.factId ?? input.sourceId) !== undefined) demands.history ??= line;
      if (isRepeat(record, input)) demands.repeat ??= line;
    } catch (error) {
      throw located(error, source.place(line));
    }
    demands.total++;
    options.onProgress?.({ phase: "checking", done: demands.total });
  }
  return demands;
}

function checkStore(store: CaseMemoryStore, demands: Demands, source: RecordFile): void {
  for (const [tenantId, line] of demands.tenants) {
    try {
      MemoryPermissions.assertTenant(tenantId, store.principal());
    } catch (error) {
      throw located(error, source.place(line));
    }
  }
  for (const [capability, fields] of [
    ["expiry", "expiresAt"],
    ["history", "factId and sourceId"],
    ["restriction", "the records that have restrictedBy"],
  ] as const) {
    if (demands[capability] === undefined || store.capabilities.has(capability)) continue;
    throw new MemoryError(
      "UNSUPPORTED",
      `${source.place(demands[capability])}: the ${store.backend} backend has no ${capability}. Remove ${fields}.`,
    );
  }
}

/** Checks every record, and only then writes them. */
export async function importSource(
  target: ImportTarget,
  file: RecordFile,
  options: ImportOptions,
): Promise<ImportReport> {
  const restrictions = new IncomingRestrictions(file, (record) => withScope(record, options), options);
  const source = restrictions.memories;
  const demands = await checkSource(source, options);
  demands.restriction = restrictions.line;
  const { total } = demands;
  // Before the target is opened, so that a bad ledger creates no store.
  let erased = options.ledger && (await ErasedSet.read(options.ledger));
  const store = typeof target !== "function" ? target : options.dryRun ? undefined : await target();
  const ledger = options.ledger ?? (store && ledgerOf(store));
  erased ??= ledger && (await ErasedSet.read(ledger));
  if (store) checkStore(store, demands, source);
  if (store && ledger) await refuseIfHoldsLost(store, ledger, [...demands.tenants.keys()]);
  const occurrences = new DigestTable();
  const identities = demands.repeat === undefined ? undefined : new DigestTable();
  if (demands.repeat !== undefined) {
    options.onNotice?.(
      `${source.place(demands.repeat)}: an earlier record of this entity has the same memoryId. Of such records, the last is kept.`,
    );
  }
  let [imported, skipped] = [0, 0];
  const writer =
    store &&
    new BatchWriter(store, (written) =>
      options.onProgress?.({ phase: "importing", done: written + skipped, total }),
    );
  const holds: Hold[] = [];
  for (const tenantId of demands.tenants.keys())
    if (store && erased?.touches(tenantId)) holds.push(...(await visibleHolds(store, { tenantId })));
  function isErased(record: MemoryInput, input: MemoryInput): boolean {
    // Moving a record to another scope must not slip it past its erasure or redaction.
    const match =
      erased?.match(input) ??
      (options.override ? erased?.match({ ...input, ...ownScope(record) }) : undefined);
    // As in a replay, a hold keeps what it may have kept from the erasure.
    return match !== undefined && (match.cover === "sure" || !holdOn(holds, input));
  }
  function redacted(record: MemoryInput, input: MemoryInput): MemoryInput {
    if (!erased) return input;
    const unmoved = options.override ? erased.redact({ ...input, ...ownScope(record) }) : input;
    return erased.redact({ ...unmoved, ...ownScope(input) });
  }
  async function* unerased(): AsyncGenerator<MemoryInput> {
    for await (const { fields } of source.read()) {
      const record = fromExchange(fields);
      const input = withScope(record, options);
      if (!isErased(record, input)) yield input;
    }
  }
  try {
    if (writer && !options.dryRun) {
      await writer.begin(unerased());
      // An erasure that came before its ticket is in the ledger by now.
      erased = ledger && (await ErasedSet.read(ledger));
    }
    for await (const { fields, identity } of source.read()) {
      const record = fromExchange(fields);
      const input = withScope(record, options);
      if (input.memoryId === undefined) {
        const digest = digestOf(source.identify({ ...input, ...identity }));
        input.memoryId = derivedId(digest, occurrences.count(digest));
      }
      const wasErased = isErased(record, input);
      if (wasErased) skipped++;
      else if ((identities?.count(identityOf(input)) ?? 1) === 1) imported++;
      if (wasErased || options.dryRun) continue;
      const kept = redacted(record, input);
      // Without this time the store would insist on the source, which may come later in the file or have expired.
      if (kept.sourceId !== undefined) kept.storedAt ??= new Date();
      if (store) await writer?.add(await restrictions.cover(store, kept));
    }
    await writer?.flush();
    if (store && !options.dryRun) await restrictions.finish(store, options);
  } catch (error) {
    throw located(
      error,
      `The import stopped after ${writer?.written ?? 0} of ${total} records, and can be run again`,
    );
  }
  for (const notice of writer?.notices ?? []) options.onNotice?.(notice);
  const stopped = writer?.stopped ?? 0;
  return { imported: Math.max(0, imported - stopped), skipped: skipped + stopped };
}

function ownScope({ tenantId, entityId, domain }: MemoryInput): Partial<MemoryInput> {
  return Object.fromEntries(
    Object.entries({ tenantId, entityId, domain }).filter(([, id]) => typeof id === "string"),
  );
}
