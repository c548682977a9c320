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

/** What `entityOf` answers, and the position of the last label that it looked at. */
function watchReads(
  entityOf: EntityOf,
  namespace: string[],
): { result: string | undefined; lastRead: number } {
  let lastRead = -1;
  const watched = new Proxy(namespace, {
    get(labels, key) {
      if (typeof key === "string" && Number(key) > lastRead) lastRead = Number(key);
      return Reflect.get(labels, key);
    },
  });
  return { result: tryEntityOf(entityOf, watched), lastRead };
}

/**
 * The one entity that owns all under the prefix: given more labels, `entityOf` reads none of them.
 * Its answers alone cannot show that. `([org, kind, id]) => (kind === "user" ? id : org)` gives `org` for
 * any made-up label, and a search under `[org]` would then miss every user's items.
 */
export function soleOwnerOf(entityOf: EntityOf, prefix: string[]): string | undefined {
  const owner = tryEntityOf(entityOf, [...prefix]);
  for (let more = 1; more <= MOST_MORE_LABELS; more++) {
    const { result, lastRead } = watchReads(entityOf, [...prefix, ...Array<string>(more).fill(PROBE)]);
    if (result !== owner || lastRead >= prefix.length) return undefined;
  }
  return isId(owner) ? owner : undefined;
}
