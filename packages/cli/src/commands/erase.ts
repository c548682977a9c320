import {
  type BatchReport,
  countErasure,
  eraseEntities,
  eraseWithReceipt,
  type PurgeOptions,
  purgeMemories,
  readErasureList,
  recordErasures,
} from "@casemem/admin";
import { revokeBeforeErasing } from "@casemem/admin/internal";
import type { CaseMemoryStore, Erasure } from "@casemem/core";
import { type Outcome, runErasing } from "../erasing.js";
import { type ErasingFlags, type ScopeFlags, UsageError } from "../flags.js";
import { timeFlag } from "../settings.js";
import { counted, jobOutput, memoriesCounted, table } from "../terminal.js";

interface TenantsFlags extends ErasingFlags {
  tenant?: string[];
  allTenants?: boolean;
}

interface EntityFlags extends TenantsFlags {
  from?: string;
  column?: string;
  tenantColumn?: string;
  sheet?: string;
  encoding?: string;
  concurrency?: number;
  allowNone?: boolean;
}

interface PurgeFlags extends TenantsFlags {
  entity?: string;
  domain?: string;
  case?: string;
  expired?: true;
  olderThan?: number;
  createdBefore?: string;
  storedBefore?: string;
  importanceBelow?: number;
}

const quoted = (id: string) => JSON.stringify(id);

/** Erasing calls refuse a field that is present and `undefined`. */
function given<T extends object>(fields: T): T {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as T;
}

function subjectOf(parts: Record<string, string | undefined>, tenants: string[] | "all"): string {
  const where = tenants === "all" ? "every tenant" : `tenant ${tenants.map(quoted).join(", ")}`;
  const what = Object.entries(parts).flatMap(([name, id]) =>
    id === undefined ? [] : [`${name} ${quoted(id)}`],
  );
  return what.length > 0 ? `${what.join(", ")} in ${where}` : where;
}

function tenantsOf({ tenant, allTenants }: TenantsFlags): string[] | "all" {
  if (tenant === undefined && !allTenants) throw new UsageError("Give --tenant, or --all-tenants.");
  return tenant ?? "all";
}

/** `erasureOf` gives `undefined` when there is no tenant to erase in. */
function eraseOnce(
  flags: ErasingFlags,
  job: { subject: string; tenantId?: string },
  erasureOf: (store: CaseMemoryStore) => Erasure | Promise<Erasure | undefined>,
): Promise<void> {
  return runErasing(flags, {
    ...job,
    async dryRun(store) {
      const erasure = await erasureOf(store);
      return { result: { erased: erasure ? await countErasure(store, erasure, jobOutput) : 0 } };
    },
    async run(store, options) {
      const erasure = await erasureOf(store);
      if (!erasure)
        return {
          result: { erased: 0 },
          failure: "The store has no tenants, so nothing was recorded. Name them with --tenant.",
        };
      if (erasure.kind === "eraseTenant")
        await revokeBeforeErasing(recordErasures(store, { ledger: options.ledger }), erasure.tenantId);
      const receipt = await eraseWithReceipt(store, erasure, options);
      const warning =
        receipt.erased === 0
          ? "Nothing matched. Check the store and the ids, which must be exact."
          : undefined;
      return { result: { erased: receipt.erased, receipt }, warning };
    },
  });
}

export function erase(flags: ErasingFlags & ScopeFlags & { case?: string; fact?: string }): Promise<void> {
  const { tenant: tenantId, entity, domain, fact } = flags;
  const subject = subjectOf({ entity, domain, case: flags.case, fact }, [tenantId]);
  const scope = { tenantId, entityId: entity, domain };
  return eraseOnce(flags, { subject, tenantId }, () =>
    fact === undefined
      ? given({ kind: "erase", ...scope, caseId: flags.case })
      : { kind: "eraseFact", ...scope, factId: fact },
  );
}

export function eraseId(flags: ErasingFlags & Omit<ScopeFlags, "domain">, memoryId: string): Promise<void> {
  const { tenant: tenantId, entity } = flags;
  const subject = subjectOf({ entity, id: memoryId }, [tenantId]);
  return eraseOnce(flags, { subject, tenantId }, () => ({
    kind: "eraseById",
    tenantId,
    entityId: entity,
    memoryId,
  }));
}

export function eraseTenant(flags: ErasingFlags & { tenant: string }): Promise<void> {
  return eraseOnce(flags, { subject: subjectOf({}, [flags.tenant]) }, () => ({
    kind: "eraseTenant",
    tenantId: flags.tenant,
  }));
}

