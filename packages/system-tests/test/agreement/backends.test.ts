import { inMemoryStore } from "@casemem/memory-inmem";
import fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";
import { ADMIN, BACKENDS, openAt, startBackend } from "../../src/faults/backends.js";
import { installed } from "../faults/installed.js";
import { factOf, Model } from "./model.js";
import { steps, TENANTS } from "./steps.js";

const RUNS = {
  seed: Number(process.env.CASEMEM_TEST_SEED ?? 1),
  numRuns: Number(process.env.CASEMEM_TEST_RUNS ?? 30),
};

const identity = ({ tenantId, entityId, memoryId }) =>
  memoryId && JSON.stringify([tenantId, entityId, memoryId]);
const codeOf = ({ code }) => code;
const distinct = (values) => [...new Set(values)];
const byIdentity = (a, b) => (identity(a) < identity(b) ? -1 : 1);
const unscored = (memories) => memories.map(({ score: _score, ...memory }) => memory);

/** A store's numbers for the order of writes have gaps where memories were erased, so only their order must agree. */
function renumbered(memories) {
  return memories.map((memory) => {
    const { entityId, gathered } = memory;
    const earlier = memories.filter(
      (other) => other.entityId === entityId && other.gathered.order < gathered.order,
    );
    return { ...memory, gathered: { ...gathered, order: earlier.length } };
  });
}

async function freshStore(model) {
  const fresh = inMemoryStore({ principal: ADMIN, clock: () => new Date(model.now) });
  for (const memory of model.memories.filter(model.isLive))
    if (!model.isRestricted(memory)) await fresh.store(memory);
  return fresh;
}

/** Stores that take their candidates from the engine. They must find the same memories, and score them their own way. */
const large = new WeakSet();

function expectSameRanking(store, found, expected, limit) {
  if (!large.has(store)) return expect(found).toEqual(expected);
  expect(found).toHaveLength(expected.length);
  if (found.length < limit)
    expect(unscored(found).sort(byIdentity)).toEqual(unscored(expected).sort(byIdentity));
}

const realNow = performance.now.bind(performance);
let skippedMs = 0;

function letASecondPass() {
  skippedMs += 1000;
  performance.now = () => realNow() + skippedMs;
}

