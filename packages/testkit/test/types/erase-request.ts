import type { CaseMemoryStore, EraseRequest } from "@casemem/core";

declare const store: CaseMemoryStore;

export const whole: EraseRequest = { tenantId: "acme", entityId: "ada", domain: "support" };
export const partial: EraseRequest = { tenantId: "acme", entityId: "ada" };
export const erased: Promise<number> = store.erase({ tenantId: "acme", entityId: "ada", caseId: "c" });
