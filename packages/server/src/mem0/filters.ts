import { type JsonValue, LIMITS } from "@casemem/core";
import { isObject, operatorsOf, quoted, type Test, timeTest, valueTest } from "./conditions.js";
import { entityOf, invalid, OWNER_FIELDS, type Owner, type OwnerField } from "./ids.js";
import type { Mem0Record } from "./record.js";
import { checked, type JsonObject, type ListRequest, ownerId } from "./requests.js";

/** The self-hosted dialect puts metadata keys beside the other fields of a filter. The hosted one nests them. */
export type Dialect = "hosted" | "self-hosted";

/** The store reads the entities, and `matches` decides among their memories. */
export interface Wanted {
  entityIds: string[];
  caseId?: string;
  matches: Test<Mem0Record>;
  /** Whether everything in those entities and that case matches, so that the store can count it. */
  isWhole: boolean;
}

interface Clause {
  matches: Test<Mem0Record>;
  /** Whatever matches has all the ids of one of these. */
  owners: Owner[];
  /** Set if it asks for one user or one run or both, and for nothing else. */
  isPlain?: boolean;
}

const FILTER_CHARACTERS = 16_384;
const TIMES = new Map<string, "created_at" | "updated_at" | "expiration_date">([
  ["created_at", "created_at"],
  ["timestamp", "created_at"],
  ["updated_at", "updated_at"],
  ["expiration_date", "expiration_date"],
]);

const ofAnyone = (matches: Test<Mem0Record>): Clause => ({ matches, owners: [{}] });

function distinct(owners: Owner[]): Owner[] {
  const byIds = new Map(owners.map((owner) => [JSON.stringify(OWNER_FIELDS.map((id) => owner[id])), owner]));
  if (byIds.size > LIMITS.entityIds)
    throw invalid(
      `filters names more than ${LIMITS.entityIds} combinations of ids. Ask for fewer at a time.`,
    );
  return [...byIds.values()];
}

function allOf(clauses: Clause[]): Clause {
  let owners: Owner[] = [{}];
  for (const clause of clauses)
    owners = distinct(owners.flatMap((owner) => clause.owners.map((more) => ({ ...owner, ...more }))));
  const agrees = (owner: Owner): boolean =>
    Object.entries(owner).every(([field, id]) => owners[0]?.[field as OwnerField] === id);
  return {
    matches: (record) => clauses.every(({ matches }) => matches(record)),
    owners,
    isPlain: clauses.every((clause) => clause.isPlain && clause.owners.every(agrees)),
  };
}

function anyOf(clauses: Clause[]): Clause {
  return {
    matches: (record) => clauses.some(({ matches }) => matches(record)),
    owners: distinct(clauses.flatMap(({ owners }) => owners)),
  };
}

function idClause(field: OwnerField, condition: JsonValue): Clause {
  const test = valueTest(condition);
  const matches: Test<Mem0Record> = (record) => test(record[field]);
  const named = operatorsOf(condition).find(([operator]) => operator === "eq" || operator === "in");
  if (!named || (condition === "*" && field !== "user_id")) return ofAnyone(matches);
  const ids = [named[1]].flat().map((id) => checked(ownerId, id, `${field} in filters`));
  if (ids.length === 0) throw invalid(`${field} in filters has an empty list.`);
  const isPlain = typeof condition === "string" && (field === "user_id" || field === "run_id");
  return { matches, owners: distinct(ids.map((id) => ({ [field]: id }))), isPlain };
}

function metadataClause(conditions: JsonValue): Clause {
  if (!isObject(conditions)) throw invalid('metadata in filters takes { "key": condition }.');
  const tests = Object.entries(conditions).map(([key, condition]): Test<JsonObject> => {
    const test = valueTest(condition);
    return (metadata) => test((Object.hasOwn(metadata, key) ? metadata[key] : null) ?? null);
  });
  return ofAnyone(({ metadata }) => tests.every((test) => test(metadata)));
}

function fieldClause(field: string, condition: JsonValue, dialect: Dialect): Clause {
  if (field === "AND" || field === "OR" || field === "NOT") {
    const parts = [condition].flat().map((part) => clauseOf(part as JsonValue, dialect));
    if (parts.length === 0) throw invalid(`${field} in filters has an empty list.`);
    if (field === "NOT") return ofAnyone((record) => !parts.some(({ matches }) => matches(record)));
    return field === "AND" ? allOf(parts) : anyOf(parts);
  }
  const ownerField = OWNER_FIELDS.find((each) => each === field);
  if (ownerField) return idClause(ownerField, condition);
  const timeField = TIMES.get(field);
  if (timeField) {
    const test = timeTest(condition);
    return ofAnyone((record) => test(record[timeField]));
  }
  if (field === "memory_ids" || field === "keywords" || field === "role") {
    const isKeyword = field === "keywords" && !isObject(condition);
    const test = valueTest(isKeyword ? { icontains: condition } : condition);
    return ofAnyone(({ id, memory, role }) => test({ memory_ids: id, keywords: memory, role }[field]));
  }
  if (field === "metadata") return metadataClause(condition);
  if (dialect === "self-hosted") return metadataClause({ [field]: condition });
  const known = [...OWNER_FIELDS, ...TIMES.keys(), "memory_ids", "keywords", "role", "metadata"].join(", ");
  throw invalid(`casemem does not support the field ${quoted(field)} in filters. Use ${known}.`);
}

function clauseOf(filter: JsonValue, dialect: Dialect): Clause {
  if (!isObject(filter)) throw invalid("AND, OR and NOT in filters take a list of objects.");
  return allOf(Object.entries(filter).map(([field, condition]) => fieldClause(field, condition, dialect)));
}

/** All that a search or a list asks for, in `filters` and beside it. */
export function wantedBy(request: ListRequest, dialect: Dialect): Wanted {
  const { filters, metadata, start_date, end_date } = request;
  const parts = [
    ...OWNER_FIELDS.map((field) => request[field] && { [field]: request[field] }),
    filters,
    metadata && { metadata },
    start_date && { created_at: { gte: start_date } },
    end_date && { created_at: { lte: end_date } },
  ].filter(isObject);
  if (JSON.stringify(parts).length > FILTER_CHARACTERS)
    throw invalid(`filters is over the limit of ${FILTER_CHARACTERS} characters. Ask for less at a time.`);
  const {
    matches,
    owners,
    isPlain = false,
  } = allOf(parts.map((part) => clauseOf(part as JsonObject, dialect)));
  const [run, ...otherRuns] = new Set(owners.map(({ run_id }) => run_id));
  return {
    entityIds: [...new Set(owners.map(entityOf))],
    caseId: (otherRuns.length === 0 && run) || undefined,
    matches,
    isWhole: isPlain,
  };
}