/** Each makes one call, makes it on the model too, and compares. */
const ACTIONS = {
  async store(store, model, input) {
    const code = model.refusalOf(input);
    if (code) await expect(store.store(input)).rejects.toMatchObject({ code });
    else model.store({ ...input, memoryId: await store.store(input) });
  },
  async storeAll(store, model, all) {
    // What a refused batch leaves of its other entities differs by backend, so these batches are not refused.
    const inputs = all.filter(
      (input, i) =>
        !model.refusalOf(input) &&
        !all.slice(0, i).some((other) => input.memoryId && identity(other) === identity(input)),
    );
    if (inputs.length === 0) return;
    for (const [i, memoryId] of (await store.storeAll(inputs)).entries())
      model.store({ ...inputs[i], memoryId });
  },
  async query(store, model, query) {
    const found = await store.query(query);
    const matches = model.query(query);
    if (query.question === undefined || query.order)
      expect(unscored(found)).toEqual(matches.slice(0, query.limit));
    else if (matches.length <= query.limit)
      expect(unscored(found).sort(byIdentity)).toEqual(matches.sort(byIdentity));
    if (query.question === undefined) return;
    // Scores and their order must be those of a store that has only ever held what is live now, and not restricted.
    const fresh = await freshStore(model);
    expectSameRanking(store, found, await fresh.query(query), query.limit);
    const loose = { ...query, match: "loose" };
    expectSameRanking(store, await store.query(loose), await fresh.query(loose), query.limit);
    const gathering = { ...loose, gather: { later: 3, lasting: 3 } };
    const [gathered, expected] = [await store.query(gathering), await fresh.query(gathering)];
    const matchesIn = (memories) =>
      memories.flatMap(({ gathered: _, ...memory }) => (memory.score ? memory : []));
    if (large.has(store)) expectSameRanking(store, matchesIn(gathered), matchesIn(expected), query.limit);
    else expect(renumbered(gathered)).toEqual(renumbered(expected));
    await fresh.close();
  },
  async search(store, model, request) {
    // A search of a whole tenant may miss the other instance's last second.
    letASecondPass();
    const found = [];
    let cursor: string | undefined;
    do {
      const page = await store.search({ ...request, cursor });
      found.push(...unscored(page.memories));
      cursor = page.cursor;
    } while (cursor);
    const matches = model.search(request);
    if (request.question === undefined || request.order) expect(found).toEqual(matches);
    else expect(found.sort(byIdentity)).toEqual(matches.sort(byIdentity));
    if (request.question === undefined) return;
    const fresh = await freshStore(model);
    const [first, expected] = [await store.search(request), await fresh.search(request)];
    expectSameRanking(store, first.memories, expected.memories, request.limit);
    await fresh.close();
  },
  async count(store, model, selection) {
    expect(await store.count(selection)).toBe(model.search({ ...selection, isCounting: true }).length);
  },
  async update(store, model, { ref, patch }) {
    expect(await store.update(ref, patch).catch(codeOf)).toEqual(model.update(ref, patch));
    expect(await store.get(ref)).toEqual(model.get(ref));
  },
  async scan(store, model, request) {
    const found = [];
    let cursor: string | undefined;
    do {
      const page = await store.scan({ ...request, cursor });
      found.push(...page.memories);
      cursor = page.cursor;
    } while (cursor);
    expect(found).toEqual(model.scan(request));
  },
  async erase(store, model, request) {
    expect(await store.erase(request).catch(codeOf)).toBe(model.remove(request));
  },
  async eraseById(store, model, key) {
    const { memoryId, ...entity } = key;
    const named = (memory) => [memory.memoryId, memory.sourceId].includes(memoryId);
    expect(await store.eraseById(memoryId, key.entityId, key.tenantId).catch(codeOf)).toBe(
      model.remove(entity, named),
    );
  },
  async eraseFact(store, model, request) {
    const { factId, ...scope } = request;
    const named = (memory) => [factOf(memory), memory.sourceId].includes(factId);
    expect(await store.eraseFact(request).catch(codeOf)).toBe(model.remove(scope, named));
  },
  async eraseEntity(store, model, key) {
    expect(await store.eraseEntity(key.entityId, key.tenantId).catch(codeOf)).toBe(model.remove(key));
  },
  async eraseTenant(store, model, tenantId) {
    expect(await store.eraseTenant(tenantId).catch(codeOf)).toBe(model.remove({ tenantId }));
  },
  async purge(store, model, policy) {
    const { expired, importanceBelow, ...place } = policy;
    const due = (memory) => (expired ? !model.isLive(memory) : memory.importance < importanceBelow);
    expect(await store.purge(policy)).toBe(
      model.remove(place, (memory) => due(memory) && !model.isHeld(memory)),
    );
  },
  async hold(store, model, place) {
    const request = { ...place, reference: "R" };
    expect(await store.hold(request).catch(codeOf)).toBe(model.hold(request));
    const { tenantId } = place;
    const expected = model.holds.filter((hold) => hold.tenantId === tenantId);
    expect(new Set(await store.listHolds({ tenantId }))).toEqual(new Set(expected));
  },
  async releaseHold(store, model, key) {
    expect(await store.releaseHold(key)).toBe(model.releaseHold(key));
  },
  async list(store, model, tenantId) {
    const entityIds = distinct(
      model.scan({ tenantId, includeExpired: true }).map(({ entityId }) => entityId),
    );
    expect(await store.listEntities({ tenantId })).toEqual({ entityIds });
    expect(await store.listTenants()).toEqual(
      distinct(model.memories.map((memory) => memory.tenantId)).sort(),
    );
  },
  async wait(_store, model, ms) {
    model.now += ms;
  },
};

it.for(["inmem", ...BACKENDS])(
  "%s agrees with the model, through two instances",
  { timeout: 600_000 },
  async (name, { skip }) => {
    skip(!installed(name));
    let model = new Model();
    const options = { principal: ADMIN, clock: () => new Date(model.now) };
    const place = name === "inmem" ? undefined : await startBackend(name);
    onTestFinished(() => place?.stop());
    // The stores outlive each run, so their indexes also meet entities that were wiped and written again.
    const stores = place
      ? [await openAt(place.url, options), await openAt(place.url, options)]
      : Array(2).fill(inMemoryStore(options));
    // So small a cache sends every question to the engine's index.
    const hasEngine = name === "sqlite" || name === "postgres";
    if (hasEngine)
      large.add(
        stores[stores.push(await openAt(place.url, { ...options, indexCache: { maxBytes: 1 } })) - 1],
      );
    onTestFinished(() => Promise.all(stores.map((store) => store.close())));

    await fc.assert(
      fc.asyncProperty(steps, async (run) => {
        model = new Model();
        for (const tenantId of TENANTS) {
          for (const { entityId, holdId } of await stores[0].listHolds({ tenantId }))
            await stores[0].releaseHold({ tenantId, entityId, holdId });
          await stores[0].eraseTenant(tenantId);
        }
        for (const { kind, argument, instance } of run) {
          await ACTIONS[kind](stores[instance], model, argument);
          if (hasEngine && ["query", "search"].includes(kind) && argument.question !== undefined)
            await ACTIONS[kind](stores[2], model, argument);
        }
        for (const tenantId of TENANTS)
          await ACTIONS.scan(stores[1], model, { tenantId, includeExpired: true });
      }),
      RUNS,
    );
  },
);
