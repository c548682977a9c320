import {
  type CaseMemoryStore,
  encodeVector,
  type Hold,
  isExpired,
  type Memory,
  MemoryError,
  MemoryPermissions,
  restrictionsOn,
  toMemoryError,
} from "@casemem/core";
import { hasLostKeys, holdOn, internalsOf, SERVER_TENANT, storeRecordOf } from "@casemem/core/internal";
import { chosenTenants, heldPages, holdsOf, type JobOptions, located } from "../job.js";
import { ErasedSet } from "../ledger/erased-set.js";
import type { Ledger } from "../ledger/ledger.js";
import { ledgerOf } from "../ledger/recording.js";
import { areOneStore, inherit } from "../ledger/standing.js";
import { copyRevocations } from "../revocations.js";
import { BatchWriter } from "./batch-writer.js";
import { DigestTable, digestOf } from "./digest-table.js";
import { contentOf } from "./exchange.js";

export interface CopyOptions extends JobOptions {
  /** Defaults to every tenant, which takes a cross-tenant admin. */
  tenantIds?: readonly string[];
  /** Memories that it says were erased are skipped, and words that it says were redacted are left out. */
  ledger?: Ledger;
}

export interface CopyReport {
  /** Whether the copied tenants are now the same on both sides. */
  ok: boolean;
  /** The memories now in the target, whether or not an earlier run put them there. */
  copied: number;
  /** The memories that the ledger says were erased, or that an erasure or a restriction in the target stopped. */
  skipped: number;
  /** The legal holds that were copied. Absent if there are none. */
  holds?: number;
  /** In the source, and absent or different in the target. */
  missing: number;
  /** In the target, and absent or different in the source. */
  extra: number;
  /** In the target, at another place in their entity's write order. */
  misordered: number;
}

const ownerOf = ({ tenantId, entityId }: Hold | Memory): string => `${tenantId}\0${entityId}`;

function vectorDigest({ tenantId, entityId, memoryId, embedding }: Memory): Buffer | undefined {
  if (embedding === undefined) return undefined;
  const vector = encodeVector(Float32Array.from(embedding.vector)).toString("base64");
  return digestOf([tenantId, entityId, memoryId, embedding.id, vector]);
}

/** Adds one tenant's differences to the report. Only digests are held, so a tenant of any size fits. */
async function compare(
  expected: AsyncIterable<Memory>,
  actual: AsyncIterable<Memory[]>,
  { keepsIds, isExact }: { keepsIds: boolean; isExact: boolean },
  report: CopyReport,
): Promise<void> {
  const digest = (memory: Memory, seen: DigestTable) => {
    const parts = [...contentOf(memory), +memory.createdAt];
    return digestOf([
      ...parts,
      ...(keepsIds ? [memory.memoryId, +memory.storedAt] : [seen.count(digestOf(parts))]),
    ]);
  };
  const positions = new DigestTable();
  const [seenInTarget, seenInSource] = [new DigestTable(), new DigestTable()];
  let unmatched = 0;
  for await (const page of actual) {
    for (const memory of page) {
      positions.set(digest(memory, seenInTarget), ++unmatched);
      const vector = vectorDigest(memory);
      if (vector) positions.set(vector, unmatched);
    }
  }
  let previous = { entityId: "", position: 0 };
  for await (const memory of expected) {
    const position = positions.get(digest(memory, seenInSource));
    const vector = isExact ? vectorDigest(memory) : undefined;
    if (position === 0 || (vector && positions.get(vector) === 0)) {
      report.missing++;
      continue;
    }
    unmatched--;
    if (isExact && memory.entityId === previous.entityId && position < previous.position) report.misordered++;
    previous = { entityId: memory.entityId, position };
  }
  report.extra += unmatched;
}

/** `listTenants` leaves out a tenant that has holds and no memories. If its port cannot list those, a ledger may. */
export async function heldTenants(store: CaseMemoryStore, ledger: Ledger | undefined): Promise<string[]> {
  const { backend } = internalsOf(store).dispatcher;
  if (!backend.listHeldTenants) return ledger ? (await ErasedSet.read(ledger)).safeguards.heldTenants : [];
  try {
    return (await backend.listHeldTenants()).filter((id) => id !== SERVER_TENANT);
  } catch (error) {
    throw toMemoryError(error, `The ${backend.name} backend`);
  }
}

/** By tenant and entity. Throws if the target would lose them. */
async function holdsToCopy(
  from: CaseMemoryStore,
  to: CaseMemoryStore,
  tenantIds: string[],
): Promise<Map<string, Hold[]>> {
  const holds = new Map<string, Hold[]>();
  for (const tenantId of tenantIds) {
    for (const hold of await holdsOf(from, { tenantId }))
      if (!holds.get(ownerOf(hold))?.push(hold)) holds.set(ownerOf(hold), [hold]);
  }
  const restricts = [...holds.values()].flat().some(({ restrict }) => restrict);
  if (holds.size === 0 || to.capabilities.has(restricts ? "restriction" : "holds")) return holds;
  throw new MemoryError(
    "UNSUPPORTED",
    `The source has ${restricts ? "restrictions" : "legal holds"}, which the ${to.backend} backend cannot keep. Nothing was copied: release them, or choose another target.`,
  );
}

/**
 * Copies revoked keys, holds, and memories with their ids, times, order and vectors, then reads both sides again and compares them.
 * To resume an interrupted copy, run it again: what has arrived is left as it is.
 */
