// The few ids that keys, stored memories and requests are all drawn from, so that they often meet.
import fc from "fast-check";

export const TENANTS = ["acme", "globex"];
export const ENTITIES = ["ada", "bob"];
export const DOMAINS = ["chat", "notes", "health"];
export const CASES = ["c1", "c2"];
export const MEMORY_IDS = ["m1", "m2", "m3", "m4"];
export const HOLD_IDS = ["h1", "h2"];
export const WORDS = ["apple", "pear", "plum"];
export const NOW = new Date("2025-06-01T00:00:00Z");
export const TIMES = ["2025-01-01T00:00:00Z", "2025-03-01T00:00:00Z", "2025-09-01T00:00:00Z"];

export const oneOf = (values) => fc.constantFrom(...values);

/** Mostly one of `own`, if the key has any, since a request that is refused shows little. */
export const mostly = (own, all) =>
  own ? fc.oneof({ weight: 5, arbitrary: oneOf([own].flat()) }, oneOf(all)) : oneOf(all);
