/** One value for every copy of this package, as a bundle and the backend that it discovers each have their own. */
export function processWide<T>(name: string, create: () => T): T {
  const host = globalThis as Record<symbol, T>;
  const key = Symbol.for(`casemem.${name}`);
  host[key] ??= create();
  return host[key];
}
