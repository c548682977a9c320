import { MemoryError } from "@casemem/core";
import keySlot from "cluster-key-slot";
import type { Address, Connection, Endpoint } from "./connection.js";

const SLOTS = 16_384;

type SlotRange = [first: number, last: number, ...nodes: [host: string | null, port: number][]];

function slotsWithoutPrimary(): MemoryError {
  return new MemoryError(
    "UNAVAILABLE",
    "Some slots of the Redis Cluster have no primary. Repair the cluster, then try again.",
  );
}

/**
 * Knows which primary owns each key. The clients' own cluster modes hide which socket ran a command,
 * which WAIT and the refusal to resend both depend on.
 */
export class Topology {
  readonly #endpoint: Endpoint;
  readonly #timeoutMs: number;
  readonly #connections = new Map<string, Connection>();
  readonly #addresses = new Map<Connection, Address>();
  #owners: Connection[] | undefined;
  #loading: Promise<Connection[]> | undefined;
  #known: Address[];
  #closed = false;

  constructor(endpoint: Endpoint, timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
    this.#endpoint = endpoint;
    this.#known = endpoint.seeds;
  }

  async owner(key: string): Promise<Connection> {
    if (!this.#endpoint.cluster) return this.#at(this.#endpoint.seeds[0]);
    return (await this.#slots())[keySlot(key)] ?? this.#uncovered();
  }

  /** Every primary as of now. Rejects unless they cover all slots. */
  async primaries(): Promise<Connection[]> {
    if (!this.#endpoint.cluster) return [await this.owner("")];
    this.forget();
    const owners = new Set<Connection | undefined>(await this.#slots());
    return owners.has(undefined) ? this.#uncovered() : ([...owners] as Connection[]);
  }

  /** The node that `from` named in a MOVED or ASK reply. An empty host means its own. */
  redirected(from: Connection, target: string): Connection {
    const colon = target.lastIndexOf(":");
    const host = target.slice(0, colon) || (this.#addresses.get(from) as Address).host;
    return this.#at({ host, port: Number(target.slice(colon + 1)) });
  }

  /** Makes the next call ask the cluster again. */
  forget(): void {
    this.#owners = undefined;
  }

  close(): void {
    this.#closed = true;
    for (const connection of this.#connections.values()) connection.close();
  }

  #uncovered(): never {
    this.forget();
    throw slotsWithoutPrimary();
  }

  #at(address: Address): Connection {
    if (this.#closed) throw new MemoryError("CLOSED", "The store is closed. Open another.");
    const name = `${address.host}:${address.port}`;
    let connection = this.#connections.get(name);
    if (!connection) {
      connection = this.#endpoint.connect(address);
      this.#connections.set(name, connection);
      this.#addresses.set(connection, address);
    }
    return connection;
  }

  #slots(): Connection[] | Promise<Connection[]> {
    if (this.#owners) return this.#owners;
    this.#loading ??= this.#load().finally(() => {
      this.#loading = undefined;
    });
    return this.#loading;
  }

  async #load(): Promise<Connection[]> {
    // Asks several nodes at once, so that a dead or silent one delays nothing.
    const answers = this.#known.map(async (address) => {
      const session = await this.#at(address).session();
      const silence = setTimeout(session.drop, this.#timeoutMs).unref();
      const ranges = (await session
        .send(["CLUSTER", "SLOTS"])
        .finally(() => clearTimeout(silence))) as SlotRange[];
      // A node that has left the cluster still answers, with no slots.
      if (ranges.length === 0) throw slotsWithoutPrimary();
      return { address, ranges };
    });
    const { address, ranges } = await Promise.any(answers).catch((error: AggregateError) =>
      Promise.reject(error.errors[0]),
    );
    const owners = new Array<Connection>(SLOTS);
    const known = new Map(this.#endpoint.seeds.map((seed) => [this.#at(seed), seed]));
    for (const [first, last, ...nodes] of ranges) {
      const addresses = nodes.map(([host, port]) => ({ host: host || address.host, port }));
      for (const node of addresses) known.set(this.#at(node), node);
      owners.fill(this.#at(addresses[0] as Address), first, last + 1);
    }
    this.#known = [...known.values()];
    this.#owners = owners;
    return owners;
  }
}
