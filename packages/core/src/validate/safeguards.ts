import { v7 as uuidv7 } from "uuid";
import type { HoldRecord } from "../spi/holds.js";
import { LIMITS } from "../spi/limits.js";
import type { TicketPlace, TicketRequest } from "../spi/tickets.js";
import { checkBoolean, checkFields, checkId, checkTime, invalid, optional } from "./checks.js";

export function checkHold(request: unknown, now: number): HoldRecord {
  const known = ["tenantId", "entityId", "domain", "caseId", "reference", "restrict", "holdId", "createdAt"];
  const fields = checkFields(request, "The hold request", known);
  return {
    tenantId: checkId(fields.tenantId, "tenantId"),
    entityId: checkId(fields.entityId, "entityId"),
    domain: optional(fields.domain, "domain", checkId),
    caseId: optional(fields.caseId, "caseId", checkId),
    reference: checkId(fields.reference, "reference"),
    restrict: optional(fields.restrict, "restrict", checkBoolean) || undefined,
    holdId: optional(fields.holdId, "holdId", checkId) ?? uuidv7(),
    createdAt: optional(fields.createdAt, "createdAt", checkTime) ?? now,
  };
}

export function checkRelease(request: unknown): Pick<HoldRecord, "tenantId" | "entityId" | "holdId"> {
  const fields = checkFields(request, "The releaseHold request", ["tenantId", "entityId", "holdId"]);
  return {
    tenantId: checkId(fields.tenantId, "tenantId"),
    entityId: checkId(fields.entityId, "entityId"),
    holdId: checkId(fields.holdId, "holdId"),
  };
}

export function checkListHolds(request: unknown): { tenantId: string; entityId?: string } {
  const fields = checkFields(request, "The listHolds request", ["tenantId", "entityId"]);
  return {
    tenantId: checkId(fields.tenantId, "tenantId"),
    entityId: optional(fields.entityId, "entityId", checkId),
  };
}

function checkPlace(place: unknown, i: number): TicketPlace {
  const fields = checkFields(place, `places[${i}]`, ["entityId", "domain", "caseId"]);
  return {
    entityId: checkId(fields.entityId, `places[${i}].entityId`),
    domain: checkId(fields.domain, `places[${i}].domain`),
    caseId: optional(fields.caseId, `places[${i}].caseId`, checkId),
  };
}

export function checkTicketRequest(request: unknown): TicketRequest {
  const { tenantId, places } = checkFields(request, "The takeTickets request", ["tenantId", "places"]);
  if (!Array.isArray(places)) throw invalid("places must be an array.");
  if (places.length > LIMITS.batchInputs)
    throw invalid("places is over the limit of 10,000. Split the call.");
  return { tenantId: checkId(tenantId, "tenantId"), places: Array.from(places, checkPlace) };
}
