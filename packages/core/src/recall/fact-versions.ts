import { isExpired } from "../spi/erasure.js";
import { byTime } from "../spi/records.js";
import { partitionPoint } from "./sorted.js";

export interface FactVersion {
  createdAt: number;
  /** Any number that rises in the order in which the entity's memories were first written. */
  seq: number;
  expiresAt?: number;
}

/**
 * Decides which version of a fact is current, for queries, counts and reports alike. Versions follow each other by
 * `createdAt`, then by write order. One that has expired, or was created after `asOf`, supersedes nothing.
 * `Fact` is whatever tells the caller's facts apart.
 */
export class FactVersions<Fact, Version extends FactVersion = FactVersion> {
  readonly #byFact = new Map<Fact, Version[]>();
  readonly #unsorted = new Set<Version[]>();
  readonly #now: number;
  readonly #asOf: number;

  constructor(now: number, asOf?: Date) {
    this.#now = now;
    this.#asOf = asOf?.getTime() ?? Infinity;
  }

  /** Takes the versions in any order. */
  add(fact: Fact, version: Version): void {
    if (isExpired(version, this.#now) || version.createdAt > this.#asOf) return;
    const versions = this.#byFact.get(fact);
    if (!versions) return void this.#byFact.set(fact, [version]);
    versions.push(version);
    this.#unsorted.add(versions);
  }

  /** The current version of each fact that has one. */
  current(): Version[] {
    this.#sort();
    return Array.from(this.#byFact.values(), (versions) => versions.at(-1) as Version);
  }

  /** When the version after this one was created, if there is one. */
  supersededAt(fact: Fact, version: FactVersion): number | undefined {
    this.#sort();
    const versions = this.#byFact.get(fact) ?? [];
    const next = versions[partitionPoint(versions.length, (i) => byTime(versions[i]!, version) <= 0)];
    // A row that was moved back in time while it was being read does not supersede itself.
    return next?.seq === version.seq ? undefined : next?.createdAt;
  }

  #sort(): void {
    for (const versions of this.#unsorted) versions.sort(byTime);
    this.#unsorted.clear();
  }
}
