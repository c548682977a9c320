import { type Erasure, LIMITS, type Memory, type MemoryStore, runErasure } from "@casemem/core";
import { z } from "zod";
import { PERMISSIONS, type Permission } from "../keys/key.js";
import { type Method, method } from "./method.js";
import * as requests from "./requests.js";
import * as results from "./results.js";

type Local = "backend" | "location" | "capabilities" | "onErase" | "close" | typeof Symbol.asyncDispose;

const { id } = requests;
const nothing = z.strictObject({});

function withPlainVector(memory: Memory): Memory {
  const { embedding } = memory;
  return embedding
    ? { ...memory, embedding: { ...embedding, vector: Array.from(embedding.vector) } }
    : memory;
}

function erasing(kind: Erasure["kind"], needs: Permission[], summary: string): Method {
  return method({
    summary,
    needs,
    request: z.strictObject(requests.ERASURE_FIELDS[kind]),
    result: results.count.describe("The number of memories removed."),
    run: (request, { store }) => runErasure(store, { ...request, kind } as Erasure),
  });
}

export const STORE_METHODS: Record<Exclude<keyof MemoryStore, Local>, Method> = {
  store: method({
    summary: "Store a memory, and give its id",
    needs: ["write"],
    request: requests.memoryInput,
    result: z.string(),
    run: (input, { store }) => store.store(input),
  }),
  storeAll: method({
    summary: "Store many memories, and give their ids",
    needs: ["write"],
    maxBodyBytes: LIMITS.batchBytes * 1.5,
    request: z.strictObject({ inputs: z.array(requests.memoryInput).max(LIMITS.batchInputs) }),
    result: results.strings,
    run: ({ inputs }, { store }) => store.storeAll(inputs),
  }),
  update: method({
    summary: "Change the fields given. null clears an optional one",
    needs: ["write"],
    request: z.strictObject({ ref: requests.ref, patch: requests.patch }),
    result: results.memory.nullable(),
    run: ({ ref, patch }, { store }) => store.update(ref, patch),
  }),
  query: method({
    summary: "Recall from one domain",
    needs: ["read"],
    request: requests.query,
    result: z.array(results.memory),
    run: (query, { store }) => store.query(query),
  }),
  get: method({
    summary: "Get one memory by its id",
    needs: ["read"],
    request: requests.ref,
    result: results.memory.nullable(),
    run: (ref, { store }) => store.get(ref),
  }),
  search: method({
    summary: "Rank or list a selection, a page at a time",
    needs: ["read", "list"],
    request: requests.search,
    result: results.page,
    run: (request, { store }) => store.search(request),
  }),
  count: method({
    summary: "Count a selection",
    needs: ["read", "list"],
    request: requests.selection,
    result: results.count,
    run: (selection, { store }) => store.count(selection),
  }),
  scan: method({
    summary: "Page through memories in write order",
    needs: ["read", "list"],
    request: requests.scan,
    result: results.page,
    async run(request, { store }) {
      const page = await store.scan(request);
      return { ...page, memories: page.memories.map(withPlainVector) };
    },
  }),
  listEntities: method({
    summary: "Page through a tenant's entities",
    needs: ["list"],
    request: z.strictObject({ tenantId: id, cursor: requests.cursor }),
    result: z.object({ entityIds: results.strings, cursor: results.maybeString }),
    run: (request, { store }) => store.listEntities(request),
  }),

  erase: erasing("erase", ["forget"], "Erase an entity's domain, or one case of it"),
  eraseById: erasing("eraseById", ["forget"], "Erase one memory, and those drawn from it"),
  eraseFact: erasing("eraseFact", ["forget"], "Erase every version of a fact"),
  eraseEntity: erasing("eraseEntity", ["erase"], "Erase all that is held about an entity"),
  eraseEntityAcrossTenants: erasing(
    "eraseEntityAcrossTenants",
    ["admin"],
    "Erase an entity in several tenants",
  ),
  eraseTenant: erasing("eraseTenant", ["admin"], "Erase a tenant"),
  purge: erasing("purge", ["forget", "erase"], "Erase what meets a retention policy"),
  checkErasure: method({
    summary: "Fail as the erasure would be refused, and erase nothing",
    needs: ["forget", "erase"],
    request: requests.erasure,
    result: requests.erasure,
    run: (erasure, { store }) => store.checkErasure(erasure),
  }),

  hold: method({
    summary: "Place a legal hold, and give its id",
    needs: ["hold"],
    request: requests.hold,
    result: z.string(),
    run: (request, { store }) => store.hold(request),
  }),
  releaseHold: method({
    summary: "Release a hold, and say whether there was one",
    needs: ["hold"],
    request: z.strictObject({ tenantId: id, entityId: id, holdId: id }),
    result: z.boolean(),
    run: (request, { store }) => store.releaseHold(request),
  }),
  listHolds: method({
    summary: "List the holds of an entity or a tenant",
    needs: ["hold", "list"],
    request: z.strictObject({ tenantId: id, entityId: id.optional() }),
    result: z.array(results.hold),
    run: (request, { store }) => store.listHolds(request),
  }),
  takeTickets: method({
    summary: "Give a ticket for each place. A write that bears it is refused once its place has been erased",
    needs: ["write"],
    request: z.strictObject({
      tenantId: id,
      places: z
        .array(z.strictObject({ entityId: id, domain: id, caseId: id.optional() }))
        .max(LIMITS.batchInputs),
    }),
    result: results.strings,
    run: (request, { store }) => store.takeTickets(request),
  }),

  reembed: method({
    summary: "Give a vector to each memory that lacks one, and count them",
    needs: ["write"],
    request: z.strictObject({ tenantId: id, entityId: id.optional() }),
    result: results.count,
    run: (request, { store }) => store.reembed(request),
  }),
  listTenants: method({
    summary: "List the tenants",
    needs: ["admin"],
    request: nothing,
    result: results.strings,
    run: (_request, { store }) => store.listTenants(),
  }),
  scrub: method({
    summary: "Clear erased bytes from the engine's files",
    needs: ["admin"],
    request: nothing,
    result: results.scrubReport,
    run: (_request, { store }) => store.scrub(),
  }),
  diagnose: method({
    summary: "Report on the backend's settings",
    needs: ["admin"],
    request: nothing,
    result: results.diagnosis,
    run: (_request, { store }) => store.diagnose(),
  }),
  principal: method({
    summary: "Say who the key acts as",
    needs: PERMISSIONS,
    request: nothing,
    result: results.principal.nullable(),
    run: (_request, { store }) => store.principal(),
  }),
};
