import { setTimeout as sleep } from "node:timers/promises";
import type { CaseMemoryStore, OpenOptions } from "@casemem/core";
import { startProxy } from "@casemem/test-support/proxy";
import {
  type LocalRedis,
  type LocalServer,
  startLocalPostgres,
  startLocalRedis,
  startLocalRedisCluster,
} from "@casemem/testkit/servers";
import pRetry from "p-retry";
import { ADMIN, DURABLE_REDIS, using, withStore } from "./backends.js";
import { Caller, newTally, type Tally } from "./caller.js";
import { seeded } from "./random.js";

export const TIMEOUT_MS = 1000;
const CALLERS = 16;

export interface OutageReport extends Tally {
  faults: number;
}

export interface Plan {
  faults: number;
  seed: number;
}

export async function until(what: string, check: () => boolean | Promise<boolean>): Promise<void> {
  const late = new Error(`Gave up waiting for ${what}.`);
  await pRetry(async () => (await check()) || Promise.reject(late), {
    retries: Number.POSITIVE_INFINITY,
    minTimeout: 10,
    factor: 1,
    maxRetryTime: 50_000,
    shouldRetry: ({ error }) => error === late,
  });
}

/** Keeps callers busy on one store through each fault, and waits until every one of them works again. */
export async function keepBusy(
  store: CaseMemoryStore,
  plan: Plan,
  fault: () => Promise<void>,
): Promise<OutageReport> {
  const tally = newTally();
  const callers = Array.from(
    { length: CALLERS },
    (_, i) => new Caller(store, { tenantId: `t${i % 4}`, entityId: `e${i}` }, seeded(plan.seed, i), tally),
  );
  const successes = new Map<Caller, number>();
  let running = true;
  const loops = callers.map(async (caller) => {
    while (running) successes.set(caller, (await caller.step()) ? (successes.get(caller) ?? 0) + 1 : 0);
    await until("a last read", () => caller.verify(true));
  });
  const recovery = () => {
    successes.clear();
    return until(
      "the callers to recover",
      () => !running || callers.every((caller) => (successes.get(caller) ?? 0) >= 10),
    );
  };
  const faults = async () => {
    const random = seeded(plan.seed);
    await recovery();
    for (let i = 0; i < plan.faults && running; i++) {
      await sleep(random(100));
      await fault();
      await recovery();
    }
  };
  const tasks = [faults(), ...loops].map((task) =>
    task.finally(() => {
      running = false;
    }),
  );
  await Promise.allSettled(tasks);
  await Promise.all(tasks);
  return { faults: plan.faults, ...tally };
}

function underLoad(
  url: string,
  options: OpenOptions,
  plan: Plan,
  fault: () => Promise<void>,
): Promise<OutageReport> {
  return withStore(url, { principal: ADMIN, timeoutMs: TIMEOUT_MS, ...options }, (store) =>
    keepBusy(store, plan, fault),
  );
}

export function startDurable(engine: "postgres" | "redis"): Promise<LocalServer> {
  return engine === "postgres" ? startLocalPostgres() : startLocalRedis({ settings: DURABLE_REDIS });
}

export function restarts(engine: "postgres" | "redis", plan: Plan): Promise<OutageReport> {
  return using(startDurable(engine), (server) =>
    underLoad(server.url, {}, plan, async () => {
      await server.crash();
      await server.start();
    }),
  );
}

export function brokenConnections(
  engine: "postgres" | "redis",
  how: "cut" | "stall",
  plan: Plan,
): Promise<OutageReport> {
  return using(startDurable(engine), (server) =>
    using(startProxy(server.url), (proxy) =>
      underLoad(proxy.url, {}, plan, async () => {
        if (how === "cut") return proxy.cut();
        proxy.stall();
        await sleep(1.5 * TIMEOUT_MS);
        await proxy.resume();
      }),
    ),
  );
}

/** Kills a primary, waits for its replica to take over, and brings it back as the new replica. */
export function failovers(plan: Plan): Promise<OutageReport> {
  const settings = { ...DURABLE_REDIS, "cluster-node-timeout": "1500", "repl-ping-replica-period": "1" };
  return using(startLocalRedisCluster({ replicas: true, settings }), ({ url, nodes }) => {
    const random = seeded(plan.seed, "shard");
    const state = (node: LocalRedis) => node.command("INFO", "replication");
    return underLoad(url, { minReplicas: 1 }, plan, async () => {
      const shard = random(3);
      const pair = [nodes[shard], nodes[shard + 3]] as [LocalRedis, LocalRedis];
      if ((await state(pair[1])).includes("role:master")) pair.reverse();
      const [primary, replica] = pair;
      await primary.crash();
      await until("the replica to take over", async () => (await state(replica)).includes("role:master"));
      await primary.start();
      await until("the old primary to follow", async () =>
        (await state(primary)).includes("master_link_status:up"),
      );
    });
  });
}
