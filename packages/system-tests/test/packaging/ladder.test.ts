import { optionalServer, startLocalPostgres, startLocalRedis } from "@casemem/testkit/servers";
import { afterAll, expect, inject, it, onTestFinished } from "vitest";
import { mustRun, run, workshop } from "./applications.js";

const packed = workshop(inject("tarballs"));
afterAll(() => packed.remove());

const APPLICATION = `
import { openStore } from "@casemem/core/container";

const store = await openStore({ principal: { tenantId: "acme" } });
await store.store({ tenantId: "acme", entityId: "ann", domain: "chat", text: "likes tea" });
const found = await store.query({ tenantId: "acme", entityIds: ["ann"], domain: "chat", question: "tea" });
console.log(store.backend, found.length);
await store.close();
`;

it.for(["npm", "pnpm"])(
  "an unchanged application climbs the ladder as %s adds backends",
  { timeout: 600_000 },
  async (manager, { skip }) => {
    const [postgres, redis] = [
      await optionalServer(startLocalPostgres),
      await optionalServer(startLocalRedis),
    ];
    onTestFinished(() => Promise.all([postgres?.stop(), redis?.stop()]));
    skip(!postgres || !redis);
    const app = packed.application(manager, manager);
    app.write("main.mjs", APPLICATION);
    const main = [process.execPath, "main.mjs"];
    const addresses = { CASEMEM_POSTGRES_URL: postgres.url, CASEMEM_REDIS_URL: redis.url };
    const start = async (env) => (await mustRun(app.path, main, env)).trim();
    const expectFailure = async (env, code) => {
      expect(await run(app.path, main, env)).toMatchObject({
        status: 1,
        stdout: "",
        stderr: expect.stringContaining(code),
      });
    };

    await app.add("@casemem/core", "@casemem/memory-inmem");
    expect(await start(addresses)).toBe("inmem 1");

    await app.add("@casemem/memory-postgres");
    expect(await start(addresses)).toBe("postgres 1");
    expect(await start(addresses)).toBe("postgres 2");

    await app.add("@casemem/memory-redis");
    expect(await start(addresses)).toBe("redis 1");
    expect(await start({ ...addresses, CASEMEM_URL: postgres.url })).toBe("postgres 3");
    await expectFailure({ CASEMEM_POSTGRES_URL: postgres.url }, "BAD_CONFIG");

    await redis.crash();
    await expectFailure(addresses, "UNAVAILABLE");
    expect(await start({ ...addresses, CASEMEM_URL: postgres.url })).toBe("postgres 4");
  },
);
