import type { HealthReport, Receipt } from "@casemem/admin";
import type { Diagnosis, Finding, Hold, Memory, Principal, ScrubReport } from "@casemem/core";
import { z } from "zod";
import { STATUS } from "../http/failure.js";
import { FOR_AGENTS } from "./requests.js";

// These describe replies in the OpenAPI document, as JSON. A later release may add fields, so none is strict.

/** A schema for every field of `T`, so that a new field does not compile until the document has it. */
export const described = <T>(fields: Record<keyof T, z.ZodType>): z.ZodType => z.object(fields);

export const count: z.ZodType = z.int().min(0);
export const time: z.ZodType = z.iso.datetime();
export const strings: z.ZodType = z.array(z.string());
export const maybeString: z.ZodType = z.string().optional();

export const memory: z.ZodType = described<Memory>({
  tenantId: z.string(),
  entityId: z.string(),
  domain: z.string(),
  memoryId: z.string(),
  text: z.string().describe("Empty for a key that cannot read."),
  attributes: z.record(z.string(), z.unknown()),
  caseId: maybeString,
  factId: maybeString,
  sourceId: maybeString,
  importance: z.number().optional(),
  createdAt: time,
  storedAt: time,
  expiresAt: time.optional(),
  supersededAt: time.optional(),
  embedding: z.object({ id: z.string(), vector: z.array(z.number()) }).optional(),
  score: z.number().optional(),
  explanation: z.object({ matchedTerms: strings, parts: z.record(z.string(), z.number()) }).optional(),
  gathered: z.object({}).optional().describe(FOR_AGENTS),
});

export const page: z.ZodType = z.object({ memories: z.array(memory), cursor: maybeString });

export const hold: z.ZodType = described<Hold>({
  holdId: z.string(),
  tenantId: z.string(),
  entityId: z.string(),
  domain: maybeString,
  caseId: maybeString,
  reference: z.string(),
  restrict: z.boolean().optional(),
  createdAt: time,
});

export const principal: z.ZodType = described<Principal>({
  tenantId: z.string(),
  actorId: maybeString,
  crossTenantAdmin: z.boolean().optional(),
});

export const scrubReport: z.ZodType = described<ScrubReport>({
  status: z.enum(["done", "blocked"]),
  reason: maybeString,
  locks: maybeString,
  beyondReach: strings,
});

const findings = z.array(
  described<Finding>({
    severity: z.enum(["warning", "error"]),
    problem: z.string(),
    remedy: z.string(),
    lacks: maybeString,
  }),
);

export const diagnosis: z.ZodType = described<Diagnosis>({
  schemaVersion: count.optional(),
  embedderId: maybeString,
  findings,
});

export const healthReport: z.ZodType = described<HealthReport>({
  backend: z.string(),
  location: z.string(),
  latencyMs: z.number(),
  schemaVersion: count.optional(),
  capabilities: strings,
  findings,
});

export const receipt: z.ZodType = described<Receipt>({
  at: time,
  actor: maybeString,
  reference: maybeString,
  backend: z.string(),
  location: z.string(),
  kind: z.string(),
  erased: count,
  residue: z.boolean(),
  ledgerHead: maybeString,
});

export const failure: z.ZodType = z.object({
  code: z.enum(Object.keys(STATUS)),
  message: z.string(),
  held: z.literal(true).optional().describe("Set when a legal hold refused the call."),
});
