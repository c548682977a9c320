import { setTimeout as sleep } from "node:timers/promises";
import { type EntityKey, withTimeout } from "@casemem/core";
import type { Connection, Endpoint, Send, Session } from "./connection.js";
import { damagedEntity, isLost, NOT_NOW, replyCode, stillRefused } from "./errors.js";
import { Keys } from "./keys.js";
import { Replicas } from "./replicas.js";
import type { Script } from "./scripts/common.js";
import type { Settings } from "./settings.js";
import { Topology } from "./topology.js";

interface Attempt {
  session: Session;
  send(command: string[]): Promise<unknown>;
  /** When the caller stops waiting, by `performance.now()`. */
  deadline: number;
}

const RETRY_MS = 20;
const CLOCK_TRUSTED_MS = 60_000;

/** A server or a cluster: routes commands, bounds them in time, and repeats only what was refused. */
export class Server {
  readonly keys: Keys;
  readonly cluster: boolean;
  readonly settings: Settings;
  readonly #topology: Topology;
  readonly #unanswered = new Set<{ key: string; script: Script; deadline: number }>();
  readonly #clocks = new WeakMap<Session, { offset: number; readAt: number }>();
  readonly #replicas = new WeakMap<Session, Replicas>();

  constructor(endpoint: Endpoint, settings: Settings) {
    this.keys = new Keys(endpoint.keyPrefix + settings.keyPrefix, endpoint.cluster);
    this.cluster = endpoint.cluster;
    this.settings = settings;
    this.#topology = new Topology(endpoint, settings.timeoutMs);
  }

  /** A plain command that changes nothing. */
  command<Reply>(name: string, key: string, ...args: string[]): Promise<Reply> {
    return reconnecting(() => this.#route(key, ({ send }) => send([name, key, ...args]))) as Promise<Reply>;
  }

  read<Reply>(script: Script, keys: string[], args: string[]): Promise<Reply> {
    const key = keys[0] as string;
    return reconnecting(() =>
      this.#route(key, (attempt) => evaluate(attempt, script, keys, args)),
    ) as Promise<Reply>;
  }

  /**
   * Runs a script whose first argument is the time, on the server's clock, at which this call gives up.
   * Past it the script refuses, so a write held up in the network cannot land after a later erasure.
   * With `replicated`, it resolves only once `minReplicas` replicas have the change.
   */
  async mutate<Reply>(
    script: Script,
    keys: string[],
    args: string[],
    { replicated = false }: { replicated?: boolean } = {},
  ): Promise<Reply> {
    const key = keys[0] as string;
    await this.settled(key, script);
    const { session, reply } = await this.#route(key, async (attempt) => {
      const deadline = Math.floor(attempt.deadline + (await this.#clockOffset(attempt.session)));
      try {
        return {
          session: attempt.session,
          reply: await evaluate(attempt, script, keys, [`${deadline}`, ...args]),
        };
      } catch (error) {
        if (replyCode(error) === undefined) this.#unanswered.add({ key, script, deadline: attempt.deadline });
        throw error;
      }
    });
    if (replicated && this.settings.minReplicas > 0) await this.#replicasBehind(session).haveOwnChanges();
    return reply as Reply;
  }

  /**
   * A script whose socket was lost may still run until its deadline. This waits that out, for one key or
   * all, so that a write and an erasure never change order. Repeating the same script need not wait.
   */
  async settled(key?: string, next?: Script): Promise<void> {
    let waitMs = 0;
    for (const lost of this.#unanswered) {
      const left = lost.deadline - performance.now();
      if (left < 0) this.#unanswered.delete(lost);
      else if ((key ?? lost.key) === lost.key && lost.script !== next) waitMs = Math.max(waitMs, left + 1);
    }
    if (waitMs > 0) await sleep(waitMs);
  }

  /** Waits until `minReplicas` replicas of every primary have all that it has done so far. */
  async confirmReplicas(): Promise<void> {
    if (this.settings.minReplicas === 0) return;
    for (const send of await this.primaries()) await new Replicas(send, this.settings).haveAllChanges();
  }

  /** Groups the items, in their order, by the primary that is believed to own each one's key. */
  byNode<T extends { key: string }>(items: T[]): Promise<[T, ...T[]][]> {
    return withTimeout("Redis", this.settings.timeoutMs, async () => {
      const groups = new Map<Connection, [T, ...T[]]>();
      for (const item of items) {
        const owner = await this.#topology.owner(item.key);
        if (!groups.get(owner)?.push(item)) groups.set(owner, [item]);
      }
      return [...groups.values()];
    });
  }

  /** A way to send to each primary. Each stays on one socket, since a SCAN cursor means nothing elsewhere. */
  primaries(): Promise<Send[]> {
    return reconnecting(async () => {
      const sessions = await withTimeout("Redis", this.settings.timeoutMs, async () =>
        Promise.all((await this.#topology.primaries()).map((connection) => connection.session())),
      );
      const senders = sessions.map((session) => this.#sender(session));
      // A cluster has just answered with its slots. Any reply, even a refusal, shows that the socket is open.
      if (!this.cluster) await senders[0]?.("PING").catch((error) => isLost(error) && Promise.reject(error));
      return senders;
    });
  }

  /** The keys that match, a batch at a time, from every primary. A key may come more than once. */
  async *scan(pattern: string): AsyncGenerator<string[]> {
    for (const send of await this.primaries()) {
      let cursor = "0";
      do {
        const [next, keys] = await send<[string, string[]]>(
          "SCAN",
          cursor,
          "MATCH",
          pattern,
          "COUNT",
          "1000",
        );
        cursor = next;
        if (keys.length > 0) yield keys;
      } while (cursor !== "0");
    }
  }

  close(): void {
    this.#topology.close();
  }

  #sender(session: Session): Send {
    return <Reply>(...command: string[]) =>
      withTimeout("Redis", this.settings.timeoutMs, (signal) => {
        signal.addEventListener("abort", session.drop);
        return session.send(command) as Promise<Reply>;
      });
  }

  #route<T>(key: string, work: (attempt: Attempt) => Promise<T>): Promise<T> {
    const deadline = performance.now() + this.settings.timeoutMs;
    let waitingOn: Session | undefined;
    let refusal: string | undefined;
    let timeUp: AbortSignal | undefined;
    return withTimeout("Redis", this.settings.timeoutMs, async (signal) => {
      timeUp = signal;
      let redirect: { to: Connection; asking: boolean } | undefined;
      for (let tries = 0; ; tries++) {
        const connection = redirect?.to ?? (await this.#topology.owner(key));
        const asking = redirect?.asking;
        redirect = undefined;
        let session: Session | undefined;
        try {
          session = await connection.session();
          signal.throwIfAborted();
          waitingOn = session;
          return await work({ session, deadline, send: asking ? askingSender(session) : session.send });
        } catch (error) {
          waitingOn = undefined;
          const code = replyCode(error) ?? "";
          // A last try that came too late says nothing about why the earlier ones failed.
          if (code !== "LATE") refusal = NOT_NOW.has(code) ? code : undefined;
          if (code === "DAMAGED") throw damagedEntity(this.keys.parse(key) as EntityKey);
          if (code === "" || code === "MOVED" || code === "CLUSTERDOWN") this.#topology.forget();
          if (code === "READONLY") session?.drop();
          if (this.cluster && (code === "MOVED" || code === "ASK")) {
            const to = this.#topology.redirected(
              connection,
              (error as Error).message.split(" ")[2] as string,
            );
            redirect = { to, asking: code === "ASK" };
          } else if (code === "LATE" && session) this.#clocks.delete(session);
          else if (!refusal) throw error;
          if (tries > 0 || !redirect) await sleep(RETRY_MS, undefined, { signal });
        }
      }
    }).catch((error) => {
      // Still set only when time ran out with no reply.
      waitingOn?.drop();
      throw refusal && timeUp?.aborted ? stillRefused(refusal, this.settings.timeoutMs) : error;
    });
  }

  /** Errs low, since the reply left the server before it is read here. */
  async #clockOffset(session: Session): Promise<number> {
    const known = this.#clocks.get(session);
    if (known && performance.now() - known.readAt < CLOCK_TRUSTED_MS) return known.offset;
    const [seconds, microseconds] = (await session.send(["TIME"])) as [string, string];
    const readAt = performance.now();
    const offset = Number(seconds) * 1000 + Number(microseconds) / 1000 - readAt;
    this.#clocks.set(session, { offset, readAt });
    return offset;
  }

  #replicasBehind(session: Session): Replicas {
    const replicas = this.#replicas.get(session) ?? new Replicas(this.#sender(session), this.settings);
    this.#replicas.set(session, replicas);
    return replicas;
  }
}

