import { hash } from "node:crypto";
import { type JsonValue, type Memory, MemoryError, type MemoryInput } from "@casemem/core";
import type { Item, MatchCondition, PutOperation } from "@langchain/langgraph-checkpoint";

/** In UTF-16 units, so that the text stays within the store's limit. */
const MAX_SEARCHED = 300_000;

/** Ids are unique across an entity's domains, so the domain is part of it. Stored items depend on this. */
export function itemId(domain: string, namespace: string[], key: string): string {
  return hash("sha256", JSON.stringify([domain, namespace, key])).slice(0, 32);
}

/** The attribute that every item under this prefix has, which lets a query filter by it. */
export function prefixAttribute(prefix: string[]): Record<string, string> {
  return prefix.length > 0 ? { [`prefix${prefix.length}`]: prefix.join(":") } : {};
}

function leavesOf(value: JsonValue): string[] {
  if (typeof value === "object") return Object.values(value ?? {}).flatMap(leavesOf);
  return typeof value === "boolean" ? [] : [String(value)];
}

/** The steps of one of LangGraph's index paths: `name`, `*`, `[0]`, `[-1]`, `[*]` or `{a,b.c}`. */
function stepsOf(path: string): string[] {
  return path === "$" ? [] : (path.match(/\{[^}]*\}|\[[^\]]*\]|[^.[{]+/g) ?? []);
}

function textsAt(value: JsonValue | undefined, [step, ...rest]: string[]): string[] {
  if (value === undefined || value === null) return [];
  if (step === undefined) return leavesOf(value);
  if (typeof value !== "object") return [];
  if (step === "*" || step === "[*]") return Object.values(value).flatMap((each) => textsAt(each, rest));
  const inside = step.slice(1, -1);
  if (step.startsWith("{"))
    return inside.split(",").flatMap((path) => textsAt(value, [...stepsOf(path.trim()), ...rest]));
  if (step.startsWith("[")) return Array.isArray(value) ? textsAt(value.at(Number(inside)), rest) : [];
  return Object.hasOwn(value, step) ? textsAt((value as Record<string, JsonValue>)[step], rest) : [];
}

/** The value lives in the attributes. The text is only what a query searches. */
export function toContent({
  namespace,
  key,
  value,
  index,
}: PutOperation): Pick<MemoryInput, "text" | "attributes"> {
  let json: JsonValue;
  try {
    json = JSON.parse(JSON.stringify(value));
  } catch {
    throw new MemoryError("INVALID_INPUT", "An item's value must be JSON: no cycles and no BigInt.");
  }
  const paths = index === false ? [] : (index ?? ["$"]);
  const text = paths
    .flatMap((path) => textsAt(json, stepsOf(path)))
    .join("\n")
    .slice(0, MAX_SEARCHED)
    .trim();
  const prefixes = Object.assign(
    {},
    ...namespace.map((_label, i) => prefixAttribute(namespace.slice(0, i + 1))),
  );
  return {
    text: text || "-",
    attributes: { namespace, key, value: json, searched: text !== "", ...prefixes },
  };
}

/** Gives `undefined` for a memory that something else put in the domain. */
export function toItem({
  attributes: { namespace, key, value },
  createdAt,
  storedAt,
}: Memory): Item | undefined {
  if (!Array.isArray(namespace) || typeof key !== "string") return undefined;
  return {
    namespace: namespace as string[],
    key,
    value: value as Item["value"],
    createdAt,
    updatedAt: storedAt,
  };
}

/** LangGraph's Postgres store takes `options.ttl`, and its other languages `ttl`. Both are minutes. */
export function expiryOf(operation: PutOperation): Pick<MemoryInput, "expiresAt"> {
  const { options, ttl = options?.ttl } = operation as { ttl?: unknown; options?: { ttl?: unknown } };
  if (ttl === undefined || ttl === null) return {};
  if (typeof ttl !== "number" || !(ttl > 0))
    throw new MemoryError("INVALID_INPUT", "ttl must be a positive number of minutes.");
  return { expiresAt: new Date(Date.now() + ttl * 60_000) };
}

export function meetsCondition(namespace: string[], { matchType, path }: MatchCondition): boolean {
  const offset = matchType === "prefix" ? 0 : namespace.length - path.length;
  return (
    path.length <= namespace.length &&
    path.every((label, i) => label === "*" || label === namespace[offset + i])
  );
}
