import { casesOf, entitiesIn, grouped, Tally } from "@casemem/admin/internal";
import { type CaseMemoryStore, compareUtf8 } from "@casemem/core";
import { type GlobalFlags, UsageError } from "../flags.js";
import { ADMIN, withStore } from "../stores.js";
import { print, printResult, showProgress, table } from "../terminal.js";

interface StatsFlags extends GlobalFlags {
  tenant?: string;
  entity?: string;
}

type Count = Exclude<keyof Tally, "first" | "last" | "add">;

const OF_A_CASE: Count[] = ["memories", "current", "superseded", "expired"];
const OF_AN_ENTITY: Count[] = ["cases", ...OF_A_CASE];
const OF_A_TENANT: Count[] = ["entities", ...OF_AN_ENTITY];
const NOTHING = "No memories found.";

const progress = (_page: unknown, done: number): void => showProgress({ phase: "counting", done });
const minute = (time: Date | null): string => time?.toISOString().slice(0, -8).replace("T", " ") ?? "";

/** Its columns have fixed widths, so that rows line up when they are printed one by one. */
function figures(counts: Count[], tally?: Tally): string {
  const numbers = counts.map((name) =>
    `${tally?.[name] ?? name.toUpperCase()}`.padStart(Math.max(name.length, 7)),
  );
  const times = tally ? [minute(tally.first), minute(tally.last)] : ["FIRST (UTC)", "LAST (UTC)"];
  return [...numbers, ...times.map((time) => time.padEnd(16))].join("  ");
}

function tallyTable(headings: string[], counts: Count[], rows: [names: string[], tally: Tally][]): string[] {
  return table([
    [...headings, figures(counts)],
    ...rows.map(([names, tally]) => [...names, figures(counts, tally)]),
  ]);
}

/** A total is worth a row only under several. */
function withTotal(rows: [string[], Tally][], total: Tally): [string[], Tally][] {
  return rows.length > 1 ? [...rows, [["(all)"], total]] : rows;
}

async function storeStats(flags: StatsFlags, store: CaseMemoryStore): Promise<void> {
  const total = new Tally();
  const tenants: [string, Tally][] = [];
  for (const tenantId of (await store.listTenants()).sort(compareUtf8)) {
    const tally = new Tally();
    for await (const [, memories] of entitiesIn(store, { tenantId }, progress)) {
      tally.add(memories);
      total.add(memories);
    }
    tenants.push([tenantId, tally]);
  }
  const rows = tenants.map(([tenantId, tally]): [string[], Tally] => [[tenantId], tally]);
  printResult(
    flags,
    { ...total, byTenant: tenants.map(([tenantId, tally]) => ({ tenantId, ...tally })) },
    total.memories === 0 ? [NOTHING] : tallyTable(["TENANT"], OF_A_TENANT, withTotal(rows, total)),
  );
}

async function tenantStats(flags: StatsFlags, store: CaseMemoryStore, tenantId: string): Promise<void> {
  const { entity: entityId } = flags;
  const total = new Tally();
  const byDomain = new Map<string, Tally>();
  let cases: ReturnType<typeof casesOf> = [];
  for await (const [, memories] of entitiesIn(store, { tenantId, entityId }, progress)) {
    total.add(memories);
    for (const [domain, group] of grouped(memories, (memory) => memory.domain))
      byDomain.set(domain, (byDomain.get(domain) ?? new Tally()).add(group));
    if (entityId !== undefined) cases = casesOf(memories);
  }
  const domains = [...byDomain].sort(([a], [b]) => compareUtf8(a, b));
  const domainRows = domains.map(([domain, tally]): [string[], Tally] => [[domain], tally]);
  const caseRows = cases.map(({ domain, caseId, tally }): [string[], Tally] => [[domain, caseId], tally]);
  const lines = [
    ...tallyTable(
      ["DOMAIN"],
      entityId === undefined ? OF_A_TENANT : OF_AN_ENTITY,
      withTotal(domainRows, total),
    ),
    ...(cases.length > 0 ? ["", ...tallyTable(["DOMAIN", "CASE"], OF_A_CASE, caseRows)] : []),
  ];
  const result = {
    ...total,
    byDomain: domains.map(([domain, tally]) => ({ domain, ...tally })),
    byCase: entityId && cases.map(({ tally, ...ids }) => ({ ...ids, ...tally })),
  };
  printResult(flags, result, total.memories === 0 ? [NOTHING] : lines);
}

export async function stats(flags: StatsFlags): Promise<void> {
  const { tenant: tenantId, entity } = flags;
  if (tenantId !== undefined)
    return withStore(flags, "read", { principal: { tenantId } }, (store) =>
      tenantStats(flags, store, tenantId),
    );
  if (entity !== undefined) throw new UsageError("--entity needs --tenant.");
  return withStore(flags, "read", { principal: ADMIN }, (store) => storeStats(flags, store));
}

/** Prints each entity as soon as it is counted. The id comes last, where its length moves no column. */
export function entities(flags: GlobalFlags & { tenant: string }): Promise<void> {
  const { tenant: tenantId, json } = flags;
  return withStore(flags, "read", { principal: { tenantId } }, async (store) => {
    let isFirst = true;
    for await (const [entityId, memories] of entitiesIn(store, { tenantId }, progress)) {
      const tally = new Tally().add(memories);
      const { entities: _one, ...counts } = tally;
      if (isFirst && !json) print(`${figures(OF_AN_ENTITY)}  ENTITY`);
      if (json) print(`${isFirst ? "[" : ","}${JSON.stringify({ entityId, ...counts })}`);
      else print(`${figures(OF_AN_ENTITY, tally)}  ${entityId}`);
      isFirst = false;
    }
    if (json) print(isFirst ? "[]" : "]");
    else if (isFirst) print(NOTHING);
  });
}
