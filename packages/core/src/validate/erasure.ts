import { type Erasure, hasConditions } from "../spi/erasure.js";
import { checkDate, checkFields, checkFraction, checkId, checkIds, invalid } from "./checks.js";

const CHECKS = {
  tenantId: checkId,
  entityId: checkId,
  domain: checkId,
  caseId: checkId,
  memoryId: checkId,
  factId: checkId,
  tenantIds: (value: unknown, field: string) => checkIds(value, field, Infinity),
  expiredBy: checkDate,
  createdBefore: checkDate,
  storedBefore: checkDate,
  importanceBelow: checkFraction,
  expired(value: unknown) {
    if (value !== true) throw invalid("expired must be true, or be left out.");
    return value;
  },
};

type Field = keyof typeof CHECKS;

const SHAPES: Record<Erasure["kind"], { required: Field[]; narrowing: Field[] }> = {
  erase: { required: ["tenantId", "entityId", "domain"], narrowing: ["caseId"] },
  eraseEntity: { required: ["tenantId", "entityId"], narrowing: [] },
  eraseById: { required: ["tenantId", "entityId", "memoryId"], narrowing: [] },
  eraseFact: { required: ["tenantId", "entityId", "domain", "factId"], narrowing: [] },
  eraseEntityAcrossTenants: { required: ["entityId", "tenantIds"], narrowing: [] },
  eraseTenant: { required: ["tenantId"], narrowing: [] },
  purge: {
    required: ["tenantId"],
    narrowing: [
      "entityId",
      "domain",
      "caseId",
      "memoryId",
      "expired",
      "expiredBy",
      "createdBefore",
      "storedBefore",
      "importanceBelow",
    ],
  },
};

/** Checks the arguments of the erasing method `kind`, and returns them as a fresh `Erasure`. */
export function checkErasureArguments(kind: unknown, request: unknown): Erasure {
  if (typeof kind !== "string" || !Object.hasOwn(SHAPES, kind)) {
    throw invalid(`An erasure's kind must be one of ${Object.keys(SHAPES).join(", ")}.`);
  }
  const { required, narrowing } = SHAPES[kind as Erasure["kind"]];
  const fields = checkFields(request, `The ${kind} request`, [...required, ...narrowing]);
  if (kind === "erase" && fields.domain === undefined) {
    throw invalid("erase needs a domain. To wipe every domain of an entity, call eraseEntity.");
  }
  const checked: Record<string, unknown> = { kind };
  for (const field of required) checked[field] = CHECKS[field](fields[field], field);
  for (const field of narrowing) {
    if (!(field in fields)) continue;
    if (fields[field] === undefined || fields[field] === null) {
      throw invalid(
        `${field} is present but has no value, which would widen the erasure. Give it one or leave it out.`,
      );
    }
    checked[field] = CHECKS[field](fields[field], field);
  }
  const erasure = checked as unknown as Erasure;
  if (checked.expiredBy && !checked.expired) throw invalid("expiredBy goes with expired: true.");
  if (erasure.kind === "purge" && !hasConditions(erasure)) {
    throw invalid("purge needs a condition: expired, createdBefore, storedBefore or importanceBelow.");
  }
  return erasure;
}

export function checkErasureShape(erasure: unknown): Erasure {
  const { kind, ...request } = (erasure ?? {}) as Record<string, unknown>;
  return checkErasureArguments(kind, request);
}
