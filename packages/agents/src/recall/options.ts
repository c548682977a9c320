import { LIMITS, MemoryError } from "@casemem/core";
import { isId } from "../scope.js";
import type { Reach } from "./request.js";

/** A place to recall from besides the user's own, in the same tenant. */
export interface IncludedPlace {
  entityId: string;
  domain: string;
}

export const TIME_ZONE_RULE = 'timeZone must be an IANA name, such as "Europe/Lisbon"';

export function isTimeZone(timeZone: unknown): timeZone is string {
  try {
    return isId(timeZone) && Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}

/** One reach for each domain, so that many places cost few queries. */
export function includedReaches(own: Reach, places: readonly IncludedPlace[]): Reach[] {
  const isPlace = (place: IncludedPlace & { tenantId?: string }): boolean =>
    isId(place?.entityId) && isId(place.domain) && (place.tenantId ?? own.tenantId) === own.tenantId;
  if (!Array.isArray(places) || places.length > LIMITS.entityIds || !places.every(isPlace)) {
    throw new MemoryError(
      "INVALID_INPUT",
      `include must give a list of up to ${LIMITS.entityIds} { entityId, domain }, all in the user's tenant.`,
    );
  }
  const byDomain = new Map<string, Set<string>>();
  for (const { entityId, domain } of places) {
    if (domain === own.domain && own.entityIds.includes(entityId)) continue;
    byDomain.set(domain, (byDomain.get(domain) ?? new Set<string>()).add(entityId));
  }
  return [...byDomain].map(([domain, ids]) => ({ tenantId: own.tenantId, entityIds: [...ids], domain }));
}