export async function copyStore(
  from: CaseMemoryStore,
  to: CaseMemoryStore,
  options: CopyOptions = {},
): Promise<CopyReport> {
  if (
    from === to ||
    (from.capabilities.has("durable") && from.backend === to.backend && from.location === to.location)
  ) {
    throw new MemoryError(
      "INVALID_INPUT",
      `The source and the target are both ${from.location}. Give another target.`,
    );
  }
  const { ledger = ledgerOf(to) ?? ledgerOf(from) } = options;
  let erased = ledger && (await ErasedSet.read(ledger, { store: from, target: to }));
  const tenantIds = await chosenTenants(from, options.tenantIds);
  for (const tenantId of tenantIds) {
    for (const store of [from, to]) MemoryPermissions.assertTenant(tenantId, store.principal());
  }
  if (await areOneStore(from, to))
    throw new MemoryError(
      "INVALID_INPUT",
      `${from.location} and ${to.location} are one store. Give another target.`,
    );
  if (hasLostKeys(await storeRecordOf(from)?.read()))
    throw new MemoryError(
      "UNAVAILABLE",
      'Some of the source\'s keys are lost, so a copy would leave their memories behind. Nothing was copied: run "casemem seal recover".',
    );
  const alsoHeld = options.tenantIds ? [] : await heldTenants(from, ledger);
  const holds = await holdsToCopy(from, to, [...new Set([...tenantIds, ...alsoHeld])]);
  const keepsIds = to.capabilities.has("caller-ids");
  if (!keepsIds)
    options.onNotice?.(`The ${to.backend} backend picks its own ids, so the copies have new ones.`);
  // A service is read back through queries, which show neither write order nor what has expired.
  const isExact = keepsIds && to.capabilities.has("scan");
  if (!isExact)
    options.onNotice?.(
      `Expired memories and vectors are not copied to the ${to.backend} backend, and order is not compared.`,
    );
  const report: CopyReport = { ok: false, copied: 0, skipped: 0, missing: 0, extra: 0, misordered: 0 };

  async function* wanted(
    tenantId: string,
    onMemory: (skipped: boolean) => void,
    includeEmbeddings = isExact,
  ): AsyncGenerator<Memory> {
    for await (const page of heldPages(from, { tenantId, includeEmbeddings })) {
      for (const memory of page) {
        if (!isExact && isExpired(memory, Date.now())) continue;
        // A replay would pass over a held memory, and so does a copy.
        const applied = erased && !holdOn(holds.get(ownerOf(memory)) ?? [], memory) ? erased : undefined;
        const skipped = applied?.match(memory) !== undefined;
        onMemory(skipped);
        if (!skipped) yield applied?.redact(memory) ?? memory;
      }
    }
  }

  async function* arrived(tenantId: string): AsyncGenerator<Memory[]> {
    if (isExact) return yield* heldPages(to, { tenantId, includeEmbeddings: isExact });
    const scopes = new DigestTable();
    for await (const { entityId, domain } of wanted(tenantId, () => {})) {
      if (scopes.count(digestOf([entityId, domain])) === 1)
        yield* heldPages(to, { tenantId, entityId, domain });
    }
  }

  // First, since a target that follows the ledger would otherwise look like a store that has lost the ledger's holds.
  await inherit(from, to, options.tenantIds === undefined);
  for (const tenantId of tenantIds) {
    for (const hold of await holdsOf(to, { tenantId })) {
      if (holds.get(ownerOf(hold))?.some(({ holdId }) => holdId === hold.holdId)) continue;
      options.onNotice?.(
        `The target has the legal hold ${JSON.stringify(hold.holdId)}, and the source has not. If it was released, release it there too.`,
      );
    }
  }
  const allHolds = [...holds.values()].flat();
  const place = (hold: Hold) => to.hold(hold);
  const writer = new BatchWriter(to, (done) => options.onProgress?.({ phase: "copying", done }));
  try {
    if (!tenantIds.includes(SERVER_TENANT)) await copyRevocations(from, to, options);
    // A hold goes before its memories, unless an earlier run has left some there, which it would keep from being replaced.
    for (const hold of allHolds) {
      const { tenantId, entityId } = hold;
      const { memories } = await to.scan({ tenantId, entityId, includeExpired: true, limit: 1 });
      if (memories.length === 0) await place(hold);
    }
    for (const tenantId of tenantIds) await writer.begin(wanted(tenantId, () => {}, false));
    // An erasure that came before its ticket is in the ledger by now.
    erased = ledger && (await ErasedSet.read(ledger, { store: from, target: to }));
    for (const tenantId of tenantIds) {
      let isEmpty = true;
      const count = (skipped: boolean) => {
        isEmpty = false;
        if (skipped) report.skipped++;
      };
      for await (const memory of wanted(tenantId, count)) {
        const [restriction] = restrictionsOn(holds.get(ownerOf(memory)) ?? [], memory);
        await writer.add(restriction ? { ...memory, underHold: restriction.holdId } : memory);
      }
      if (isEmpty)
        options.onNotice?.(`The source has nothing to copy in the tenant ${JSON.stringify(tenantId)}.`);
    }
    await writer.flush();
    for (const hold of allHolds) await place(hold);
  } catch (error) {
    throw located(error, `The copy stopped after ${writer.written} memories, and resumes when run again`);
  }
  report.copied = writer.written;
  if (allHolds.length > 0) report.holds = allHolds.length;
  report.skipped += writer.stopped;
  for (const notice of writer.notices) options.onNotice?.(notice);

  let done = 0;
  const total = report.copied + report.skipped;
  for (const tenantId of tenantIds) {
    const expected = wanted(tenantId, () =>
      options.onProgress?.({ phase: "comparing", done: ++done, total }),
    );
    await compare(expected, arrived(tenantId), { keepsIds, isExact }, report);
  }
  return { ...report, ok: report.missing + report.extra + report.misordered === 0 };
}
