import type { ScrubReport } from "@casemem/core";
import pRetry from "p-retry";
import type { Send } from "./connection.js";
import { info, isForbidden, type Server, setting } from "./server.js";

const ABOUT = {
  locks: "None. Each primary forks to rewrite its files, which can take as much memory again as its data.",
  beyondReach: [
    "replicas' files",
    "backups",
    "freed memory and swap",
    "blocks that the file system has freed",
  ],
};
const FORBIDDEN =
  "The Redis user may not run BGREWRITEAOF, BGSAVE, SLOWLOG or COMMANDLOG. Scrub as a user who may, or use the provider's tools.";

/** Rewrites each primary's append-only file and snapshot: neither command cleans the other's file. */
export async function scrub(server: Server): Promise<ScrubReport> {
  const reasons = new Set<string>();
  for (const send of await server.primaries()) {
    const reason = await scrubNode(server, send).catch((error) =>
      isForbidden(error) ? FORBIDDEN : Promise.reject(error),
    );
    if (reason) reasons.add(reason);
  }
  return reasons.size > 0
    ? { status: "blocked", reason: [...reasons].join(" "), ...ABOUT }
    : { status: "done", ...ABOUT };
}

async function scrubNode(server: Server, send: Send): Promise<string | undefined> {
  const state = await idle(send);
  const appendOnly = state.aof_enabled === "1";
  if (appendOnly && (await rewrite(send, "BGREWRITEAOF")).aof_last_bgrewrite_status !== "ok") {
    return "Redis could not rewrite its append-only file. See its log, and check its disk space.";
  }
  // A snapshot on a server that keeps none would put memories on disk, and bring them back at a restart.
  const mayHaveSnapshot =
    appendOnly ||
    state.rdb_saves !== "0" ||
    state.rdb_last_load_keys_loaded !== "0" ||
    Boolean(await setting(send, "save"));
  if (mayHaveSnapshot && (await rewrite(send, "BGSAVE")).rdb_last_bgsave_status !== "ok") {
    return "Redis could not write a snapshot. See its log, and check its disk space.";
  }
  await clearLog(server, send, "SLOWLOG");
  // Valkey also logs large requests and replies, such as a batch or a page of long memories.
  if ((await send<unknown[]>("COMMAND", "INFO", "COMMANDLOG"))[0]) {
    for (const kind of ["large-request", "large-reply"]) await clearLog(server, send, "COMMANDLOG", kind);
  }
  return undefined;
}

/** A log of commands keeps the start of each argument, and can only be emptied as a whole. */
async function clearLog(server: Server, send: Send, log: string, ...kind: string[]): Promise<void> {
  const entries = await send<[id: number, time: number, cost: number, command: string[]][]>(
    log,
    "GET",
    "-1",
    ...kind,
  );
  if (entries.some(([, , , command]) => command.some((part) => server.keys.mentionedIn(part))))
    await send(log, "RESET", ...kind);
}

/** Runs `attempt` again for as long as it finds the server busy with its files. */
function onceFree<T>(attempt: () => Promise<T>): Promise<T> {
  return pRetry(attempt, {
    retries: Infinity,
    minTimeout: 50,
    factor: 1,
    shouldRetry: ({ error }) => /in progress|child process is active/i.test(error.message),
  });
}

/** A rewrite that was already running holds the erased data, so each one starts from an idle server. */
function rewrite(send: Send, command: string): ReturnType<typeof info> {
  return onceFree(async () => {
    await idle(send);
    await send(command);
    return idle(send);
  });
}

function idle(send: Send): ReturnType<typeof info> {
  return onceFree(async () => {
    const state = await info(send, "persistence");
    const jobs = [state.rdb_bgsave_in_progress, state.aof_rewrite_in_progress, state.aof_rewrite_scheduled];
    if (jobs.includes("1")) throw new Error("A rewrite is in progress.");
    return state;
  });
}
