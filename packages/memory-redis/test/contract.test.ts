import { runCaseMemoryStoreContract } from "@casemem/testkit";
import { optionalServer, startRedis, startRedisCluster } from "@casemem/testkit/servers";
import { createClient } from "redis";
import { afterAll, describe } from "vitest";
import { fromNodeRedis } from "../src/index.js";
import { connect, contractFactory } from "./support.js";

const [single, cluster] = await Promise.all([optionalServer(startRedis), optionalServer(startRedisCluster)]);
const singleClient = single && (await connect(single.url));
const clusterClient = cluster && (await connect(cluster.url));
const nodeRedis = single && (await createClient({ url: single.url }).connect());
afterAll(async () => {
  singleClient?.disconnect();
  clusterClient?.disconnect();
  nodeRedis?.destroy();
  await Promise.all([single?.stop(), cluster?.stop()]);
});

describe.skipIf(!single)("one server", () => {
  runCaseMemoryStoreContract("redis", contractFactory(singleClient, { url: single?.url }), { lacks: [] });
  runCaseMemoryStoreContract(
    "node-redis",
    contractFactory(singleClient, { client: fromNodeRedis(nodeRedis) }),
    { lacks: [] },
  );
});

describe.skipIf(!cluster)("three nodes", () => {
  runCaseMemoryStoreContract("redis cluster", contractFactory(clusterClient, { url: cluster?.url }), {
    lacks: [],
  });
});
