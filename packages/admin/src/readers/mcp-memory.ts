import { z } from "zod";
import { readTime } from "./dates.js";
import { type JsonReader, shaped, Time } from "./reader.js";

/** The reference server saves a text. Its forks save an object, to add a time. */
const Observation = z.union([
  z.string().transform((text) => ({ text, timestamp: null })),
  z.object({ text: z.string(), timestamp: Time }),
  z.object({ content: z.string(), timestamp: Time }).transform((each) => ({ ...each, text: each.content })),
]);
const Entity = z.object({ name: z.string(), entityType: z.string(), observations: z.array(Observation) });
const Relation = z.object({ from: z.string(), to: z.string(), relationType: z.string() });

/** A line of the MCP reference memory server's file. Its "entities" are the subjects of one user's notes. */
export const mcpMemory: JsonReader = {
  knows: (fields) => "observations" in fields || "entityType" in fields || "relationType" in fields,
  *read({ line, fields }, remarks) {
    if ("relationType" in fields) {
      const attributes = shaped(Relation, fields, "a relation of the MCP memory server");
      const { from, relationType, to } = attributes;
      yield { line, fields: { text: `${from} ${relationType.replaceAll("_", " ")} ${to}`, attributes } };
      return;
    }
    const { observations, ...attributes } = shaped(Entity, fields, "an entity of the MCP memory server");
    const subject = `${attributes.name} (${attributes.entityType})`;
    const notes = observations.filter(({ text }) => text.trim() !== "");
    remarks.leaveOut("empty observations", observations.length - notes.length);
    if (notes.length === 0) yield { line, fields: { text: subject, attributes } };
    for (const { text, timestamp } of notes) {
      const createdAt = timestamp ? readTime(timestamp, "an observation's timestamp", remarks) : null;
      yield { line, fields: { text: `${subject}: ${text}`, createdAt, attributes } };
    }
  },
};
