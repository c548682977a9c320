import fc from "fast-check";
import { z } from "zod";
import { METHODS } from "../../src/native/api.js";
import {
  CASES,
  DOMAINS,
  ENTITIES,
  HOLD_IDS,
  MEMORY_IDS,
  mostly,
  oneOf,
  TENANTS,
  TIMES,
  WORDS,
} from "./world.js";

/** An admin's, or good only when the server has given them. */
const NEVER_SENT = ["storedAt", "embedding", "cursor", "ticket", "head", "timeZone"];

function stringsFor(field, key) {
  if (/^tenantId/.test(field)) return mostly(key.tenantId, TENANTS);
  if (/^entityId|^userId|^except/.test(field)) return mostly(key.entityId, ENTITIES);
  if (/^domain/.test(field)) return mostly(key.domains, DOMAINS);
  return oneOf(
    { caseId: CASES, threadId: CASES, holdId: HOLD_IDS }[field] ?? (/Id$/.test(field) ? MEMORY_IDS : WORDS),
  );
}

/** Values that fit a JSON Schema, chosen by the name of their field. */
function valuesOf(schema, field, key) {
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return fc.oneof(...choices.map((choice) => valuesOf(choice, field, key)));
  if (schema.enum || "const" in schema) return oneOf(schema.enum ?? [schema.const]);
  if (schema.properties) {
    const fields = Object.entries(schema.properties)
      .filter(([name]) => !NEVER_SENT.includes(name))
      .map(([name, each]) => {
        const given = valuesOf(each, name, key);
        const absent = {
          weight: /^(entityId|userId|domain|question)$/.test(name) ? 1 : 5,
          arbitrary: fc.constant(undefined),
        };
        // Only an admin may leave the tenant out.
        return [
          name,
          name === "tenantId" || schema.required?.includes(name) ? given : fc.oneof(absent, given),
        ];
      });
    return fc.record(Object.fromEntries(fields));
  }
  const byType = {
    string: () => (schema.format === "date-time" ? oneOf(TIMES) : stringsFor(field, key)),
    array: () => fc.array(valuesOf(schema.items, field, key), { minLength: 1, maxLength: 2 }),
    object: () => fc.record({ fruit: oneOf(WORDS) }),
    boolean: () => fc.boolean(),
    integer: () => oneOf([1, 2, 50].map((value) => Math.max(value, schema.minimum ?? 0))),
    number: () => oneOf([0.2, 0.9]),
    null: () => fc.constant(null),
  };
  return byType[schema.type]();
}

const schemas = Object.entries(METHODS).map(([name, { request }]) => [
  name,
  z.toJSONSchema(request, { io: "input" }),
]);

/** Made from the schemas, so a new method gets its traffic with no change here. */
export const nativeTraffic = (key) =>
  fc.oneof(
    ...schemas.map(([name, schema]) =>
      valuesOf(schema, "", key).map((body) => ({ method: "POST", path: `/casemem/v1/${name}`, body })),
    ),
  );
