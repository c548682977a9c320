import type { JSX } from "preact";
import type { Summary } from "../api.js";
import { counted, day, memoriesCounted, number } from "../format.js";
import { useSession } from "../session.js";
import { type Loading, useLoad } from "../ui/async.js";

/** Gives nothing where there is no entity, or the key cannot count. */
export function useSummary(
  entityId: string | undefined,
  only: { domain?: string; caseId?: string; question?: string } = {},
): Loading<Summary | undefined> {
  const { call, tenantId, can } = useSession();
  const isWanted = entityId !== undefined && (can("read") || can("list"));
  return useLoad(
    async (signal) =>
      isWanted ? call("summarizeEntity", { tenantId, entityId, ...only }, signal) : undefined,
    [entityId, only],
  );
}

export function Totals({ of }: { of: Summary }): JSX.Element {
  const { memories, cases, current, superseded, expired, restricted, first, last } = of;
  if (first === null || last === null) return <p class="muted">Nothing is stored under this id.</p>;
  return (
    <div>
      <p class="big">{memoriesCounted(memories)}</p>
      <p class="muted">
        {number(current)} current, {number(superseded)} superseded, {number(expired)} expired
        {restricted > 0 && `; ${number(restricted)} restricted`}
        <br />
        {counted(cases, "case")}, {day(first)} to {day(last)}
      </p>
    </div>
  );
}
