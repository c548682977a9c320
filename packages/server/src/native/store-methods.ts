import { type Erasure, LIMITS, type Memory } from "@casemem/core";
import { callStore, OPERATIONS, STORE_METHODS, type StoreMethod } from "@casemem/core/internal";
import { z } from "zod";
import { ANY_USE } from "../keys/key.js";
import { BATCH_BODY_BYTES } from "../load/shares.js";
import type { Method } from "./method.js";
import * as requests from "./requests.js";
import * as results from "./results.js";

type Description = Omit<Method, "needs" | "run">;

const { id } = requests;
const nothing = z.strictObject({});

function erasing(kind: Erasure["kind"], summary: string): Description {
  return {
    summary,
    request: z.strictObject(requests.ERASURE_FIELDS[kind]),
    result: results.count.describe("The number of memories removed."),
  };
}

/**
 * What the OpenAPI document says of each method. One that is not here is served all the same, with its body passed to
 * the store as it came, so only a method that takes a time needs an entry.
 */
const DESCRIPTIONS: Partial<Record<StoreMethod, Description>> = {
  store: {
    summary: "Store a memory, and give its id",
    request: requests.memoryInput,
    result: z.string(),
  },
  storeAll: {
    summary: "Store many memories, and give their ids",
    maxBodyBytes: BATCH_BODY_BYTES,
    request: z.strictObject({ inputs: z.array(requests.memoryInput).max(LIMITS.batchInputs) }),
    result: results.strings,
  },
  update: {
    summary: "Change the fields given. null clears an optional one",
    request: z.strictObject({ ref: requests.ref, patch: requests.patch }),
    result: results.memory.nullable(),
  },
  query: {
    summary: "Recall from one domain",
    request: requests.query,
    result: z.array(results.memory),
  },
  get: {
    summary: "Get one memory by its id",
    request: requests.ref,
    result: results.memory.nullable(),
  },
  search: {
    summary: "Rank or list a selection, a page at a time",
    request: requests.search,
    result: results.page,
  },
  count: {
    summary: "Count a selection",
    request: requests.selection,
    result: results.count,
  },
  scan: {
    summary: "Page through memories in write order",
    request: requests.scan,
    result: results.page,
  },
  listEntities: {
    summary: "Page through a tenant's entities",
    request: z.strictObject({ tenantId: id, cursor: requests.cursor }),
    result: z.object({ entityIds: results.strings, cursor: results.maybeString }),
  },

  erase: erasing("erase", "Erase an entity's domain, or one case of it"),
  eraseById: erasing("eraseById", "Erase one memory, and those drawn from it"),
  eraseFact: erasing("eraseFact", "Erase every version of a fact"),
  eraseEntity: erasing("eraseEntity", "Erase all that is held about an entity"),
  eraseEntityAcrossTenants: erasing("eraseEntityAcrossTenants", "Erase an entity in several tenants"),
  eraseTenant: erasing("eraseTenant", "Erase a tenant"),
  purge: erasing("purge", "Erase what meets a retention policy"),
  checkErasure: {
    summary: "Fail as the erasure would be refused, and erase nothing",
    request: requests.erasure,
    result: requests.erasure,
  },

  hold: {
    summary: "Place a legal hold or a restriction, and give its id",
    request: requests.hold,
    result: z.string(),
  },
  releaseHold: {
    summary: "Release a hold, and say whether there was one",
    request: z.strictObject({ tenantId: id, entityId: id, holdId: id }),
    result: z.boolean(),
  },
  listHolds: {
    summary: "List the holds of an entity or a tenant",
    request: z.strictObject({ tenantId: id, entityId: id.optional() }),
    result: z.array(results.hold),
  },
  takeTickets: {
    summary: "Give a ticket for each place. A write that bears it is refused once its place has been erased",
    request: z.strictObject({
      tenantId: id,
      places: z
        .array(z.strictObject({ entityId: id, domain: id, caseId: id.optional() }))
        .max(LIMITS.batchInputs),
    }),
    result: results.strings,
  },

  reembed: {
    summary: "Give a vector to each memory that lacks one, and count them",
    request: z.strictObject({ tenantId: id, entityId: id.optional() }),
    result: results.count,
  },
  listTenants: {
    summary: "List the tenants",
    request: nothing,
    result: results.strings,
  },
  scrub: {
    summary: "Clear erased bytes from the engine's files",
    request: nothing,
    result: results.scrubReport,
  },
  diagnose: {
    summary: "Report on the backend's settings",
    request: nothing,
    result: results.diagnosis,
  },
};

/** JSON has no `Float32Array`. */
function withPlainVectors(result: unknown): unknown {
  const { memories = [] } = (result ?? {}) as { memories?: Memory[] };
  for (const { embedding } of memories) if (embedding) embedding.vector = Array.from(embedding.vector);
  return result;
}

function served(name: StoreMethod): Method {
  return {
    summary: `Call the store's ${name}`,
    request: z.looseObject({}),
    result: z.unknown(),
    ...DESCRIPTIONS[name],
    needs: OPERATIONS[name].can,
    run: (request, { store }) => callStore(store, name, request).then(withPlainVectors),
  };
}

export const STORE_ROUTES: Record<string, Method> = {
  ...Object.fromEntries(STORE_METHODS.map((name) => [name, served(name)])),
  principal: {
    summary: "Say who the key acts as",
    needs: ANY_USE,
    request: nothing,
    result: results.principal.nullable(),
    run: (_request, { store }) => store.principal(),
  },
};
