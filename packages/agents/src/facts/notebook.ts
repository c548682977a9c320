import { type CaseMemoryStore, hasSearchableTerms, type Memory, MemoryError } from "@casemem/core";
import { factOf } from "@casemem/core/internal";
import { gistOf, roleOf } from "../recall/memories.js";
import { findById, queryByMessage } from "../stores.js";

/** The matches among which copies of a text are looked for. A service caps its search. */
const [MOST_COPIES, MOST_COPIES_ON_SERVICE] = [100, 10];

/** The facts that a model keeps by hand in one scope: each text once, with its versions. */
export class Notebook {
  readonly #store: CaseMemoryStore;
  readonly #where: { tenantId: string; entityId: string; domain: string };
  readonly #findsCopies: boolean;
  /** Changes run one at a time, so that two calls with one text do not both find it missing. */
  #last: Promise<unknown> = Promise.resolve();

  constructor(
    store: CaseMemoryStore,
    where: { tenantId: string; entityId: string; domain: string },
    findsCopies = true,
  ) {
    this.#store = store;
    this.#where = where;
    this.#findsCopies = findsCopies;
  }

  /** Resolves to the id of the memory that holds the text, which may have been there before. */
  remember(text: string, importance?: number, replaces?: string): Promise<string> {
    return this.#inTurn(async () => {
      const copies = await this.#copiesOf(text);
      const factId = replaces === undefined ? undefined : await this.#factToReplace(replaces);
      const copy = copies.find((memory) => factId === undefined || factOf(memory) === factId);
      const isReweighed = importance !== undefined && importance !== copy?.importance && this.#keepsVersions;
      if (copy && !isReweighed) return copy.memoryId;
      const versionOf = copy ? factOf(copy) : factId;
      return this.#store.store({
        ...this.#where,
        text,
        importance,
        attributes: { kind: "fact" },
        ...(versionOf !== undefined && { factId: versionOf }),
      });
    });
  }

  /**
   * Erases the memory with its other versions and its copies, which recall would show in its place. Messages and near
   * copies may mean something else where they stand, so they are kept, and `alike` has their ids.
   */
  forget(memoryId: string): Promise<{ erased: number; alike: string[] }> {
    return this.#inTurn(async () => {
      const { tenantId, entityId } = this.#where;
      // A store that cannot erase must say so, whether or not it finds the id.
      await this.#store.checkErasure({ kind: "eraseById", tenantId, entityId, memoryId });
      const memory = await this.#find(memoryId);
      if (memory === undefined) return { erased: 0, alike: [] };
      const copies = roleOf(memory) ? [] : await this.#copiesOf(memory.text);
      let erased = 0;
      // The named one goes last, so that the call can be repeated if it fails midway.
      for (const each of [...copies.filter((copy) => factOf(copy) !== factOf(memory)), memory])
        erased += await this.#erase(each);
      const left = await this.#matchesOf(memory.text);
      const alike = left.filter((each) => gistOf(each.text) === gistOf(memory.text));
      return { erased, alike: alike.map((each) => each.memoryId) };
    });
  }

  get #keepsVersions(): boolean {
    return this.#store.capabilities.has("history");
  }

  #inTurn<T>(change: () => Promise<T>): Promise<T> {
    const result = this.#last.then(change, change);
    this.#last = result;
    return result;
  }

  /** Ids span an entity's domains, and this has only one of them. */
  #find(memoryId: string): Promise<Memory | undefined> {
    return findById(this.#store, { ...this.#where, memoryId, includeExpired: true });
  }

  async #factToReplace(memoryId: string): Promise<string> {
    if (!this.#keepsVersions) {
      const problem = `The ${this.#store.backend} backend keeps no versions of a fact.`;
      throw new MemoryError(
        "UNSUPPORTED",
        `${problem} Remember the new text without replaces, and forget the old.`,
      );
    }
    const memory = await this.#find(memoryId);
    if (memory) return factOf(memory);
    throw new MemoryError(
      "INVALID_INPUT",
      "No memory has the id in replaces, so nothing was saved. Recall it first.",
    );
  }

  async #copiesOf(text: string): Promise<Memory[]> {
    const found = await this.#matchesOf(text);
    return found.filter((memory) => roleOf(memory) === undefined && memory.text.trim() === text.trim());
  }

  async #matchesOf(text: string): Promise<Memory[]> {
    if (!this.#findsCopies) return [];
    const { tenantId, entityId, domain } = this.#where;
    const question = hasSearchableTerms(text) ? text : undefined;
    const limit = this.#store.capabilities.has("scan") ? MOST_COPIES : MOST_COPIES_ON_SERVICE;
    return queryByMessage(this.#store, { tenantId, entityIds: [entityId], domain, question, limit });
  }

  async #erase(memory: Memory): Promise<number> {
    const { tenantId, entityId, domain } = this.#where;
    const factId = factOf(memory);
    const [current] = this.#keepsVersions
      ? await this.#store.query({ tenantId, entityIds: [entityId], domain, factId, limit: 1 })
      : [];
    const hasVersions = this.#keepsVersions && (memory.factId ?? current?.factId) !== undefined;
    return hasVersions
      ? this.#store.eraseFact({ ...this.#where, factId })
      : this.#store.eraseById(memory.memoryId, entityId, tenantId);
  }
}
