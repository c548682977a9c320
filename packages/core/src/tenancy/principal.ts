import { AsyncLocalStorage } from "node:async_hooks";
import { MemoryError } from "../spi/errors.js";
import type { StoreOptions } from "../spi/options.js";
import { processWide } from "../spi/process-wide.js";
import type { Principal } from "../spi/store.js";

const context = processWide("principal", () => new AsyncLocalStorage<Principal | null | undefined>());

/** A copy of a well-formed principal. Only a literal `true` makes an admin. */
function asPrincipal(value: unknown): Principal | undefined {
  const { tenantId, actorId, crossTenantAdmin } = (value ?? {}) as Partial<Principal>;
  if (typeof tenantId !== "string" || tenantId.trim() === "") return undefined;
  const principal: Principal = { tenantId };
  if (typeof actorId === "string") principal.actorId = actorId;
  if (crossTenantAdmin === true) principal.crossTenantAdmin = true;
  return principal;
}

/** Runs `work`, and all that it starts, as `principal`. Under a malformed principal every call is denied. */
export function runAs<T>(principal: Principal, work: () => T): T {
  return context.run(asPrincipal(principal) ?? null, work);
}

/** What the enclosing `runAs` has set: `undefined` outside one, and `null` if it was given no valid principal. */
export function ambientPrincipal(): Principal | null | undefined {
  const ambient = context.getStore();
  return ambient && { ...ambient };
}

/** The principal that may do exactly what both may. */
function intersect(ambient: Principal, configured: Principal): Principal | undefined {
  if (!ambient.crossTenantAdmin && !configured.crossTenantAdmin && ambient.tenantId !== configured.tenantId) {
    return undefined;
  }
  const narrower = ambient.crossTenantAdmin && !configured.crossTenantAdmin ? configured : ambient;
  return asPrincipal({ ...narrower, actorId: ambient.actorId ?? configured.actorId });
}

/** Who a call made now acts as, or why nobody does. */
export function resolvePrincipal(option: StoreOptions["principal"]): Principal | string {
  const ambient = context.getStore();
  if (ambient === null) return "runAs was given no valid principal. Give it an object with a tenantId.";
  if (option === undefined) {
    return (
      asPrincipal(ambient) ??
      "No principal is set. Pass the store a principal option, or wrap the call in runAs."
    );
  }
  let configured: Principal | undefined;
  try {
    configured = asPrincipal(typeof option === "function" ? option() : option);
  } catch {
    return "The store's principal function threw. It must return a principal for every call.";
  }
  if (configured === undefined)
    return "The store's principal option gave no principal. It must give a tenantId, synchronously.";
  if (ambient === undefined) return configured;
  return (
    intersect(ambient, configured) ??
    "The store's principal and the one from runAs are of different tenants. Make them agree."
  );
}

/** As `resolvePrincipal`, but throws `PERMISSION_DENIED` where nobody acts. */
export function actorOf(option: StoreOptions["principal"]): Principal {
  const principal = resolvePrincipal(option);
  if (typeof principal === "string") throw denied(principal);
  return principal;
}

/** The option as it answers when first asked, however often and late it is asked again. */
export function pinPrincipal(option: StoreOptions["principal"]): StoreOptions["principal"] {
  if (typeof option !== "function") return option;
  let pinned: Principal | undefined;
  return () => {
    pinned ??= asPrincipal(option());
    return pinned;
  };
}

/** The way to run later work under the `runAs` that holds now, or under none if none does. */
export function pinAmbientPrincipal(): <T>(work: () => T) => T {
  const ambient = context.getStore();
  return (work) => context.run(ambient, work);
}

function denied(reason: string): MemoryError {
  return new MemoryError("PERMISSION_DENIED", reason);
}

/** The guard's two checks, for applications and backends that guard more. Both throw `PERMISSION_DENIED`. */
export const MemoryPermissions = {
  assertTenant(tenantId: string, principal: Principal | undefined): void {
    if (principal?.crossTenantAdmin === true || (principal?.tenantId && principal.tenantId === tenantId))
      return;
    throw denied(
      `The principal may not act for the tenant ${JSON.stringify(tenantId)}. Use a principal of that tenant, or a cross-tenant admin.`,
    );
  },

  assertCrossTenantAdmin(principal: Principal | undefined): void {
    if (principal?.crossTenantAdmin !== true)
      throw denied("This call needs a principal with crossTenantAdmin: true.");
  },
};
