import { randomUUID } from "node:crypto";
import { MemoryError } from "@casemem/core";
import type { Context } from "hono";
import type { Caller } from "../access/caller.js";
import { readBody } from "../http/body.js";
import type { KeyedRoute, Protocol } from "../http/route.js";
import { add } from "./adding.js";
import { deleteBatch, deleteEntity } from "./deleting.js";
import { type Wanted, wantedBy } from "./filters.js";
import { invalid } from "./ids.js";
import { entitiesOf, list, search } from "./reading.js";
import {
  addRequest,
  batchDeleteRequest,
  batchUpdateRequest,
  type Format,
  type ListRequest,
  listQuery,
  listRequest,
  noQuery,
  olderListQuery,
  pageQuery,
  searchRequest,
} from "./requests.js";
import { job, route, sharedRoutes } from "./shared-routes.js";
import { prepareUpdate } from "./updating.js";

const ANY_USE = ["read", "write", "forget", "erase", "list"] as const;
/** Python's client needs both ids. Clients report these to Mem0's telemetry, so they say nothing of the key. */
const PONG = { status: "ok", org_id: "casemem", project_id: "casemem", user_email: "casemem" };

function pageLinks(c: Context, page: number, hasMore: boolean): Record<"next" | "previous", string | null> {
  function linkTo(number: number): string {
    const url = new URL(c.req.url);
    url.searchParams.set("page", String(number));
    return url.href;
  }
  return { next: hasMore ? linkTo(page + 1) : null, previous: page > 1 ? linkTo(page - 1) : null };
}

async function listPage(c: Context, caller: Caller, wanted: Wanted, page = 1, take = 100): Promise<object> {
  const { count, results } = await list(caller, wanted, { skip: (page - 1) * take, take });
  return { count, ...pageLinks(c, page, page * take < count), results };
}

/** The routes of the clients before version 3. They expect a bare list, unless they ask for a page or a format. */
function older(): KeyedRoute[] {
  const shaped = ({ output_format }: Format, results: object[]): object =>
    output_format === "v1.1" ? { results } : results;
  async function listing(
    c: Context,
    caller: Caller,
    request: ListRequest,
    page?: number,
    size?: number,
  ): Promise<object> {
    const wanted = wantedBy(request, "hosted");
    if (page ?? size) return listPage(c, caller, wanted, page, size);
    return shaped(request, (await list(caller, wanted, { skip: 0, take: Infinity })).results);
  }
  return [
    route("POST /v1/memories/", "write", noQuery, async (c, caller) => {
      const request = await readBody(c, addRequest);
      return shaped(request, await add(caller, request));
    }),
    ...["v1", "v2"].map((version) =>
      route(`POST /${version}/memories/search/`, "read", noQuery, async (c, caller) => {
        const request = await readBody(c, searchRequest);
        return shaped(request, await search(caller, "hosted", request));
      }),
    ),
    job(
      route("GET /v1/memories/", "read", olderListQuery, (c, caller, query) =>
        listing(c, caller, query, query.page, query.page_size),
      ),
    ),
    job(
      route("POST /v2/memories/", "read", pageQuery, async (c, caller, { page, page_size }) =>
        listing(c, caller, await readBody(c, listRequest), page, page_size),
      ),
    ),
  ];
}

/** Mem0's clients take a 404 for a missing memory. */
function refuseRoute(): never {
  throw new MemoryError(
    "UNSUPPORTED",
    "casemem does not support this route of Mem0's. It serves the memories, entities and batches of Mem0's clients, at paths that end in a slash.",
  );
}

function hosted(): KeyedRoute[] {
  const paths = {
    all: "/v1/memories/",
    one: "/v1/memories/:id/",
    history: "/v1/memories/:id/history/",
    search: "/v3/memories/search/",
  } as const;
  return [
    ...sharedRoutes("hosted", paths),
    route("GET /v1/ping/", ANY_USE, noQuery, () => PONG),
    route("POST /v3/memories/add/", "write", noQuery, async (c, caller) => {
      const results = await add(caller, await readBody(c, addRequest));
      return { status: "SUCCEEDED", event_id: randomUUID(), message: "Stored.", results };
    }),
    job(
      route("POST /v3/memories/", "read", pageQuery, async (c, caller, { page, page_size }) =>
        listPage(c, caller, wantedBy(await readBody(c, listRequest), "hosted"), page, page_size),
      ),
    ),
    job(
      route("PUT /v1/batch/", "write", noQuery, async (c, caller) => {
        const { memories } = await readBody(c, batchUpdateRequest);
        if (new Set(memories.map(({ memory_id }) => memory_id)).size < memories.length)
          throw invalid("The batch names a memory twice. Give each one once.");
        // All are checked first, and then read again, since together they may not fit in memory.
        for (const each of memories) await prepareUpdate(caller, each.memory_id, each);
        for (const each of memories) await (await prepareUpdate(caller, each.memory_id, each))();
        return { message: `Memories updated: ${memories.length}.` };
      }),
    ),
    route("DELETE /v1/batch/", "forget", noQuery, async (c, caller) => {
      const { memories } = await readBody(c, batchDeleteRequest);
      return deleteBatch(
        caller,
        memories.map(({ memory_id }) => memory_id),
      );
    }),
    job(
      route("GET /v1/entities/", "list", pageQuery, async (c, caller, { page = 1, page_size }) => {
        const all = await entitiesOf(caller);
        // The clients' "delete all users" reads one page, and reports that all have gone.
        const size = page_size ?? all.length;
        const results = all.slice((page - 1) * size, page * size);
        return { count: all.length, ...pageLinks(c, page, page * size < all.length), results };
      }),
    ),
    ...["v1", "v2"].map((version) =>
      route(`DELETE /${version}/entities/:type/:name/`, "erase", noQuery, (c, caller) =>
        deleteEntity(caller, c.req.param("type"), c.req.param("name")),
      ),
    ),
    ...older(),
    ...["/v1/*", "/v2/*", "/v3/*", "/api/v1/*"].map(
      (path): KeyedRoute => ({ method: "ALL", path, needs: ANY_USE, handle: refuseRoute }),
    ),
  ];
}

function selfHosted(): KeyedRoute[] {
  const paths = {
    all: "/memories",
    one: "/memories/:id",
    history: "/memories/:id/history",
    search: "/search",
  } as const;
  return [
    ...sharedRoutes("self-hosted", paths),
    route("POST /memories", "write", noQuery, async (c, caller) => ({
      results: await add(caller, await readBody(c, addRequest)),
    })),
    job(
      route("GET /memories", "read", listQuery, async (_c, caller, { top_k: take = 20, ...owner }) => {
        const { results } = await list(caller, wantedBy(owner, "self-hosted"), { skip: 0, take });
        return { results };
      }),
    ),
  ];
}

/** Both of Mem0's dialects: that of its hosted service, which its SDKs speak, and that of its own server. */
export function mem0(): Protocol {
  return { routes: [...hosted(), ...selfHosted()], errorBody: ({ message }) => ({ detail: message }) };
}
