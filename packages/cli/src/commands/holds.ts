import { type Hold, scanPages } from "@casemem/core";
import { type GlobalFlags, type LedgerFlags, UsageError } from "../flags.js";
import { following, recording } from "../settings.js";
import { nameOf, withStore } from "../stores.js";
import { fail, memoriesCounted, printResult, table, warn } from "../terminal.js";

interface HoldFlags extends GlobalFlags, LedgerFlags {
  tenant: string;
  entity?: string;
}

function holdLines(holds: Hold[]): string[] {
  const hasRestrictions = holds.some(({ restrict }) => restrict);
  return table([
    ["ID", "ENTITY", "DOMAIN", "CASE", "PLACED", ...(hasRestrictions ? ["RESTRICTS"] : []), "REFERENCE"],
    ...holds.map(
      ({ holdId, entityId, domain = "(all)", caseId = "(all)", createdAt, reference, restrict }) => [
        holdId,
        entityId,
        domain,
        caseId,
        createdAt.toISOString(),
        ...(hasRestrictions ? [restrict ? "yes" : "no"] : []),
        reference,
      ],
    ),
  ]);
}

/** A missing store is refused, as for an erasure: a hold in a new one would protect nothing. */
export function add(
  flags: HoldFlags & { reference: string; domain?: string; case?: string; restrict?: boolean },
  entityId: string,
): Promise<void> {
  const { tenant: tenantId, reference, domain, case: caseId, restrict } = flags;
  return withStore(flags, "erase", { principal: { tenantId } }, async (store) => {
    const place = { tenantId, entityId, domain, caseId };
    // A command that is run again must not leave a second hold, which would outlast the release of the first.
    const same = (await store.listHolds({ tenantId, entityId })).find(
      (hold) =>
        hold.reference === reference &&
        hold.domain === domain &&
        hold.caseId === caseId &&
        !hold.restrict === !restrict,
    );
    const holdId = await (await recording(store, flags)).hold({
      ...place,
      reference,
      restrict,
      holdId: same?.holdId,
    });
    let memories = 0;
    for await (const page of scanPages(store, { ...place, includeExpired: true })) memories += page.length;
    printResult(flags, { holdId, memories }, [
      `Placed the ${restrict ? "restriction" : "hold"} ${holdId} on ${memoriesCounted(memories)} of entity ${JSON.stringify(entityId)} in ${nameOf(store)}.`,
    ]);
    const effect = restrict ? ", and only refuses new memories" : "";
    if (memories === 0)
      warn(`It covers nothing yet${effect}. Check the store and the ids, which must be exact.`);
  });
}

export function release(flags: HoldFlags, holdId: string): Promise<void> {
  const { tenant: tenantId, entity: entityId } = flags;
  return withStore(flags, "erase", { principal: { tenantId } }, async (store) => {
    const [hold, ...others] = (await store.listHolds({ tenantId, entityId })).filter(
      (each) => each.holdId === holdId,
    );
    if (others.length > 0)
      throw new UsageError(`${others.length + 1} entities have a hold with this id. Add --entity.`);
    // A hold that has gone is released again, in case the ledger failed to record that the first time.
    const owner = hold?.entityId ?? entityId;
    const released =
      owner !== undefined &&
      (await (await recording(store, flags)).releaseHold({ tenantId, entityId: owner, holdId }));
    const what = `the ${hold?.restrict ? "restriction" : "hold"} ${JSON.stringify(hold?.reference)} on entity ${JSON.stringify(hold?.entityId)}`;
    printResult(flags, { released }, released ? [`Released ${what}.`] : []);
    if (!released)
      fail(
        "There is no such hold. Check the tenant and the id with `casemem hold list`. To record an earlier release in the ledger, give --entity.",
      );
  });
}

export function list(flags: HoldFlags): Promise<void> {
  const { tenant: tenantId, entity: entityId } = flags;
  return withStore(flags, "read", { principal: { tenantId } }, async (store) => {
    const holds = await (await following(store)).listHolds({ tenantId, entityId });
    printResult(flags, holds, holds.length > 0 ? holdLines(holds) : ["There are no holds."]);
  });
}
