import { isId } from "../scope.js";

type EntityOf = (namespace: string[]) => string | undefined;

/** A label that no real namespace can have. */
const PROBE = ":any:";
const MOST_MORE_LABELS = 8;

/** For a namespace that `entityOf` may not expect: a prefix, a made-up one, or another store's. */
export function tryEntityOf(entityOf: EntityOf, namespace: string[]): string | undefined {
  try {
    return entityOf(namespace);
  } catch {
    return undefined;
  }
}

/**
 * The one entity that owns all under the prefix: given more labels, `entityOf` reads none of them.
 * Its answers alone cannot show that. `([org, kind, id]) => (kind === "user" ? id : org)` gives `org` for
 * any made-up label, and a search under `[org]` would then miss every user's items.
 */
export function soleOwnerOf(entityOf: EntityOf, prefix: string[]): string | undefined {
  let readsOn = false;
  function get(): string {
    readsOn = true;
    return PROBE;
  }
  const owner = tryEntityOf(entityOf, [...prefix]);
  for (let more = 1; more <= MOST_MORE_LABELS; more++) {
    const longer = [...prefix];
    while (longer.length < prefix.length + more)
      Object.defineProperty(longer, longer.length, { get, enumerable: true, configurable: true });
    if (tryEntityOf(entityOf, longer) !== owner || readsOn) return undefined;
  }
  return isId(owner) ? owner : undefined;
}
