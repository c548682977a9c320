import { z } from "zod";
import { readBody } from "../http/body.js";
import { replyWith } from "../http/reply.js";
import type { Protocol, Route } from "../http/route.js";
import { ERASURE_JOBS } from "./erasure-jobs.js";
import { INSPECTION } from "./inspection.js";
import { JOBS } from "./jobs.js";
import type { Download, Method } from "./method.js";
import { openApiDocument } from "./openapi.js";
import { STORE_ROUTES } from "./store-methods.js";
import { TURNS } from "./turns.js";

const PREFIX = "/casemem/v1/";
export const METHODS: Record<string, Method> = {
  ...STORE_ROUTES,
  ...JOBS,
  ...ERASURE_JOBS,
  ...INSPECTION,
  ...TURNS,
};

/** The others may read page after page, so a key has only a few of them under way. */
const QUICK = new Set([...Object.keys({ ...STORE_ROUTES, ...TURNS }), "describe", "eraseWithReceipt"]);

function routeOf(name: string, { needs, maxBodyBytes, request, result, run }: Method): Route {
  return {
    method: "POST",
    path: PREFIX + name,
    needs,
    maxBodyBytes,
    async handle(c, caller) {
      const given = await readBody(c, request);
      const endJob = QUICK.has(name) ? undefined : await caller.share.beginJob(c.req.raw.signal);
      let download: Download | undefined;
      try {
        const value = await run(given, caller, c.req.raw);
        if (result instanceof z.ZodType) return await replyWith(c, { result: value ?? null }, caller.share);
        download = value as Download;
        return c.body(download.body, 200, { "Content-Type": download.type });
      } finally {
        if (download) void download.ended.then(endJob);
        else endJob?.();
      }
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
