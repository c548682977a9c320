import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { postgresStore } from "@casemem/memory-postgres";
import { optionalServer, startLocalPostgres, startLocalRedis } from "@casemem/testkit/servers";
import { afterAll, beforeAll, describe, expect, inject, it, onTestFinished } from "vitest";
import { CLEAN_ENV, compile, mustRun, workshop } from "./applications.js";

const packed = workshop(inject("tarballs"));
const [postgres, redis] = [await optionalServer(startLocalPostgres), await optionalServer(startLocalRedis)];
afterAll(() => Promise.all([postgres?.stop(), redis?.stop(), packed.remove()]));

describe.skipIf(!postgres || !redis)("the manual's recipes", { timeout: 300_000 }, () => {
  const env = { CASEMEM_URL: postgres?.url, NEXT_TELEMETRY_DISABLED: "1" };
  let app: Awaited<ReturnType<typeof packed.project>>;
  beforeAll(async () => {
    app = await packed.project(
      ["hosts"],
      ["memory.module.ts", "app/recall/route.js", "build.mjs"],
      ["@casemem/core", "@casemem/memory-postgres", "@casemem/memory-redis"],
    );
    const store = await postgresStore({
      url: postgres.url,
      principal: { tenantId: "test", crossTenantAdmin: true },
    });
    for (const tenantId of ["acme", "globex"])
      await store.store({ tenantId, entityId: "ann", domain: "chat", text: `tea at ${tenantId}` });
    await store.close();
  }, 600_000);

  /** Starts a server that prints its address, and gives a function that calls it as a tenant. */
  async function serve(...args) {
    const child = spawn(process.execPath, args, { cwd: app.path, env: { ...CLEAN_ENV, ...env } });
    const ended = once(child, "exit");
    onTestFinished(async () => void (await Promise.all([child.kill(), ended])));
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
    const ADDRESS = /http:\/\/127\.0\.0\.1:\d+/;
    await expect.poll(() => output, { timeout: 60_000 }).toMatch(ADDRESS);
    return async (path, tenant, request = {}) => {
      const reply = await fetch(ADDRESS.exec(output)[0] + path, {
        ...request,
        headers: { "x-tenant": tenant },
      });
      expect(reply.status, output).toBe(200);
      const body = await reply.text();
      // A stream of one event, or plain JSON.
      return JSON.parse(/^data: (.*)/m.exec(body)?.[1] ?? body);
    };
  }

  it("a NestJS service acts as the caller of each request, in a stream of events too", async () => {
    await compile(app, "service.ts", "--experimentalDecorators", "--emitDecoratorMetadata", "--skipLibCheck");
    const call = await serve("service.js");
    for (const route of ["", "/events"]) {
      const calls = [
        call(`/acme${route}`, "acme"),
        call(`/globex${route}`, "globex"),
        call(`/acme${route}`, "globex"),
        call(`/acme${route}`, ""),
      ];
      expect(await Promise.all(calls), route).toMatchObject([
        [{ text: "tea at acme" }],
        [{ text: "tea at globex" }],
        { code: "PERMISSION_DENIED" },
        { code: "PERMISSION_DENIED" },
      ]);
    }
  });

  it.for(["turbopack", "webpack"])(
    "Next.js routes open a named and a discovered backend, with %s",
    async (bundler) => {
      const next = "node_modules/next/dist/bin/next";
      await mustRun(app.path, [process.execPath, next, "build", `--${bundler}`], env);
      const call = await serve(next, "start", "--hostname", "127.0.0.1", "--port", "0");
      const request = { method: "POST", body: JSON.stringify({ question: "tea" }) };
      expect(await call("/recall", "globex", request)).toMatchObject([{ text: "tea at globex" }]);
      expect(await call("/discovered", "acme", request)).toMatchObject([{ text: "tea at acme" }]);
    },
  );

  it("esbuild's bundles run alone in each format, and one without the banner names it", async () => {
    await mustRun(app.path, [process.execPath, "build.mjs"]);
    const flags = "main.js --bundle --platform=node --format=esm --outfile=out/bare.mjs";
    await mustRun(app.path, ["node_modules/.bin/esbuild", ...flags.split(" ")]);
    const alone = packed.application("bundles", "npm").path;
    cpSync(join(app.path, "out"), alone, { recursive: true });
    for (const [name, { url }] of Object.entries({ postgres, redis })) {
      const start = (file) => mustRun(alone, [process.execPath, file], { CASEMEM_URL: url });
      expect([await start("main.cjs"), await start("main.mjs")]).toEqual(
        Array(2).fill(`${name} likes tea\n`),
      );
      expect(await start("bare.mjs")).toMatch(/^BAD_CONFIG .*createRequire/);
    }
  });
});
