import { z } from "zod";
import { type Protocol, type Route, readBody } from "../http/route.js";
import { ERASURE_JOBS } from "./erasure-jobs.js";
import { INSPECTION } from "./inspection.js";
import { JOBS } from "./jobs.js";
import type { Download, Method } from "./method.js";
import { openApiDocument } from "./openapi.js";
import { STORE_ROUTES } from "./store-methods.js";

const PREFIX = "/casemem/v1/";
export const METHODS: Record<string, Method> = { ...STORE_ROUTES, ...JOBS, ...ERASURE_JOBS, ...INSPECTION };

function routeOf(name: string, { needs, maxBodyBytes, request, result, run }: Method): Route {
  return {
    method: "POST",
    path: PREFIX + name,
    needs,
    maxBodyBytes,
    async handle(c, caller) {
      const value = await run(await readBody(c, request), caller, c.req.raw);
      if (result instanceof z.ZodType) return c.json({ result: value ?? null });
      const { body, type } = value as Download;
      return c.body(body, 200, { "Content-Type": type });
    },
  };
}

export function nativeApi(): Protocol {
  let document: object | undefined;
  return {
    routes: [
      {
        method: "GET",
        path: `${PREFIX}openapi.json`,
        needs: "nothing",
        handle(c) {
          document ??= openApiDocument(METHODS, PREFIX);
          return c.json(document);
        },
      },
      ...Object.entries(METHODS).map(([name, method]) => routeOf(name, method)),
    ],
  };
}