export function eraseEntity(flags: EntityFlags, entityId: string | undefined): Promise<void> {
  if (flags.from !== undefined && entityId === undefined) return eraseList(flags, flags.from);
  if (flags.from !== undefined || entityId === undefined)
    throw new UsageError("Give either an entity or --from FILE.");
  if (
    flags.column ??
    flags.tenantColumn ??
    flags.sheet ??
    flags.encoding ??
    flags.concurrency ??
    flags.allowNone
  ) {
    throw new UsageError(
      "--column, --tenant-column, --sheet, --encoding, --concurrency and --allow-none go with --from.",
    );
  }
  const tenants = tenantsOf(flags);
  const subject = subjectOf({ entity: entityId }, tenants);
  const tenantId = tenants !== "all" && tenants.length === 1 ? tenants[0] : undefined;
  return eraseOnce(flags, { subject, tenantId }, async (store) => {
    if (tenantId !== undefined) return { kind: "eraseEntity", tenantId, entityId };
    const tenantIds = tenants === "all" ? await store.listTenants() : [...new Set(tenants)];
    return tenantIds.length > 0 ? { kind: "eraseEntityAcrossTenants", tenantIds, entityId } : undefined;
  });
}

function listOutcome(report: BatchReport, { dryRun, allowNone }: EntityFlags): Outcome {
  const words = { erased: dryRun ? "would erase" : "erased", "none-found": "none found", failed: "failed" };
  const { rows, notFound, failed, held = [] } = report;
  const broken = failed.length - held.length;
  const found = rows.length - notFound.length - failed.length;
  const details = table([
    ["ROW", "TENANT", "ENTITY", "MEMORIES", "RESULT"],
    ...rows.map(({ row, tenantId, entityId, erased, status, error, held: isHeld }) => [
      String(row),
      tenantId,
      entityId,
      String(erased),
      error ? `${isHeld ? "held" : "failed"}: ${error.message}` : words[status],
    ]),
  ]);
  details.push(
    `Entities: ${found} ${words.erased}, ${notFound.length} none found, ${held.length > 0 ? `${held.length} held, ` : ""}${broken} failed.`,
  );
  const outcome = { result: report, details };
  const problems = [
    broken > 0 && `${counted(broken, "row")} failed. Mend the cause, and run the command again.`,
    held.length > 0 &&
      `Legal holds keep ${counted(held.length, "entity", "entities")} whole. Run the same command again once they are released.`,
  ].filter(Boolean);
  if (problems.length > 0) return { ...outcome, failure: problems.join(" ") };
  if (found > 0 || allowNone) return outcome;
  const failure =
    "No id of the list was found. Check the tenant and the column. If they are right, or the list is already done, add --allow-none.";
  return { ...outcome, failure };
}

async function eraseList(flags: EntityFlags, from: string): Promise<void> {
  const { tenant = [], column, tenantColumn, sheet, encoding, concurrency } = flags;
  if (tenant.length > 1)
    throw new UsageError("--from takes one --tenant. To span tenants, give the list a tenantId column.");
  const tenantId = tenant[0];
  const list = await readErasureList(from === "-" ? process.stdin : from, {
    ...jobOutput,
    tenantId,
    column,
    tenantColumn,
    sheet,
    encoding,
  });
  const tenants = new Set(list.map((entity) => entity.tenantId));
  const where = tenants.size > 3 ? counted(tenants.size, "tenant") : subjectOf({}, [...tenants]);
  await runErasing(flags, {
    subject: `${counted(list.length, "listed entity", "listed entities")} in ${where}`,
    tenantId,
    dryRun: async (store) =>
      listOutcome(await eraseEntities(store, list, { ...jobOutput, concurrency, dryRun: true }), flags),
    run: async (store, options) =>
      listOutcome(await eraseEntities(store, list, { ...jobOutput, ...options, concurrency }), flags),
  });
}

export function purge(flags: PurgeFlags): Promise<void> {
  const { entity, domain, olderThan } = flags;
  const conditions = given({
    expired: flags.expired,
    createdBefore:
      olderThan === undefined
        ? timeFlag("--created-before", flags.createdBefore)
        : new Date(Date.now() - olderThan),
    storedBefore: timeFlag("--stored-before", flags.storedBefore),
    importanceBelow: flags.importanceBelow,
  });
  if (Object.keys(conditions).length === 0) {
    throw new UsageError(
      "Give a condition: --expired, --older-than, --created-before, --stored-before or --importance-below.",
    );
  }
  const tenantIds = tenantsOf(flags);
  const policy = given({ entityId: entity, domain, caseId: flags.case, ...conditions });
  async function run(store: CaseMemoryStore, options: Partial<PurgeOptions>): Promise<Outcome> {
    const result = await purgeMemories(store, policy, { ...jobOutput, ...options, tenantIds });
    const details = result.held?.map(
      ({ hold, memories }) =>
        `The legal hold ${quoted(hold.reference)} keeps ${memoriesCounted(memories)} of ${subjectOf({ entity: hold.entityId }, [hold.tenantId])}.`,
    );
    return { result, details };
  }
  return runErasing(flags, {
    subject: subjectOf({ entity, domain, case: flags.case }, tenantIds),
    dryRun: (store) => run(store, { dryRun: true }),
    run,
  });
}