/** A process that was frozen learns only by using a socket that Redis has closed it. A read is safe to repeat. */
function reconnecting<T>(read: () => Promise<T>): Promise<T> {
  return read().catch((error) => (isLost(error) ? sleep(RETRY_MS).then(read) : Promise.reject(error)));
}

function askingSender(session: Session): Attempt["send"] {
  return async (command) => (await Promise.all([session.send(["ASKING"]), session.send(command)]))[1];
}

async function evaluate({ send }: Attempt, script: Script, keys: string[], args: string[]): Promise<unknown> {
  const rest = [`${keys.length}`].concat(keys, args);
  // The plain forms need the right to write to the keys, whatever the script does.
  const form = script.readOnly ? "_RO" : "";
  try {
    return await send([`EVALSHA${form}`, script.sha].concat(rest));
  } catch (error) {
    if (replyCode(error) !== "NOSCRIPT") throw error;
    return send([`EVAL${form}`, script.lua].concat(rest));
  }
}

/** The fields of an INFO reply. */
export async function info(send: Send, ...sections: string[]): Promise<Record<string, string | undefined>> {
  const text = await send<string>("INFO", ...sections);
  return Object.fromEntries(
    [...`${text}`.matchAll(/^(\w+):(.*?)\r?$/gm)].map(([, name, value]) => [name, value]),
  );
}

/** As `info`, or `undefined` for a user who may not run it. */
export function infoIfAllowed(
  send: Send,
  ...sections: string[]
): Promise<Record<string, string | undefined> | undefined> {
  return info(send, ...sections).catch((error) => (isForbidden(error) ? undefined : Promise.reject(error)));
}

/** A setting's value, or `undefined` where CONFIG is forbidden, as on most managed services. */
export async function setting(send: Send, name: string): Promise<string | undefined> {
  try {
    const reply = await send<string[] | Record<string, string>>("CONFIG", "GET", name);
    return Array.isArray(reply) ? reply[1] : reply[name];
  } catch (error) {
    if (isForbidden(error)) return undefined;
    throw error;
  }
}

export function isForbidden(error: unknown): boolean {
  return /^(NOPERM|ERR unknown (sub)?command)/i.test((error as Error).message);
}
