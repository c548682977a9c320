import { MemoryError } from "@casemem/core";
import { z } from "zod";
import { parseInstant } from "../files/instant.js";
import type { JsonObject } from "../files/json-records.js";
import { readTime } from "./dates.js";
import { Id, type JsonReader, present, shaped } from "./reader.js";

const DAY_MS = 86_400_000;
const Mem0Memory = z.object({
  id: Id,
  memory: z.string().nullable(),
  user_id: Id,
  agent_id: Id,
  app_id: Id,
  run_id: Id,
  session_id: Id,
  actor_id: Id,
  replaced_by: Id,
  role: z.string().nullish(),
  categories: z.array(z.string()).nullish(),
  metadata: z.record(z.string(), z.unknown()).nullish(),
  state: z.string().nullish(),
  created_at: z.string().nullish(),
  expiration_date: z.string().nullish(),
});
const Owner = z.object({ user: z.object({ user_id: z.string() }) });

const isOpenMemory = (fields: JsonObject) => "content" in fields && "state" in fields && "id" in fields;

/** The TypeScript client gives its fields in camel case. */
function inSnakeCase(fields: JsonObject): JsonObject {
  const snake = (key: string) => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [snake(key), value]));
}

/** Mem0 keeps a memory through the day of its expiration date. */
function expiryOf(date: string): string {
  const instant = parseInstant(date);
  if (instant === undefined)
    throw new MemoryError("INVALID_INPUT", 'expiration_date must be a date such as "2025-03-01".');
  return new Date(+instant + (date.includes(":") ? 0 : DAY_MS)).toISOString();
}

/** A memory as Mem0's servers, clients and migration script list it, or as OpenMemory exports it. */
export const mem0: JsonReader = {
  knows: (fields) =>
    "memory" in fields || isOpenMemory(fields) || ("source" in fields && "relationship" in fields),
  *read({ line, fields, wrapper }, remarks) {
    if ("relationship" in fields) return remarks.leaveOut("graph relations");
    if (wrapper?.next) remarks.note("the listing has a further page. See that you import every page.");
    // OpenMemory's own `user_id` is a key in its database. The application's id for the user heads the export.
    const named = isOpenMemory(fields)
      ? { ...fields, memory: fields.content, user_id: Owner.safeParse(wrapper).data?.user.user_id }
      : inSnakeCase(fields);
    const found = shaped(Mem0Memory, named, "a Mem0 memory");
    const { memory, user_id, agent_id, app_id, actor_id, role, categories, expiration_date } = found;
    // The hosted service's listings call the run a session.
    const run_id = found.run_id || found.session_id;
    if (found.replaced_by) return remarks.leaveOut("memories that others have replaced");
    if ((found.state ?? "active") !== "active")
      return remarks.leaveOut("deleted, archived or paused memories");
    if (!memory?.trim()) return remarks.leaveOut("memories with no text");
    // Where the server's Mem0 routes look for it, and apart from any user of the same name.
    const other = run_id ? `thread:${run_id}` : agent_id ? `agent:${agent_id}` : app_id && `app:${app_id}`;
    if (!user_id && other)
      remarks.note("a memory with no user_id is filed under its run_id, agent_id or app_id.");
    const record = {
      entityId: user_id || other || undefined,
      caseId: run_id || undefined,
      memoryId: found.id,
      createdAt: found.created_at ? readTime(found.created_at, "created_at", remarks) : undefined,
      expiresAt: expiration_date ? expiryOf(expiration_date) : undefined,
      text: memory,
      attributes: { ...present({ agent_id, app_id, actor_id, role, categories }), ...found.metadata },
    };
    yield { line, fields: record };
  },
};
