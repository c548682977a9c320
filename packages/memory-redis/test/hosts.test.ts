import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createServer } from "node:tls";
import { describe, expect, it, onTestFinished } from "vitest";
import { redisStore } from "../src/index.js";
import { hasLocalRedis, open, QUERY, SCOPE, start } from "./support.js";

describe.skipIf(!(await hasLocalRedis()))("on a real server", () => {
  it("a read reconnects after Redis has closed the socket of a frozen process", async () => {
    const { url } = await start();
    const store = await open({ url });
    await store.store({ ...SCOPE, text: "tea" });
    for (const read of [
      () => store.query(QUERY),
      () => store.query({ ...QUERY, question: "tea" }),
      () => store.listTenants(),
    ]) {
      // Synchronous, so that this process sees nothing of it.
      execFileSync("redis-cli", ["-u", url, "CLIENT", "KILL", "TYPE", "normal"]);
      expect(await read()).toHaveLength(1);
    }
  });

  it.for([
    ["allkeys-lru", 1],
    ["volatile-lru", 0],
  ])("opening with %s gives %i warnings", async ([policy, count]) => {
    const { url } = await start({ "maxmemory-policy": policy });
    const warnings = [];
    await open({ url, onWarning: (message) => warnings.push(message) });
    expect(warnings).toEqual(Array(count).fill(expect.stringMatching(/allkeys-lru.*noeviction/)));
  });
});

it("says how to trust a server's own certificate", async () => {
  const folder = mkdtempSync(join(tmpdir(), "casemem-tls-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const pem = join(folder, "server.pem");
  execFileSync("openssl", ["req", "-x509", "-nodes", "-subj", "/CN=test", "-keyout", pem, "-out", pem], {
    stdio: "ignore",
  });
  const server = createServer({ key: readFileSync(pem), cert: readFileSync(pem) });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => void server.close());
  await expect(redisStore({ url: `rediss://127.0.0.1:${server.address().port}` })).rejects.toMatchObject({
    code: "BAD_CONFIG",
    message: expect.stringContaining("NODE_EXTRA_CA_CERTS"),
  });
});
