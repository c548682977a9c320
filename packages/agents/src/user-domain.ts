import { type CaseMemoryStore, type Memory, MemoryError, type MemoryInput } from "@casemem/core";
import { Fence, type Place, type Refusal } from "./fence.js";
import { isId, placeOf, type ResolvedScope, type ScopeOptions } from "./scope.js";
import { scanAll, unrestricted } from "./stores.js";
import { currentFence } from "./turns.js";

export interface UserDomainOptions extends ScopeOptions {
  /** Whose data it is. Take both ids from the server's own authentication. */
  scope: { userId: string; tenantId?: string };
  domain?: string;
}

/**
 * One domain of one user, for the length of a request. A framework may write for the first time long after the
 * request began, so this takes its ticket when it is made, and writes nothing once the user has been erased.
 */
export class UserDomain {
  readonly place: Place;
  readonly #store: CaseMemoryStore;
  readonly #act: ResolvedScope["act"];
  readonly #began = currentFence() ?? new Fence();
  /** The first ticket that was given for each case, and under `undefined` for the domain. */
  readonly #tickets = new Map<string | undefined, string | undefined>();
  #queue: Promise<unknown>;

  constructor(store: CaseMemoryStore, options: UserDomainOptions, defaultDomain: string) {
    if (!isId(options?.scope?.userId))
      throw new MemoryError(
        "BAD_CONFIG",
        "scope needs a userId, so that eraseEntity can find the user's data.",
      );
    const { scope, domain = defaultDomain } = options;
    if (!isId(domain)) throw new MemoryError("BAD_CONFIG", "domain must not be blank.");
    // A scope must name a thread, which is not used here.
    const { tenantId, entityId, act } = placeOf(store, { ...scope, threadId: domain }, options);
    this.place = { tenantId, entityId, domain };
    this.#store = store;
    this.#act = act;
    this.#queue = act(() => this.#began.enter(store, [this.place])).then(() =>
      this.#tickets.set(undefined, this.#began.ticketFor(store, this.place)),
    );
  }

  /** Runs `work` as the user's tenant, after all that was given before it. The other methods are for use inside it. */
  inOrder<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#queue.then(() => this.#act(work));
    this.#queue = done.catch(() => {});
    return done;
  }

  /** In write order, and without what is restricted. */
  read(caseId?: string): AsyncGenerator<Memory> {
    return scanAll(this.#store, { ...this.place, caseId, ...unrestricted(this.#store) });
  }

  /** Resolves to the ids, or to why there are none. */
  async write(notes: Omit<MemoryInput, keyof Place>[], caseId?: string): Promise<string[] | Refusal> {
    const place = { ...this.place, caseId };
    const fence = new Fence();
    const places = caseId === undefined ? [place] : [this.place, place];
    return (await this.#findErasure(fence, places)) ? "erased" : fence.write(this.#store, place, notes);
  }

  /** An update carries no ticket, so ask this between reading a memory and updating it. */
  wasErased(): Promise<boolean> {
    return this.#findErasure(new Fence(), [this.place]);
  }

  async erase(memories: Pick<Memory, "memoryId">[]): Promise<void> {
    const { entityId, tenantId } = this.place;
    for (const { memoryId } of memories) await this.#store.eraseById(memoryId, entityId, tenantId);
  }

  /** The case can be written to again afterwards. */
  async eraseCase(caseId: string): Promise<void> {
    await this.#store.erase({ ...this.place, caseId });
    this.#tickets.delete(caseId);
  }

  /** A place keeps its ticket until it is erased, so a different one shows an erasure by any process. */
  async #findErasure(fence: Fence, places: Place[]): Promise<boolean> {
    // An empty write finds this process's erasures, and rejects if the first ticket could not be had.
    if ((await this.#began.write(this.#store, this.place, [])) === "erased") return true;
    await fence.enter(this.#store, places);
    return places.some((place) => {
      const ticket = fence.ticketFor(this.#store, place);
      const first = this.#tickets.get(place.caseId) ?? ticket;
      this.#tickets.set(place.caseId, first);
      return ticket !== undefined && ticket !== first;
    });
  }
}
