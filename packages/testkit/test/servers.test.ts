import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { connect } from "node:net";
import { afterEach, expect, it, vi } from "vitest";
import {
  optionalServer,
  startLocalRedis,
  startPostgres,
  startRedis,
  startRedisCluster,
} from "../src/servers/index.js";

// Docker is never reached: this stands in for a machine without it.
vi.mock("testcontainers", () => ({
  getContainerRuntimeClient: () => Promise.reject(new Error("no engine")),
}));

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

it.for([
  ["CASEMEM_TEST_POSTGRES_URL", startPostgres],
  ["CASEMEM_TEST_REDIS_URL", startRedis],
  ["CASEMEM_TEST_REDIS_CLUSTER_URL", startRedisCluster],
])("prefers %s", async ([variable, start]) => {
  vi.stubEnv(variable, "scheme://given.invalid");
  expect((await start()).url).toBe("scheme://given.invalid");
});

it.for([
  ["CASEMEM_TEST_POSTGRES_URL", startPostgres],
  ["CASEMEM_TEST_REDIS_URL", startRedis],
])(
  "without %s, CASEMEM_TEST_CONTAINERS passes over local programs and never skips",
  async ([variable, start]) => {
    vi.stubEnv(variable, "");
    vi.stubEnv("CI", "");
    vi.stubEnv("CASEMEM_TEST_CONTAINERS", "true");
    await expect(optionalServer(start)).rejects.toMatchObject({ cause: { message: "no engine" } });
  },
);

it("says what to install when a server is missing, and fails instead under CI", async () => {
  vi.stubEnv("PATH", "");
  vi.stubEnv("CI", "");
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  expect(await optionalServer(startLocalRedis)).toBeUndefined();
  expect(write).toHaveBeenCalledWith(expect.stringContaining("apt-get install redis-server"));
  vi.stubEnv("CI", "true");
  await expect(optionalServer(startLocalRedis)).rejects.toThrow("Install Redis");
});

it("never skips for a server that is installed and fails to start", async ({ skip }) => {
  const server = await optionalServer(startLocalRedis);
  skip(!server);
  await server.stop();
  expect(existsSync(server.dataDir)).toBe(false);
  await expect(optionalServer(() => startLocalRedis({ settings: { nonsense: "1" } }))).rejects.toThrow(
    "nonsense",
  );
});

it("ends a server whose test process was killed", async ({ skip }) => {
  const code = `
    import { optionalServer, startLocalRedis } from "${new URL("../dist/servers/index.js", import.meta.url)}";
    const server = await optionalServer(startLocalRedis);
    console.log(JSON.stringify(server ? [server.dataDir, await server.command("INFO", "server")] : []));`;
  const child = spawn(process.execPath, ["--input-type=module", "--eval", code], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const [dataDir, info] = JSON.parse((await once(child.stdout, "data"))[0]);
  skip(!dataDir);
  const port = Number(/tcp_port:(\d+)/.exec(info)[1]);
  child.kill("SIGKILL");
  await vi.waitFor(() => expect(existsSync(dataDir)).toBe(false), 20_000);
  await expect(once(connect(port, "127.0.0.1"), "connect")).rejects.toMatchObject({ code: "ECONNREFUSED" });
});
