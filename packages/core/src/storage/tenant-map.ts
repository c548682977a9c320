/** Values by tenant, by owner within the tenant, and by a key of their own. An emptied map goes, so it names nobody. */
export class TenantMap<T> {
  readonly #tenants = new Map<string, Map<string, Map<string, T>>>();
  readonly #pathOf: (value: T) => [tenantId: string, owner: string, key: string];

  constructor(pathOf: (value: T) => [tenantId: string, owner: string, key: string]) {
    this.#pathOf = pathOf;
  }

  get(tenantId: string, owner: string, key: string): T | undefined {
    return this.#tenants.get(tenantId)?.get(owner)?.get(key);
  }

  /** The owner's values, or else the tenant's. */
  list(tenantId: string, owner?: string): T[] {
    const owners = this.#tenants.get(tenantId);
    if (owner !== undefined) return [...(owners?.get(owner)?.values() ?? [])];
    return [...(owners?.values() ?? [])].flatMap((values) => [...values.values()]);
  }

  all(): T[] {
    return [...this.#tenants.keys()].flatMap((tenantId) => this.list(tenantId));
  }

  set(value: T): void {
    const [tenantId, owner, key] = this.#pathOf(value);
    const owners = this.#tenants.get(tenantId) ?? new Map<string, Map<string, T>>();
    const values = owners.get(owner) ?? new Map<string, T>();
    this.#tenants.set(tenantId, owners.set(owner, values.set(key, value)));
  }

  delete(value: T): void {
    const [tenantId, owner, key] = this.#pathOf(value);
    const owners = this.#tenants.get(tenantId);
    const values = owners?.get(owner);
    values?.delete(key);
    if (values?.size === 0) owners?.delete(owner);
    if (owners?.size === 0) this.#tenants.delete(tenantId);
  }

  /** Replaces the whole content. */
  load(values: readonly T[]): void {
    this.#tenants.clear();
    for (const value of values) this.set(value);
  }
}
