import { callBackend } from "../spi/backend.js";
import type { Erasure } from "../spi/erasure.js";
import type { Capability, CaseMemoryStore, StoreMethod } from "../spi/store.js";
import { type Access, needsOfErasure, needsOfRead, needsOfWrites } from "../tenancy/guard.js";
import { SERVER_TENANT } from "../tenancy/server-tenant.js";
import { checkErasureArguments, checkErasureShape } from "../validate/erasure.js";
import { checkInput, checkInputs, inputOf } from "../validate/input.js";
import { checkListEntities, checkQuery, checkReembed, checkScan } from "../validate/reads.js";
import { checkHold, checkListHolds, checkRelease, checkTicketRequest } from "../validate/safeguards.js";
import { checkRef, checkSearch, checkSelection, checkUpdate, updateOf } from "../validate/search.js";
import { count, search } from "./derived.js";
import { toHolds } from "./holds.js";
import type { Seat } from "./lines.js";
import type { Parts } from "./send.js";
import { store, update } from "./writes.js";

/** What a server's key may be allowed. None implies another. */
type Permission = "read" | "write" | "forget" | "erase" | "list" | "hold" | "admin";

/** A method of the store. `Access` has its kind, its guard and the capabilities that it needs. */
export interface Operation<Checked = unknown, Result = unknown> extends Access<Checked> {
  /** The names of its arguments, which together are its request. Without them, its one argument is. */
  parameters?: readonly string[];
  /** Throws `INVALID_INPUT`, or returns a copy of the request with its defaults filled in. */
  check(request: unknown, now: number): Checked;
  /** Makes a fresh request of what `check` returned, for a hook or a server. Defaults to a deep copy. */
  toRequest?(checked: Checked): unknown;
  /** Carries it out. Defaults to the backend's method of the same name. */
  run?(checked: Checked, parts: Parts, seat: Seat): Promise<Result>;
  /** On a server, the key needs one of these. */
  can: readonly Permission[];
  /** It may take many round trips, so a server's client waits longer for it. */
  isLong?: true;
  /** It does not wait for a purge of its tenant that was called earlier. */
  overtakesPurges?: true;
}

/** Infers `Checked`, so that the members of a row must agree. */
const row = <Checked, Result>(operation: Operation<Checked, Result>): Operation<unknown, Result> => operation;

function erasing(
  kind: Erasure["kind"],
  needs: Capability,
  rest: Pick<Operation, "can" | "parameters" | "isLong">,
): Operation<unknown, number> {
  return row({
    kind: "erase",
    check: (request) => checkErasureArguments(kind, request),
    toRequest: ({ kind: _kind, ...request }) => structuredClone(request),
    guard: rest.can.includes("admin") ? "admin" : "tenant",
    alsoNeeds: (erasure) => needsOfErasure(erasure, needs),
    ...rest,
  });
}

// What several rows share.
const forAdmins = { check: () => ({}), parameters: [], guard: "admin", can: ["admin"] } as const;
const reading = { kind: "read", guard: "tenant", can: ["read"] } as const;
const browsing = { ...reading, can: ["read", "list"] } as const;
const writing = { kind: "write", guard: "tenant", can: ["write"] } as const;
const holding = { kind: "change", guard: "tenant", needs: "holds", can: ["hold"] } as const;
const upkeep = { kind: "upkeep", guard: "tenant", can: ["write"] } as const;

