import fc from "fast-check";

export const TENANTS = ["oak", "Oak"];
const HOUR = 3_600_000;

// Few values, so that steps collide. The last two entities sort differently in UTF-8 and UTF-16.
const mostly = (usual, ...rare) => fc.constantFrom(usual, usual, usual, ...rare);
const tenantId = mostly(...TENANTS);
const entityId = mostly("ann", "a{n}*", "\uFF5E", "😀");
const domain = mostly("chat", "chat:2");
const caseId = fc.constantFrom("c", "c1");
const memoryId = fc.constantFrom("m1", "m2", "m3", "m4");
const holdId = fc.constantFrom("h1", "h2");
const factId = fc.constantFrom("f1", "f2", "m1");
const word = fc.constantFrom("apple", "river", "violin", "marble", "tiger", "cloud");
const words = (maxLength) => fc.array(word, { minLength: 1, maxLength }).map((list) => list.join(" "));
const attributes = fc.constantFrom(
  { kind: "a" },
  { kind: 1 },
  { kind: "a", flag: null },
  { flag: null, kind: "a" },
);
const past = fc
  .constantFrom(-HOUR, 0, Date.UTC(2023, 11, 20), Date.UTC(2023, 11, 31), Date.UTC(2024, 0, 1))
  .map((ms) => new Date(ms));
const future = fc.integer({ min: 1, max: 6 }).map((hours) => new Date(Date.UTC(2024, 0, 1) + hours * HOUR));

/** A record in which each field of `optional` is present about half the time. */
const record = (required, optional = {}) =>
  fc
    .record({
      ...required,
      ...Object.fromEntries(
        Object.entries(optional).map(([name, value]) => [
          name,
          fc.option(value, { nil: undefined, freq: 2 }),
        ]),
      ),
    })
    .map((fields) => Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)));

const details = {
  caseId,
  attributes,
  importance: fc.constantFrom(0, 0.3, 1),
  createdAt: past,
  expiresAt: future,
};
const input = fc.oneof(
  record({ tenantId, entityId, domain, text: words(5) }, { memoryId, ...details }),
  record(
    { tenantId, entityId, domain, text: words(3), factId },
    { memoryId, sourceId: memoryId, ...details },
  ),
  record({ tenantId, entityId, domain, text: words(3), factId }, { createdAt: past }),
  // Plain enough to repeat a memory exactly.
  record({ tenantId, entityId, domain, text: fc.constant("apple"), memoryId }, { attributes }),
);
const scope = {
  tenantId,
  entityIds: fc.uniqueArray(entityId, { minLength: 1, maxLength: 3 }),
  domain,
  limit: mostly(20, 1, 3),
};
const order = fc.constantFrom("chronological", "salience");
const query = fc.oneof(
  record({ ...scope, question: words(3) }),
  record(scope, { question: words(3), order }),
  record(scope, {
    question: words(3),
    order,
    caseId,
    attributes: fc.constantFrom({ kind: "a" }, { flag: null }),
  }),
  record(scope, { question: words(3), since: past, until: future }),
  record(scope, { question: words(3), factId, asOf: past, includeSuperseded: fc.boolean() }),
  record({ ...scope, until: past }, { question: words(3), caseId, includeSuperseded: fc.boolean() }),
);

const orAll = (id) => fc.oneof(fc.constant("all"), fc.uniqueArray(id, { minLength: 1, maxLength: 2 }));
const selection = (more = {}) =>
  fc.oneof(
    record({ tenantId, entityIds: orAll(entityId), domains: orAll(domain) }, more),
    record(
      { tenantId, entityIds: orAll(entityId), domains: orAll(domain) },
      {
        ...more,
        caseId,
        where: fc.constantFrom({ kind: "a" }, { kind: 1 }),
        includeSuperseded: fc.boolean(),
      },
    ),
    record({ tenantId, entityIds: orAll(entityId), domains: orAll(domain) }, { ...more, factId, asOf: past }),
  );
const orNull = (value) => fc.option(value, { freq: 3 });
const patch = record(
  {},
  {
    text: words(3),
    caseId: orNull(caseId),
    attributes: orNull(attributes),
    importance: orNull(details.importance),
    expiresAt: orNull(future),
  },
);

const step = (weight, kind, argument) => ({
  weight,
  arbitrary: fc.record({ kind: fc.constant(kind), argument, instance: fc.constantFrom(0, 1) }),
});

export const steps = fc.array(
  fc.oneof(
    step(16, "store", input),
    step(6, "storeAll", fc.array(input, { minLength: 2, maxLength: 8 })),
    step(24, "query", query),
    step(
      12,
      "search",
      selection({
        question: words(3),
        order: fc.constantFrom("chronological", "oldest", "salience"),
        limit: fc.constantFrom(2, 5),
      }),
    ),
    step(3, "count", selection()),
    step(8, "update", fc.record({ ref: fc.record({ tenantId, entityId, memoryId }), patch })),
    step(
      4,
      "scan",
      record(
        { tenantId, limit: mostly(100, 1, 2) },
        { entityId, domain, withoutRestricted: fc.boolean(), includeExpired: fc.boolean() },
      ),
    ),
    step(1, "scan", record({ tenantId }, { caseId, memoryId })),
    step(2, "erase", record({ tenantId, entityId, domain }, { caseId })),
    step(3, "eraseById", record({ tenantId, entityId, memoryId })),
    step(2, "eraseFact", record({ tenantId, entityId, domain, factId })),
    step(1, "eraseEntity", record({ tenantId, entityId })),
    step(1, "eraseTenant", fc.constant(TENANTS[1])),
    step(1, "purge", record({ tenantId, expired: fc.constant(true) }, { entityId })),
    step(1, "purge", record({ tenantId, importanceBelow: fc.constant(0.5) }, { domain })),
    step(2, "hold", record({ tenantId, entityId, holdId }, { domain, caseId })),
    step(2, "hold", record({ tenantId, entityId, holdId, domain })),
    step(3, "hold", record({ tenantId, entityId, holdId, restrict: fc.constant(true) }, { domain, caseId })),
    step(1, "hold", record({ tenantId, entityId, holdId, caseId, restrict: fc.constant(true) })),
    step(6, "releaseHold", record({ tenantId, entityId, holdId })),
    step(2, "list", tenantId),
    step(2, "wait", fc.constantFrom(1, HOUR)),
  ),
  { minLength: 1, maxLength: 80, size: "max" },
);
