import { VERSION } from "@casemem/core/internal";
import { z } from "zod";
import type { Method } from "./method.js";
import { failure } from "./results.js";

const FAILURES = {
  400: "The request is not valid, or the backend does not offer the call",
  401: "The key is missing, not valid, expired or revoked",
  403: "The key does not allow the call, or the store is read-only",
  409: "The call conflicts with what is stored, such as a hold",
  413: "The body is too large",
  429: "The key is over its rate. Nothing was done",
  500: "The server is at fault",
  503: "The store is out of reach. A change may or may not have been made",
};

function json(schema: z.ZodType): object {
  const { $schema: _dialect, ...jsonSchema } = z.toJSONSchema(schema, { io: "input" });
  return { "application/json": { schema: jsonSchema } };
}

function operation(name: string, { summary, needs, request, result }: Method): object {
  const content =
    result instanceof z.ZodType
      ? json(z.object({ result }))
      : Object.fromEntries(result.map((type) => [type, { schema: { type: "string" } }]));
  const failures = Object.keys(FAILURES).map((status) => [
    status,
    { $ref: `#/components/responses/${status}` },
  ]);
  return {
    operationId: name,
    summary,
    description: `The key needs at least one of: ${needs.join(", ")}.`,
    requestBody: { content: json(request) },
    responses: { 200: { description: "Done", content }, ...Object.fromEntries(failures) },
  };
}

export function openApiDocument(methods: Record<string, Method>, prefix: string): object {
  const paths = Object.entries(methods).map(([name, method]) => [
    prefix + name,
    { post: operation(name, method) },
  ]);
  const responses = Object.entries(FAILURES).map(([status, description]) => [
    status,
    { description, content: json(failure) },
  ]);
  return {
    openapi: "3.1.0",
    info: { title: "casemem", version: VERSION },
    security: [{ bearer: [] }, { apiKey: [] }],
    paths: Object.fromEntries(paths),
    components: {
      responses: Object.fromEntries(responses),
      securitySchemes: {
        bearer: { type: "http", scheme: "bearer" },
        apiKey: { type: "apiKey", in: "header", name: "X-API-Key" },
      },
    },
  };
}
