import { containersAreForced, startContainer } from "./container.js";
import { findProgram, freePort, launch, makeFolder, run, waitUntil } from "./process.js";
import {
  type LocalServer,
  type LocalServerOptions,
  MissingServerError,
  serverFromEnvironment,
  type TestServer,
} from "./server.js";

const INSTALL = "Install Redis 7 or Valkey (apt-get install redis-server)";
const SLOTS = 16_384;

export interface LocalRedis extends LocalServer {
  /** Runs one command through `redis-cli`, and resolves to what it prints. */
  command(...args: string[]): Promise<string>;
}

export interface LocalRedisCluster extends TestServer {
  /** The three first primaries, then their replicas in the same order. */
  nodes: LocalRedis[];
}

function findRedis(): { server: string; cli: string } | undefined {
  for (const name of ["redis", "valkey"]) {
    const [server, cli] = [findProgram(`${name}-server`), findProgram(`${name}-cli`)];
    if (server && cli) return { server, cli };
  }
  return undefined;
}

/** The server at `CASEMEM_TEST_REDIS_URL`, else a local one, else one in a container. */
export async function startRedis(): Promise<TestServer> {
  const named = serverFromEnvironment("CASEMEM_TEST_REDIS_URL");
  if (named) return named;
  if (!containersAreForced() && findRedis()) return startLocalRedis();
  return startContainer({
    image: "redis:7",
    port: 6379,
    readyLog: { line: "Ready to accept connections", times: 1 },
    url: (address) => `redis://${address}`,
    advice: `${INSTALL}, set CASEMEM_TEST_REDIS_URL`,
  });
}

/** A new server that keeps nothing on disk unless `settings` say so. */
export async function startLocalRedis(options: LocalServerOptions = {}): Promise<LocalRedis> {
  const programs = findRedis();
  if (!programs) throw new MissingServerError(`${INSTALL}.`);
  const folder = makeFolder("redis", {}, options.parentDir);
  const port = `${await freePort()}`;
  const settings = {
    bind: "127.0.0.1",
    port,
    save: "",
    "repl-diskless-sync-delay": "0",
    ...options.settings,
  };
  const command = async (...args: string[]) =>
    (
      await run(programs.cli, ["-e", "-h", "127.0.0.1", "-p", port, ...args], { maxBuffer: 2 ** 28 })
    ).stdout.trim();
  const server = await launch({
    program: programs.server,
    args: Object.entries(settings).flatMap(([name, value]) => [`--${name}`, value]),
    url: `redis://127.0.0.1:${port}`,
    folder,
    dataDir: folder,
    crashSignal: "SIGKILL",
    isReady: async () => (await command("PING")) === "PONG",
  });
  return { ...server, command };
}

/** The cluster at `CASEMEM_TEST_REDIS_CLUSTER_URL`, else a local one of three primaries. */
export async function startRedisCluster(): Promise<TestServer> {
  return serverFromEnvironment("CASEMEM_TEST_REDIS_CLUSTER_URL") ?? startLocalRedisCluster();
}

/** Three new primaries, each with one replica if `replicas` is set. */
export async function startLocalRedisCluster(
  options: LocalServerOptions & { replicas?: boolean } = {},
): Promise<LocalRedisCluster> {
  const nodes: LocalRedis[] = [];
  const stop = async () => void (await Promise.all(nodes.map((node) => node.stop())));
  try {
    for (let i = 0; i < (options.replicas ? 6 : 3); i++) {
      const busPort = `${await freePort()}`;
      const settings = { "cluster-enabled": "yes", "cluster-port": busPort, ...options.settings };
      const node = await startLocalRedis({ ...options, settings });
      nodes.push(node);
      await node.command("CLUSTER", "SET-CONFIG-EPOCH", `${i + 1}`);
      if (i < 3) {
        const bound = (part: number) => Math.floor((SLOTS * part) / 3);
        await node.command("CLUSTER", "ADDSLOTSRANGE", `${bound(i)}`, `${bound(i + 1) - 1}`);
      }
      for (const other of nodes.slice(0, i)) {
        await other.command("CLUSTER", "MEET", "127.0.0.1", new URL(node.url).port, busPort);
      }
    }
    for (const [i, replica] of nodes.slice(3).entries()) await replicate(replica, nodes[i] as LocalRedis);
    for (const node of nodes) {
      await waitUntil("the cluster to form", async () => {
        const replicas = (await node.command("CLUSTER", "NODES")).match(/slave/g) ?? [];
        const info = await node.command("CLUSTER", "INFO");
        return replicas.length === nodes.length - 3 && info.includes("cluster_state:ok");
      });
    }
  } catch (error) {
    await stop();
    throw error;
  }
  const [first, ...others] = nodes.map((node) => new URL(node.url).host);
  return { url: `redis+cluster://${first}?${others.map((host) => `node=${host}`).join("&")}`, nodes, stop };
}

async function replicate(replica: LocalRedis, primary: LocalRedis): Promise<void> {
  const id = await primary.command("CLUSTER", "MYID");
  await waitUntil(
    "the nodes to meet",
    async () => (await replica.command("CLUSTER", "REPLICATE", id)) === "OK",
  );
  await waitUntil("a replica to catch up", async () =>
    (await replica.command("INFO", "replication")).includes("master_link_status:up"),
  );
}
