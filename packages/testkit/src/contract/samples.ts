import type {
  CaseMemoryStore,
  Memory,
  MemoryError,
  MemoryErrorCode,
  MemoryInput,
  MemoryQuery,
  Principal,
  ScanRequest,
} from "@casemem/core";
import { expect } from "vitest";

export const START: number = Date.UTC(2024, 5, 15, 12);
export const MINUTE = 60_000;
export const DAY = 86_400_000;
export const ADMIN: Principal = { tenantId: "operations", crossTenantAdmin: true };
export const SCOPE = { tenantId: "acme", entityId: "ada", domain: "support" } as const;

export function at(offsetMs: number): Date {
  return new Date(START + offsetMs);
}

export function memory(text: string, overrides: Partial<MemoryInput> = {}): MemoryInput {
  return { ...SCOPE, text, ...overrides };
}

export function numbered(count: number, overrides: Partial<MemoryInput> = {}): MemoryInput[] {
  return Array.from({ length: count }, (_, i) => memory(`parcel ${i}`, overrides));
}

export function query(overrides: Partial<MemoryQuery> = {}): MemoryQuery {
  return { tenantId: SCOPE.tenantId, entityIds: [SCOPE.entityId], domain: SCOPE.domain, ...overrides };
}

export function textsOf(memories: readonly { text: string }[]): string[] {
  return memories.map(({ text }) => text);
}

/** Gets past the compiler, as JavaScript callers do. */
export function untyped(value: unknown): never {
  return value as never;
}

export async function expectRejection(
  call: Promise<unknown>,
  code: MemoryErrorCode,
  what?: string,
): Promise<MemoryError> {
  const outcome = await call.then(
    () => ({ name: "no error: the call resolved" }),
    (error: unknown) => error,
  );
  expect(outcome, what).toMatchObject({ name: "MemoryError", code });
  return outcome as MemoryError;
}

export async function scanAll(store: CaseMemoryStore, request: Partial<ScanRequest> = {}): Promise<Memory[]> {
  const memories: Memory[] = [];
  let cursor = request.cursor;
  do {
    const page = await store.scan({ tenantId: SCOPE.tenantId, ...request, cursor });
    expect(page.memories.length).toBeLessThanOrEqual(request.limit ?? 100);
    memories.push(...page.memories);
    cursor = page.cursor;
  } while (cursor !== undefined);
  return memories;
}

export async function listAllEntities(store: CaseMemoryStore, tenantId: string): Promise<string[]> {
  const entityIds: string[] = [];
  let cursor: string | undefined;
  do {
    const page = await store.listEntities({ tenantId, cursor });
    entityIds.push(...page.entityIds);
    cursor = page.cursor;
  } while (cursor !== undefined);
  return entityIds;
}
