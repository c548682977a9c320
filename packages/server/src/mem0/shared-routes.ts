import type { Context } from "hono";
import type { z } from "zod";
import type { Caller } from "../access/caller.js";
import { readBody } from "../http/body.js";
import { replyWith } from "../http/reply.js";
import type { KeyedRoute } from "../http/route.js";
import type { Permission } from "../keys/key.js";
import { deleteAll, deleteOne } from "./deleting.js";
import type { Dialect } from "./filters.js";
import { factRefOf } from "./ids.js";
import { currentVersion, historyOf, search } from "./reading.js";
import { toRecord } from "./record.js";
import { deleteQuery, noQuery, ownerQuery, readQuery, searchRequest, updateRequest } from "./requests.js";
import { prepareUpdate } from "./updating.js";

type Answer<Query> = (c: Context, caller: Caller, query: Query) => Promise<object> | object;

/** Every route checks its query string, and every success has a JSON body, without which Mem0's clients throw. */
export function route<Query>(
  address: `${KeyedRoute["method"]} /${string}`,
  needs: Permission | readonly Permission[],
  query: z.ZodType<Query>,
  answer: Answer<Query>,
): KeyedRoute {
  const [method, path] = address.split(" ") as [KeyedRoute["method"], string];
  return {
    method,
    path,
    needs: [needs].flat(),
    handle: async (c, caller) => replyWith(c, await answer(c, caller, readQuery(c, query)), caller.share),
  };
}

/** For a route that may read page after page. A key has only a few of those under way. */
export function job(route: KeyedRoute): KeyedRoute {
  async function handle(c: Context, caller: Caller): Promise<Response> {
    const end = await caller.share.beginJob(c.req.raw.signal);
    try {
      return await route.handle(c, caller);
    } finally {
      end();
    }
  }
  return { ...route, handle };
}

type Paths = Record<"all" | "one" | "history" | "search", `/${string}`>;

const idIn = (c: Context): string => c.req.param("id") ?? "";

/** The routes that differ between the dialects only in their paths. */
export function sharedRoutes(dialect: Dialect, paths: Paths): KeyedRoute[] {
  return [
    route(`POST ${paths.search}`, "read", noQuery, async (c, caller) => ({
      results: await search(caller, dialect, await readBody(c, searchRequest)),
    })),
    route(`GET ${paths.one}`, "read", noQuery, async (c, { key, store }) =>
      toRecord(await currentVersion(store, factRefOf(key, idIn(c)))),
    ),
    job(
      route(`GET ${paths.history}`, "read", noQuery, (c, caller) =>
        historyOf(caller, factRefOf(caller.key, idIn(c))),
      ),
    ),
    route(`PUT ${paths.one}`, "write", noQuery, async (c, caller) => {
      const update = await prepareUpdate(caller, idIn(c), await readBody(c, updateRequest));
      const record = toRecord(await update());
      return { ...record, text: record.memory, message: "Memory updated." };
    }),
    route(`DELETE ${paths.one}`, "forget", deleteQuery, (c, caller) => deleteOne(caller, idIn(c))),
    route(`DELETE ${paths.all}`, "forget", ownerQuery, async (c, caller, owner) => {
      // An id in the body would go unseen, and the delete would be wider than was meant.
      await readBody(c, noQuery);
      return deleteAll(caller, owner);
    }),
  ];
}
