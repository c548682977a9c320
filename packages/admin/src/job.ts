import {
  type CaseMemoryStore,
  type Hold,
  type Memory,
  MemoryError,
  type ScanRequest,
  scanPages,
} from "@casemem/core";

export interface Progress {
  phase:
    | "checking"
    | "counting"
    | "erasing"
    | "exporting"
    | "importing"
    | "copying"
    | "comparing"
    | "redacting";
  done: number;
  total?: number;
}

export interface JobOptions {
  onProgress?: (progress: Progress) => void;
  /** Told of whatever the job assumed or left out, such as a title above a list's header. */
  onNotice?: (message: string) => void;
  /** How a message names an option that would help, for a program whose users know it as a flag or a field. */
  nameOption?: (option: string) => string;
}

export function optionNamed(option: string, { nameOption }: Pick<JobOptions, "nameOption">): string {
  return nameOption?.(option) ?? `the option ${option}`;
}

export interface StoppableOptions extends JobOptions {
  /** Stops the job between two steps. It then rejects with the signal's reason, and can be run again. */
  signal?: AbortSignal;
}

/** Jobs act on all that a store holds, so expired memories count. */
export function heldPages(store: CaseMemoryStore, request: ScanRequest): AsyncGenerator<Memory[]> {
  return scanPages(store, { ...request, includeExpired: true });
}

/** As `listHolds`, and none from a store that keeps no holds. */
export async function holdsOf(
  store: CaseMemoryStore,
  request: { tenantId: string; entityId?: string },
): Promise<Hold[]> {
  return store.capabilities.has("holds") ? store.listHolds(request) : [];
}

export async function* entityIds(store: CaseMemoryStore, tenantId: string): AsyncGenerator<string> {
  let cursor: string | undefined;
  do {
    const page = await store.listEntities({ tenantId, cursor });
    yield* page.entityIds;
    cursor = page.cursor;
  } while (cursor !== undefined);
}

export function checkedTenants(named: readonly string[] | undefined): string[] | undefined {
  if (named !== undefined && (!Array.isArray(named) || named.length === 0))
    throw new MemoryError("INVALID_INPUT", "tenantIds must list at least one tenant.");
  return named && [...new Set(named)];
}

/** The tenants named, each once, or else all of the store's. */
export async function chosenTenants(
  store: CaseMemoryStore,
  named: readonly string[] | undefined,
): Promise<string[]> {
  return checkedTenants(named) ?? store.listTenants();
}

/** Says where a `MemoryError` arose, such as a file's line. Other errors pass unchanged. */
export function located(error: unknown, place: string): unknown {
  if (!(error instanceof MemoryError)) return error;
  return new MemoryError(error.code, `${place}: ${error.message}`, { cause: error.cause, held: error.held });
}
