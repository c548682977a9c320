import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { whenListening } from "@casemem/test-support/serve";
import { optionalServer, postgresProgram, startLocalPostgres } from "@casemem/testkit/servers";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { parse } from "yaml";
import { PNPM } from "../../../../scripts/programs.mjs";
import { mustRun, ROOT } from "./applications.js";
import { buildContext, buildImage } from "./image.js";

const read = (file) => readFileSync(join(ROOT, file), "utf8");

/** The compose file's services, with the secrets that the manual's own commands make. */
async function composed(folder) {
  const [recipe] = /^\(umask[\s\S]*?\.env\)$/m.exec(read("docs/deploying.md"));
  await mustRun(folder, ["sh", "-c", recipe]);
  const lines = readFileSync(join(folder, ".env"), "utf8").trim().split("\n");
  const secrets = Object.fromEntries(lines.map((line) => line.split("=")));
  const text = read("compose.yaml").replace(
    /\$\{(\w+):\?.*?\}/g,
    (_, name) => secrets[name] ?? expect.fail(name),
  );
  return parse(text, { merge: true }).services;
}

it("the compose file has no default secret, opens one port on loopback, and gives the ledger its own volume", () => {
  const services = Object.values(parse(read("compose.yaml"), { merge: true }).services);
  const settings = services.flatMap(({ environment }) => Object.entries(environment));
  const open = settings.filter(([, value]) => !/\$\{\w+:\?/.test(value)).map(([name]) => name);
  expect(open).toEqual(["POSTGRES_USER", "POSTGRES_USER"]);
  expect(services.flatMap(({ ports = [] }) => ports)).toEqual(["127.0.0.1:7433:7433"]);
  const volumes = services.flatMap(({ volumes = [] }) => volumes);
  expect(volumes.map((volume) => volume.split(":")[0])).toEqual(["data", "ledger"]);
});

it("no secret, store or earlier build reaches an image", () => {
  const files = [".env", ".git/config", "casemem.secret", "casemem.db", "u-17.csv", "dist/casemem.js"];
  const nested = ["node_modules/pg/package.json", "packages/cli/casemem.secret", "packages/cli/dist/bin.js"];
  expect(buildContext(ROOT, [...files, ...nested, "packages/cli/src/bin.ts"])).toEqual([
    "packages/cli/src/bin.ts",
  ]);
});

it("the Dockerfile uses the checkout's pnpm", () => {
  expect(read("Dockerfile").match(/pnpm@\S+/g)).toEqual([PNPM]);
});

describe("the Dockerfile's steps", { timeout: 300_000 }, () => {
  const folder = mkdtempSync(join(tmpdir(), "casemem-image-"));
  let image: Awaited<ReturnType<typeof buildImage>>;
  beforeAll(async () => {
    chmodSync(folder, 0o755);
    image = await buildImage(ROOT, folder);
    rmSync(join(folder, "build"), { recursive: true });
  }, 600_000);
  afterAll(() => rmSync(folder, { recursive: true }));

  /** How a program starts in the container. Only root can take the image's user. */
  function inContainer(environment) {
    const [uid, gid] = image.USER.split(":").map(Number);
    const PATH = `${image.root}/usr/local/bin:${dirname(process.execPath)}`;
    const cwd = join(image.root, image.workdir);
    return { cwd, env: { ...environment, PATH }, ...(process.getuid() === 0 && { uid, gid }) };
  }
  const exec = ([program, ...args], environment = {}) =>
    promisify(execFile)(program, args, inContainer(environment)).catch((failure) => failure);
  /** The image's own command, kept to loopback and a free port. */
  const serving = () =>
    [...image.ENTRYPOINT, ...image.CMD, "--port", "0"].map((word) => word.replace("0.0.0.0", "127.0.0.1"));

  /** A Postgres as the official image sets it up, which asks for the password. */
  async function startDatabase({ environment: { POSTGRES_USER: user, POSTGRES_PASSWORD: password } }) {
    const server = await optionalServer(startLocalPostgres);
    if (!server) return undefined;
    onTestFinished(() => server.stop());
    writeFileSync(
      join(server.dataDir, "pg_hba.conf"),
      `host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n`,
    );
    const sql = (url, ...lines) =>
      mustRun(folder, [postgresProgram("psql"), "-At", url, ...lines.flatMap((line) => ["-c", line])]);
    const role = `CREATE ROLE ${user} SUPERUSER LOGIN PASSWORD '${password}'`;
    await sql(server.url, role, `CREATE DATABASE ${user}`, "SELECT pg_reload_conf()");
    const tables = () => sql(server.url.replace(/postgres$/, user), "\\dt *.casemem*");
    return { ...server, host: new URL(server.url).host, tables };
  }

  it("give an image that listens for other containers, as a user who is not root, with no build tools", () => {
    expect(image).toMatchObject({ USER: "1000:1000", EXPOSE: "7433", CMD: ["serve", "--host", "0.0.0.0"] });
    const installed = readdirSync(join(image.root, "opt/casemem/node_modules/.pnpm"));
    expect(installed.filter((name) => /^(esbuild|typescript|vitest|pg)@/.test(name))).toEqual([
      expect.stringMatching(/^pg@/),
    ]);
  });

  it("give an image that runs SQLite", async () => {
    expect((await exec([...image.ENTRYPOINT, "demo", "--smoke"])).stdout).toContain('"ok":true');
  });

  it("give an image that serves, erases and proves with the compose file's settings", async ({ skip }) => {
    const services = await composed(folder);
    const [data, ledger] = [await startDatabase(services.data), await startDatabase(services.ledger)];
    skip(!data || !ledger);
    const hosts = { data: data.host, ledger: ledger.host };
    const environment = JSON.parse(
      JSON.stringify(services.casemem.environment).replace(/@(\w+)\//g, (_, name) => `@${hosts[name]}/`),
    );
    const casemem = (line) => exec(["casemem", ...line.split(" ")], environment);

    const [program, ...args] = serving();
    const child = spawn(program, args, inContainer(environment));
    const { url, stop } = await whenListening(child);
    onTestFinished(stop);
    const [, ...check] = services.casemem.healthcheck.test;
    const health = async () =>
      (await exec(check.map((word) => word.replace(`http://127.0.0.1:${image.EXPOSE}`, url)))).code ?? 0;
    expect(await health()).toBe(0);

    const key = (await casemem("keys create --tenant acme --can read,write,erase")).stdout.trim();
    async function call(method, body) {
      const reply = await fetch(`${url}/casemem/v1/${method}`, {
        method: "POST",
        headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
        body: JSON.stringify({ tenantId: "acme", ...body }),
      });
      return reply.json();
    }
    await call("store", { entityId: "u1", domain: "chat", text: "I moved to Lyon." });
    expect(await call("query", { entityIds: ["u1"], domain: "chat", question: "Lyon" })).toMatchObject({
      result: [{ text: "I moved to Lyon." }],
    });
    expect(await call("eraseEntity", { entityId: "u1" })).toMatchObject({ result: 1 });
    expect(JSON.parse((await casemem("prove u1 --tenant acme --json")).stdout).verdict).toBe("erased");
    const doctor = await casemem("doctor");
    expect(doctor.code, doctor.stdout).toBeUndefined();
    expect([/ledger/.test(await data.tables()), /ledger/.test(await ledger.tables())]).toEqual([false, true]);

    await data.crash();
    await expect.poll(health, { timeout: 30_000 }).toBe(1);
    child.kill("SIGTERM");
    expect(await once(child, "exit")).toEqual([0, null]);
  });

  it.runIf(process.getuid() === 0)("give an image that keeps nothing in a container", async () => {
    expect(await exec(serving())).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("CASEMEM_SERVER_SECRET"),
    });
    const { code, stderr } = await exec(serving(), { CASEMEM_SERVER_SECRET: "a secret only for this test" });
    expect([code, stderr]).toEqual([1, expect.stringContaining("casemem.db")]);
  });
});
