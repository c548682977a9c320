import { z } from "zod";
import { type JsonReader, shaped } from "./reader.js";

const Entity = z.object({ name: z.string(), entityType: z.string(), observations: z.array(z.string()) });
const Relation = z.object({ from: z.string(), to: z.string(), relationType: z.string() });

/** A line of the MCP reference memory server's file. Its "entities" are the subjects of one user's notes. */
export const mcpMemory: JsonReader = {
  knows: (fields) => "observations" in fields || "entityType" in fields || "relationType" in fields,
  *read({ fields }, remarks) {
    if ("relationType" in fields) {
      const relation = shaped(Relation, fields, "a relation of the MCP memory server");
      const { from, relationType, to } = relation;
      yield { text: `${from} ${relationType.replaceAll("_", " ")} ${to}`, attributes: relation };
      return;
    }
    const { observations, ...attributes } = shaped(Entity, fields, "an entity of the MCP memory server");
    const subject = `${attributes.name} (${attributes.entityType})`;
    const notes = observations.filter((note) => note.trim() !== "");
    remarks.leaveOut("empty observations", observations.length - notes.length);
    if (notes.length === 0) yield { text: subject, attributes };
    for (const note of notes) yield { text: `${subject}: ${note}`, attributes };
  },
};