/** Every method of a store. The store, its decorators, the server's routes and the remote client are made from this. */
export const OPERATIONS: {
  readonly [M in StoreMethod]: Operation<unknown, Awaited<ReturnType<CaseMemoryStore[M]>>>;
} = {
  store: row({
    ...writing,
    check: (input, now) => [checkInput(input, now)],
    toRequest: (writes) => writes.map(inputOf)[0],
    alsoNeeds: needsOfWrites,
    run: async (...args) => (await store(...args))[0] as string,
  }),
  storeAll: row({
    ...writing,
    parameters: ["inputs"],
    check: (request, now) => checkInputs((request as { inputs: unknown }).inputs, now),
    toRequest: (writes) => ({ inputs: writes.map(inputOf) }),
    alsoNeeds: needsOfWrites,
    run: store,
  }),
  update: row({
    ...writing,
    parameters: ["ref", "patch"],
    check: checkUpdate,
    toRequest: updateOf,
    needs: "update",
    run: update,
  }),

  query: row({ ...reading, check: checkQuery, alsoNeeds: needsOfRead }),
  get: row({
    ...reading,
    check: checkRef,
    needs: "scan",
    run: async (ref, { backend }) => (await callBackend(backend, "scan", { ...ref, limit: 1 })).memories[0],
  }),
  search: row({ ...browsing, check: checkSearch, alsoNeeds: needsOfRead, run: search }),
  count: row({ ...browsing, check: checkSelection, alsoNeeds: needsOfRead, run: count }),
  scan: row({ ...browsing, check: checkScan, needs: "scan" }),
  listEntities: row({ ...reading, check: checkListEntities, needs: "list", can: ["list"] }),

  erase: erasing("erase", "erase-domain", { can: ["forget"] }),
  eraseById: erasing("eraseById", "erase-by-id", {
    can: ["forget"],
    parameters: ["memoryId", "entityId", "tenantId"],
  }),
  eraseFact: erasing("eraseFact", "history", { can: ["forget"] }),
  eraseEntity: erasing("eraseEntity", "erase-entity", {
    can: ["erase"],
    parameters: ["entityId", "tenantId"],
  }),
  eraseEntityAcrossTenants: erasing("eraseEntityAcrossTenants", "erase-entity", {
    can: ["admin"],
    parameters: ["entityId", "tenantIds"],
    isLong: true,
  }),
  eraseTenant: erasing("eraseTenant", "erase-tenant", {
    can: ["admin"],
    parameters: ["tenantId"],
    isLong: true,
  }),
  purge: erasing("purge", "purge", { can: ["forget", "erase"], isLong: true }),
  checkErasure: row({
    kind: "read",
    check: checkErasureShape,
    guard: "erasure",
    can: ["forget", "erase"],
    run: async (erasure) => erasure,
  }),

  hold: row({
    ...holding,
    check: checkHold,
    alsoNeeds: ({ restrict }) => [restrict === true && "restriction"],
    toRequest: (hold) => toHolds([hold])[0],
    // The purge may not have reached the entity yet, and must then find the hold.
    overtakesPurges: true,
    run: (hold, { backend }) => callBackend(backend, "hold", hold).then(() => hold.holdId),
  }),
  releaseHold: row({ ...holding, check: checkRelease }),
  listHolds: row({
    ...reading,
    check: checkListHolds,
    needs: "holds",
    can: ["hold", "list"],
    run: (request, { backend }) => callBackend(backend, "listHolds", request).then(toHolds),
  }),
  takeTickets: row({ ...upkeep, check: checkTicketRequest, needs: "fence" }),

  reembed: row({ ...upkeep, check: checkReembed, isLong: true }),
  listTenants: row({
    ...forAdmins,
    kind: "read",
    needs: "list",
    run: async (_nothing, { backend }) =>
      (await callBackend(backend, "listTenants", undefined)).filter((id) => id !== SERVER_TENANT),
  }),
  scrub: row({ ...forAdmins, kind: "upkeep", needs: "scrub", isLong: true }),
  diagnose: row({
    ...forAdmins,
    kind: "read",
    run: async (_nothing, { backend }) =>
      backend.diagnose ? callBackend(backend, "diagnose", undefined) : { findings: [] },
  }),
};

export const STORE_METHODS = Object.keys(OPERATIONS) as readonly StoreMethod[];

/** The request of a call, from the arguments of its method. */
export function requestOf(method: StoreMethod, args: readonly unknown[]): unknown {
  const { parameters } = OPERATIONS[method];
  return parameters ? Object.fromEntries(parameters.map((name, i) => [name, args[i]])) : args[0];
}

/** Calls a method of the store with a request. */
export function callStore(store: CaseMemoryStore, method: StoreMethod, request: unknown): Promise<unknown> {
  const args = OPERATIONS[method].parameters?.map((name) => (request as Record<string, unknown>)[name]);
  return Reflect.apply(store[method], store, args ?? [request]);
}
