import type { MemoryWrite } from "../spi/backend.js";
import type { ErasureTarget } from "../spi/erasure.js";
import type { EntityKey, Scope } from "../spi/port.js";
import type { Capability, Finding } from "../spi/store.js";
import type { Envelope } from "./envelope.js";

export interface ServiceScope extends Scope {
  caseId?: string;
}

export type ServiceWrite = MemoryWrite & Envelope;

export interface ServiceEntry {
  envelope: Envelope;
  /** Called only for entries that make the answer. Resolves to nothing if the memory has gone. */
  text(): string | Promise<string | undefined>;
  score?: number;
}

export interface ServiceSearch {
  question: string;
  /** How many of the service's hits to ask for. */
  size: number;
  /** Whether a memory meets the query's filters. */
  accepts(envelope: Envelope): boolean;
}

/** What `openServiceStore` turns into a `CaseMemoryStore`. Every call concerns one entity. */
export interface ServiceDriver {
  readonly capabilities: readonly Capability[];
  /** What `diagnose` reports of this service. */
  readonly findings: readonly Finding[];
  /** The largest `size` that a search can take. */
  readonly searchCap: number;
  /** Fails unless the server is the right kind and accepts the key. Changes nothing. */
  probe(): Promise<unknown>;
  /** What `diagnose` reports beyond `findings`, from asking the server. */
  examine?(): Promise<Finding[]>;
  /** Throws for a memory that the service would not take. Runs on a whole batch before any write. */
  check?(write: MemoryWrite): void;
  /** Resolves to an id per write. */
  write(entity: EntityKey, writes: ServiceWrite[]): Promise<string[]>;
  /** All of the scope, in any order. */
  list(scope: ServiceScope): Promise<ServiceEntry[]>;
  /** The accepted hits, best first, and whether the service has no more. */
  search(scope: ServiceScope, search: ServiceSearch): Promise<{ entries: ServiceEntry[]; complete: boolean }>;
  /** Resolves, once they are gone, to the number of memories removed. */
  erase(target: EntityKey & Pick<ErasureTarget, "domain" | "caseId" | "memoryId">): Promise<number>;
}
