import { execFileSync } from "node:child_process";
import { chmodSync, chownSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openStore } from "@casemem/core/container";
import { optionalServer, startLocalPostgres } from "@casemem/testkit/servers";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import backend, { postgresStore } from "../src/index.js";
import { ADMIN, QUERY, SCOPE, sql, texts } from "./support.js";

const server = await optionalServer(startLocalPostgres);
afterAll(() => server?.stop());

describe.skipIf(!server)("a server that admits only TLS", () => {
  let ssl: object;

  beforeAll(async () => {
    const [key, certificate] = ["server.key", "server.crt"].map((name) => join(server.dataDir, name));
    const request = ["req", "-x509", "-nodes", "-newkey", "rsa:2048", "-subj", "/CN=test"];
    execFileSync("openssl", [...request, "-keyout", key, "-out", certificate], { stdio: "ignore" });
    const { uid, gid } = statSync(server.dataDir);
    chownSync(key, uid, gid);
    chmodSync(key, 0o600);
    const rules = "hostssl all postgres all trust\nhost all stranger all scram-sha-256";
    writeFileSync(join(server.dataDir, "pg_hba.conf"), rules);
    await sql(server.url, "ALTER SYSTEM SET ssl = on");
    await sql(server.url, "SELECT pg_reload_conf(), pg_sleep(0.5)");
    ssl = { ca: readFileSync(certificate, "utf8"), servername: "test" };
  });

  it.for(["", "?sslmode=verify-full", "?sslmode=disable"])(
    "is reached with the ssl option through openStore, at a URL that ends in '%s'",
    async (parameters) => {
      const warnings = [];
      const store = await openStore({
        url: server.url + parameters,
        backends: [backend],
        ssl,
        principal: ADMIN,
        onWarning: (message) => warnings.push(message),
      });
      onTestFinished(() => store.close());
      await store.store({ ...SCOPE, memoryId: "m", text: "in private" });
      expect(texts(await store.query(QUERY))).toEqual(["in private"]);
      expect(warnings).toEqual([]);
    },
  );

  it.for([
    ["no TLS", "", undefined, "no encryption"],
    ["an unknown certificate, by option", "", true, "ssl: { ca }"],
    ["an unknown certificate, by parameter", "?sslmode=require", undefined, "sslrootcert="],
    ["a missing password", "?user=stranger", undefined, "password"],
  ])("calls %s a fault of the configuration", async ([, parameters, option, cause]) => {
    await expect(postgresStore({ url: server.url + parameters, ssl: option })).rejects.toMatchObject({
      code: "BAD_CONFIG",
      message: expect.stringContaining(cause),
    });
  });
});
