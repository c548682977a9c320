import type {
  Capability,
  CaseMemoryStore,
  MemoryInput,
  MemoryQuery,
  MemoryStore,
  StorageOptions,
} from "@casemem/core";
import { expect, vi } from "vitest";
import { TestEmbedder } from "./embedder.js";
import { ADMIN, query, START } from "./samples.js";

/** A store under test, with the optional hooks that let more of the suite run. */
export interface StoreFixture {
  store: CaseMemoryStore;
  /** Opens a second store on the same data, as another process would. The suite closes it. */
  reopen?(options: StorageOptions): CaseMemoryStore | Promise<CaseMemoryStore>;
  /** Every stored key and row as text. */
  dump?(): string | Promise<string>;
  /** Runs after every store of the test is closed. */
  cleanup?(): unknown;
}

/** Opens a fresh, empty store with the options given. */
export type StoreFactory = (
  options: StorageOptions,
) => CaseMemoryStore | StoreFixture | Promise<CaseMemoryStore | StoreFixture>;

/** A capability, a hook of the fixture, or `questions` for either kind of search. */
export type Need = Capability | "reopen" | "dump" | "questions";

export interface ContractCase {
  name: string;
  needs?: Need[];
  /** Laid over the defaults: an admin principal, the trial's clock and `acceptResidue`. */
  options?(embedder: TestEmbedder): StorageOptions;
  run(trial: Trial): Promise<void>;
}

export interface Trial {
  store: CaseMemoryStore;
  embedder: TestEmbedder;
  has(need: Need): boolean;
  /** Moves the store's clock, which otherwise stands at `START`. */
  advance(ms: number): void;
  /** Stores the inputs and, on a store without read-your-writes, waits until they show. */
  seed(...inputs: MemoryInput[]): Promise<string[]>;
  /** Runs a check once. Without read-your-writes it retries, since a memory may be listed before it is embedded. */
  eventually<T>(check: () => Promise<T>): Promise<T>;
  /** The texts that a query of the sample scope returns, in order. */
  texts(overrides?: Partial<MemoryQuery>, store?: CaseMemoryStore): Promise<string[]>;
  reopen(options?: StorageOptions): Promise<MemoryStore>;
  dump(): Promise<string>;
}

const PATIENCE = { timeout: 50_000, interval: 20 };

async function waitUntilVisible(store: CaseMemoryStore, inputs: MemoryInput[], ids: string[]): Promise<void> {
  const lastOfScope = new Map(
    inputs.map(({ tenantId, entityId, domain }, i) => [
      JSON.stringify([tenantId, entityId, domain]),
      { scope: { tenantId, entityIds: [entityId], domain, limit: 1000 }, id: ids[i] },
    ]),
  );
  for (const { scope, id } of lastOfScope.values()) {
    await vi.waitFor(
      async () => expect((await store.query(scope)).map((m) => m.memoryId)).toContain(id),
      PATIENCE,
    );
  }
}

/** Runs one case on a fresh store. Resolves to the need that the store lacks, if the case does not apply. */
export async function runCase(contractCase: ContractCase, factory: StoreFactory): Promise<Need | undefined> {
  let now = START;
  const embedder = new TestEmbedder();
  const options: StorageOptions = {
    principal: ADMIN,
    clock: () => new Date(now),
    acceptResidue: true,
    ...contractCase.options?.(embedder),
  };
  const made = await factory(options);
  const fixture: StoreFixture = "capabilities" in made ? { store: made } : made;
  const { store } = fixture;
  const opened = [store];

  const trial: Trial = {
    store,
    embedder,
    has(need) {
      if (need === "reopen" || need === "dump") return fixture[need] !== undefined;
      if (need === "questions") return trial.has("keyword-search") || trial.has("semantic-search");
      return store.capabilities.has(need);
    },
    advance(ms) {
      now += ms;
    },
    async seed(...inputs) {
      const ids = await store.storeAll(inputs);
      if (!trial.has("read-your-writes")) await waitUntilVisible(store, inputs, ids);
      return ids;
    },
    eventually: (check) => (trial.has("read-your-writes") ? check() : vi.waitFor(check, PATIENCE)),
    async texts(overrides, from = store) {
      return (await from.query(query({ limit: 1000, ...overrides }))).map(({ text }) => text);
    },
    async reopen(overrides) {
      if (!fixture.reopen) throw new Error('This case must list "reopen" among its needs.');
      const second = await fixture.reopen({ ...options, ...overrides });
      opened.push(second);
      return second;
    },
    async dump() {
      if (!fixture.dump) throw new Error('This case must list "dump" among its needs.');
      return fixture.dump();
    },
  };

  try {
    const lacking = contractCase.needs?.find((need) => !trial.has(need));
    if (lacking === undefined) await contractCase.run(trial);
    return lacking;
  } finally {
    embedder.release();
    try {
      await Promise.all(opened.map((each) => each.close()));
    } finally {
      await fixture.cleanup?.();
    }
  }
}
