import { ambientPrincipal, type CaseMemoryStore, MemoryError, runAs } from "@casemem/core";
import type { MemoryScope } from "./adapter.js";

export interface ScopeOptions {
  /** The tenant of a scope that names none. Defaults to the principal's. */
  tenantId?: string;
  /** Declares that scopes come from the server's own authentication: with no principal set, act as their tenant. */
  trustScope?: boolean;
}

/** Where a scope's memories live. */
export interface ResolvedScope {
  tenantId: string;
  entityId: string;
  caseId: string;
  /** Runs store calls under the principal that the scope is entitled to. */
  act<T>(work: () => T): T;
}

const THREAD_PREFIX = "thread:";

export function isId(value: unknown): value is string {
  return typeof value === "string" && value.trim() !== "";
}

export function entityOfScope({ userId, threadId }: MemoryScope): string {
  return userId ?? THREAD_PREFIX + threadId;
}

export function tenantOf(store: CaseMemoryStore, named: string | undefined): string {
  const tenantId = named ?? store.principal()?.tenantId;
  if (tenantId !== undefined) return tenantId;
  throw new MemoryError(
    "PERMISSION_DENIED",
    "No tenant is named and no principal is set. Give the store a principal, or wrap the call in runAs.",
  );
}

export function placeOf(store: CaseMemoryStore, scope: MemoryScope, options: ScopeOptions): ResolvedScope {
  if (!isId(scope?.threadId))
    throw new MemoryError("INVALID_INPUT", "A scope needs a threadId that is not blank.");
  const userId = scope.userId ?? undefined;
  if (userId !== undefined && (!isId(userId) || userId.startsWith(THREAD_PREFIX))) {
    throw new MemoryError(
      "INVALID_INPUT",
      `A userId must be a string that is not blank and does not start with "${THREAD_PREFIX}".`,
    );
  }
  const tenantId = tenantOf(store, scope.tenantId ?? options.tenantId);
  const trusted =
    options.trustScope === true && store.principal() === undefined && ambientPrincipal() === undefined;
  return {
    tenantId,
    entityId: entityOfScope(scope),
    caseId: scope.threadId,
    act: (work) => (trusted ? runAs({ tenantId }, work) : work()),
  };
}
