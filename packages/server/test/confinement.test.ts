// Two servers get the same requests under one key. One holds only what the key may know, and the other holds more.
// If their replies ever differ, something beyond the key was read or counted.
import { openLedger } from "@casemem/admin";
import { inMemoryStore } from "@casemem/memory-inmem";
import { temporaryPath } from "@casemem/test-support/sqlite";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ALL_BUT_ADMIN, asAdmin, keyFor, SECRET, served } from "./support.js";
import { TRAFFIC } from "./traffic/index.js";
import {
  CASES,
  DOMAINS,
  ENTITIES,
  HOLD_IDS,
  MEMORY_IDS,
  NOW,
  oneOf,
  TENANTS,
  TIMES,
  WORDS,
} from "./traffic/world.js";

const RUNS = Number(process.env.CASEMEM_TEST_RUNS ?? 100);
const seed = Number(process.env.CASEMEM_TEST_SEED ?? 1);

const tenantId = fc.constant("acme");
const entityId = oneOf(ENTITIES);
const domains = fc.subarray(DOMAINS, { minLength: 1, maxLength: 2 });
const can = fc.oneof(
  fc.subarray(ALL_BUT_ADMIN, { minLength: 1 }),
  fc.subarray(ALL_BUT_ADMIN, { minLength: 5 }),
);
const grants = fc.oneof(
  ...[{}, { entityId }, { domains }, { entityId, domains }].map((within) =>
    fc.record({ tenantId, can, ...within }),
  ),
);
const place = { tenantId: oneOf(["acme", ...TENANTS]), entityId: oneOf(ENTITIES), domain: oneOf(DOMAINS) };
const past = oneOf(TIMES.slice(0, 2)).map((time) => new Date(time));
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const uniqueBy = (field, record, lengths) =>
  fc.uniqueArray(fc.record(record), {
    selector: (row) => `${row.tenantId} ${row.entityId} ${row[field]}`,
    ...lengths,
  });
const memories = uniqueBy(
  "memoryId",
  {
    ...place,
    memoryId: oneOf(MEMORY_IDS),
    // No request repeats these whole. A write that changes nothing leaves storedAt, and so shows that it guessed right.
    text: oneOf(WORDS).map((word) => `${word} tree`),
    attributes: oneOf(WORDS).map((fruit) => ({ fruit, ripe: true })),
    caseId: maybe(oneOf(CASES)),
    factId: maybe(oneOf(MEMORY_IDS)),
    // With storedAt, a memory may name a source that has gone, or that is in another domain.
    sourceId: maybe(oneOf(MEMORY_IDS)),
    storedAt: past,
    createdAt: past,
    expiresAt: maybe(oneOf(TIMES).map((time) => new Date(time))),
  },
  { minLength: 8, maxLength: 14 },
);
const holds = uniqueBy(
  "holdId",
  { ...place, domain: maybe(place.domain), holdId: oneOf(HOLD_IDS), reference: oneOf(WORDS) },
  { maxLength: 3 },
);

const isOfEntity = (grant, row) =>
  row.tenantId === grant.tenantId && row.entityId === (grant.entityId ?? row.entityId);
const isWithin = (grant, row) => isOfEntity(grant, row) && (grant.domains?.includes(row.domain) ?? true);
/** A hold that names no domain covers the key's, so the key may know of it. */
const mayKnow = (grant, row) => isWithin(grant, row) || (isOfEntity(grant, row) && row.domain === undefined);

async function world(rows, placed) {
  const ledger = await openLedger({ path: temporaryPath(), key: SECRET });
  const server = await served({ store: inMemoryStore({ clock: () => NOW }), ledger });
  await server.seed(...rows);
  for (const hold of placed) await asAdmin(() => server.store.hold(hold));
  const allHolds = () =>
    asAdmin(() => Promise.all(TENANTS.map((tenantId) => server.store.listHolds({ tenantId }))));
  return { ...server, state: async () => [...(await server.everything()), ...(await allHolds()).flat()] };
}

/** Without what is random or goes by the real clock. A cursor is reduced to the ids in it, since it also numbers rows. */
async function replyTo({ request }, key, { path, ...options }) {
  const response = await request(path, { key, ...options });
  const text = (await response.text())
    .replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g, "UUID")
    .replace(/"(\w*[aA]t)":"(?!2025)[^"]*"|"(\w*[hH]ead|path|ledger|ticket)":"[^"]*"/g, '"$1$2":""')
    .replace(/"latencyMs":[\d.]+/g, "")
    .replace(/20(?!25)\d\d-\d\d-\d\dT[\d:.]+Z|head \d+:[\w-]+/g, "")
    .replace(/"cursor":"(?:\d+:)?([^"]*)"/g, (_, cursor) => {
      const decoded = `${cursor} ${Buffer.from(cursor, "base64url")}`;
      return `"cursor":"${ENTITIES.filter((id) => decoded.includes(`"${id}"`))}"`;
    });
  return {
    status: response.status,
    text: path.endsWith("takeTickets") ? text.replace(/"[\w.-]{16,}"/g, "") : text,
  };
}

/** Ids are unique within an entity, so a key with domains does learn that one is taken, and no more. */
const TAKEN_ID = /used in another domain|another hold with this holdId|id would reach beyond/;

const served200 = new Set();

test.each(Object.entries(TRAFFIC))(
  "nothing beyond a key is read, counted, changed or erased through %s",
  { timeout: 600_000 },
  async (_protocol, traffic) => {
    const calls = grants
      .filter(traffic.suits ?? Boolean)
      .chain((grant) =>
        fc.tuple(fc.constant(grant), fc.array(traffic(grant), { minLength: 25, maxLength: 25 })),
      );
    const property = fc.asyncProperty(calls, memories, holds, async ([grant, requests], rows, placed) => {
      const known = (row) => mayKnow(grant, row);
      const reworded = (row) =>
        grant.can.includes("read") ? row : { ...row, text: "other", attributes: { other: 1 } };
      const [full, bare] = [
        await world(rows, placed),
        await world(rows.filter(known).map(reworded), placed.filter(known)),
      ];
      const beyond = async () => (await full.state()).filter((row) => !isWithin(grant, row));
      const before = await beyond();
      const { key } = await keyFor(grant);
      let isSame = true;
      for (const request of requests) {
        const [reply, bareReply] = [await replyTo(full, key, request), await replyTo(bare, key, request)];
        expect(reply.status, JSON.stringify([request, reply])).toBeLessThan(500);
        isSame &&= !(grant.domains && TAKEN_ID.test(reply.text));
        if (isSame) expect(reply, JSON.stringify(request)).toEqual(bareReply);
        expect(await beyond(), JSON.stringify(request)).toEqual(before);
      }
      for (const { method, route, status } of full.logs)
        if (status < 300) served200.add(`${method} ${route}`);
    });
    await fc.assert(property, { numRuns: Math.ceil(RUNS * (traffic.share ?? 1)), seed, endOnFailure: true });
  },
);

test("that traffic got past every route that a tenant's key can use", async () => {
  const { server } = await served();
  // A route for all methods only refuses.
  const usable = server.routes.filter(
    ({ method, needs }) =>
      method !== "ALL" && needs !== "nothing" && needs.some((each) => ALL_BUT_ADMIN.includes(each)),
  );
  const missed = usable
    .map(({ method, path }) => `${method} ${path}`)
    .filter((route) => !served200.has(route));
  // The stores here have no embedder.
  expect(missed).toEqual(["POST /casemem/v1/reembed"]);
});
