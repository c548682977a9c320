import { MemoryError } from "@casemem/core";
import pRetry from "p-retry";
import type { Send } from "./connection.js";

/** WAIT holds up every other call on its socket, so it is short, and a longer wait polls. */
const WAIT_MS = 25;
const MAX_POLL_MS = 200;
/** More replicas than any primary has. Waiting for them makes each one report its offset at once. */
const EVERY_REPLICA = "100000";

interface Wait {
  /** How many replicas have this socket's changes. */
  reached: number;
  /** How far the primary had got when the wait began. */
  offset: number;
}

/** Waits for `minReplicas` replicas of the primary at the other end of one socket. */
export class Replicas {
  readonly #send: Send;
  readonly #needed: number;
  readonly #timeoutMs: number;
  #lastWait: Promise<unknown> = Promise.resolve();
  #unsentWait: Promise<Wait> | undefined;

  constructor(send: Send, settings: { minReplicas: number; timeoutMs: number }) {
    this.#send = send;
    this.#needed = settings.minReplicas;
    this.#timeoutMs = settings.timeoutMs;
  }

  /** Resolves once they have the changes made on this socket. Callers share the next WAIT to be sent. */
  async haveOwnChanges(): Promise<void> {
    const deadline = performance.now() + this.#timeoutMs;
    this.#unsentWait ??= this.#lastWait.then(() => {
      this.#unsentWait = undefined;
      const wait = this.#wait(`${this.#needed}`);
      this.#lastWait = Promise.allSettled([wait]);
      return wait;
    });
    const { reached, offset } = await this.#unsentWait;
    if (reached < this.#needed) await this.#poll(offset, deadline);
  }

  /** Resolves once they have all that the primary has done so far, for any client. */
  async haveAllChanges(): Promise<void> {
    const deadline = performance.now() + this.#timeoutMs;
    await this.#poll((await this.#wait(EVERY_REPLICA)).offset, deadline);
  }

  async #wait(replicas: string): Promise<Wait> {
    const [state, reached] = await Promise.all([
      this.#send<string>("INFO", "replication"),
      this.#send<number>("WAIT", replicas, `${WAIT_MS}`),
    ]);
    return { reached, offset: Number(/^master_repl_offset:(\d+)/m.exec(state)?.[1]) };
  }

  #poll(target: number, deadline: number): Promise<void> {
    let behind: MemoryError | undefined;
    const check = async (): Promise<void> => {
      const online = (await this.#send<string>("INFO", "replication")).matchAll(/state=online,offset=(\d+)/g);
      const reached = [...online].filter(([, offset]) => Number(offset) >= target).length;
      if (reached >= this.#needed) return;
      behind = new MemoryError(
        "UNAVAILABLE",
        `The change reached ${reached} of the ${this.#needed} Redis replicas that minReplicas asks for, so a failover could undo it. Repeat the call when they are back.`,
      );
      throw behind;
    };
    return pRetry(check, {
      retries: Infinity,
      minTimeout: WAIT_MS,
      maxTimeout: MAX_POLL_MS,
      maxRetryTime: Math.max(0, deadline - performance.now()),
      shouldRetry: ({ error }) => error === behind,
    });
  }
}
