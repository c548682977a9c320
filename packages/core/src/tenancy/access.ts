import { isMemoryError, redactError } from "../spi/errors.js";
import type { Memory } from "../spi/memory.js";
import { type AccessEvent, type StoreOptions, warn } from "../spi/options.js";
import type { Principal, StoreCall, StoreMethod } from "../spi/store.js";
import { clockOf } from "../validate/options.js";
import type { Access, Claim } from "./guard.js";

export type AccessOptions = Pick<StoreOptions, "onAccess" | "clock" | "onWarning">;

/** A call that validation or the guard has stopped. */
export interface RefusedCall {
  method: StoreMethod;
  principal: Principal | undefined;
}

interface AccessHook {
  around<T>(call: StoreCall, next: () => Promise<T>): Promise<T>;
  onRefused(call: RefusedCall, error: unknown): void;
}

/** How many things a call returned, or says that it changed. */
export function countOf(result: unknown): number | undefined {
  if (typeof result === "number") return result;
  if (typeof result === "boolean") return Number(result);
  if (result === undefined || result === null) return 0;
  if (typeof result === "string" || "memoryId" in (result as object)) return 1;
  const page = result as { memories?: unknown[]; entityIds?: unknown[] };
  return (Array.isArray(result) ? result : (page.memories ?? page.entityIds))?.length;
}

function memoriesIn(result: unknown): Memory[] {
  const items = Array.isArray(result) ? result : ((result as { memories?: unknown[] })?.memories ?? [result]);
  return items.filter((item) => typeof item?.text === "string");
}

/** Whom the request is about. One that spans a tenant names no entity. */
function claimsOf({ method, request }: StoreCall): readonly Partial<Claim>[] {
  if (method === "storeAll") return request.inputs;
  if (method === "update") return [request.ref];
  if (method === "eraseEntityAcrossTenants")
    return request.tenantIds.map((tenantId) => ({ tenantId, entityId: request.entityId }));
  return [request as Partial<Claim>];
}

const tenantsOf = (call: StoreCall): Partial<Claim>[] => claimsOf(call).map(({ tenantId }) => ({ tenantId }));
const codeOf = (error: unknown): string => (isMemoryError(error) ? error.code : "OTHER");

/** The hook that tells `onAccess` of each call when it ends: one event for each tenant that the call is about. */
export function accessHook(options: AccessOptions, operations: Record<StoreMethod, Access>): AccessHook {
  const now = clockOf(options);
  const warnOf = (error: unknown): void =>
    warn(options, `onAccess failed (${redactError(error).name}), so an access may be unrecorded.`);

  function report(call: RefusedCall, claims: readonly Partial<Claim>[], end: Partial<AccessEvent>): void {
    const byTenant = new Map<string | undefined, Set<string>>(
      claims.length === 0 ? [[undefined, new Set()]] : [],
    );
    for (const { tenantId, entityId } of claims) {
      const entityIds = byTenant.get(tenantId) ?? new Set();
      byTenant.set(tenantId, entityId === undefined ? entityIds : entityIds.add(entityId));
    }
    const { method, principal } = call;
    for (const [tenantId, entityIds] of byTenant) {
      // A change has been made by now, so a faulty listener must not turn it into an error.
      try {
        const event = {
          at: new Date(now()),
          method,
          actorId: principal?.actorId,
          tenantId,
          entityIds: [...entityIds],
        };
        const pending: unknown = options.onAccess?.(Object.assign(event, end));
        if (pending instanceof Promise) pending.catch(warnOf);
      } catch (error) {
        warnOf(error);
      }
    }
  }

  return {
    async around(call, next) {
      const isRead = operations[call.method].kind === "read";
      try {
        const result = await next();
        const count = countOf(result);
        const reached = isRead ? memoriesIn(result) : count === 0 ? [] : claimsOf(call);
        report(call, reached.length > 0 ? reached : tenantsOf(call), { count });
        return result;
      } catch (error) {
        // A change that failed may have happened, wholly or in part.
        report(call, isRead ? tenantsOf(call) : claimsOf(call), { code: codeOf(error) });
        throw error;
      }
    },
    onRefused: (call, error) => report(call, [], { code: codeOf(error) }),
  };
}
