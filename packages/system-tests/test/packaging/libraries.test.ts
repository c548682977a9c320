import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { builtinModules } from "node:module";
import { join } from "node:path";
import { hasModel, MODEL_CACHE } from "@casemem/test-support/model";
import { optionalServer, startLocalPostgres } from "@casemem/testkit/servers";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { afterAll, beforeAll, describe, expect, inject, it, onTestFinished } from "vitest";
import { compile, mustRun, PACKAGES, ROOT, readJson, run, workshop } from "./applications.js";

const packed = workshop(inject("tarballs"));
afterAll(() => packed.remove());

/** The version that the workspace has, so that pnpm takes the package from its store. */
function pinned(folder, name) {
  const place = [join(ROOT, "packages", folder), ROOT]
    .map((base) => join(base, "node_modules", name))
    .find(existsSync);
  return `${name}@${readJson(place, "package.json").version}`;
}

/** Leaves out a test that does not apply, so that a skip always means a missing server. */
const itIf = (applies) => (applies ? it : () => {});

const node = (app, type, code) =>
  mustRun(app.path, [process.execPath, `--input-type=${type}`, "--eval", code]);

for (const { folder, manifest } of PACKAGES) {
  const { name, dependencies = {}, peerDependencies = {}, peerDependenciesMeta = {} } = manifest;
  const entries = Object.keys(manifest.exports ?? {}).map((subpath) => name + subpath.slice(1));
  const peers = Object.keys(peerDependencies).filter((peer) => peer !== "@casemem/core");
  const isOptional = (peer) => peerDependenciesMeta[peer]?.optional === true;

  describe(name, { timeout: 300_000 }, () => {
    const app = packed.application(folder, "pnpm");
    const installed = join(app.path, "node_modules", name);
    beforeAll(async () => {
      const required = ["@types/node", ...peers.filter((peer) => !isOptional(peer))];
      await app.add(...new Set(["@casemem/core", name]), ...required.map((peer) => pinned(folder, peer)));
    }, 600_000);

    it("is clean by publint, and has a README", async () => {
      const tarball = new Uint8Array(readFileSync(packed.tarballs[name])).buffer;
      const { messages, pkg } = await publint({ pack: { tarball }, strict: true });
      // No package promises to be free of side effects: core sets up what its copies share.
      const faults = messages.filter(({ code }) => code !== "USE_SIDE_EFFECTS");
      expect(faults.map((message) => formatMessage(message, pkg))).toEqual([]);
      expect(readdirSync(installed)).toContain("README.md");
    });

    it("imports exactly the packages that it declares", () => {
      const code = readdirSync(join(installed, "dist"), { recursive: true })
        .filter((file) => /\.(js|d\.ts)$/.test(file))
        .map((file) => readFileSync(join(installed, "dist", file), "utf8"))
        .join("\n");
      const imports = code.matchAll(
        /(?:^(?:import|export)\b[^"\n]*\bfrom |^import |\bimport\()"((?:@[\w-]+\/)?\w[\w:.-]*)[^"]*"/gm,
      );
      const used = new Set(
        [...imports]
          .map(([, id]) => id)
          .filter((id) => !id.startsWith("node:") && !builtinModules.includes(id)),
      );
      expect([...used].filter((id) => !(id in dependencies || id in peerDependencies))).toEqual([]);
      const siblings = PACKAGES.filter((other) => other.manifest.name in dependencies);
      const theirPeers = siblings.flatMap((other) => Object.keys(other.manifest.peerDependencies ?? {}));
      expect(Object.keys(dependencies).filter((id) => !used.has(id) && !theirPeers.includes(id))).toEqual([]);
    });

    itIf(folder === "memory-postgres")("compiles, stores and recalls with no TypeORM", async ({ skip }) => {
      expect(readdirSync(join(realpathSync(installed), "../.."))).not.toContain("typeorm");
      const server = await optionalServer(startLocalPostgres);
      skip(!server);
      onTestFinished(() => server.stop());
      app.write(
        "plain.mts",
        `import { postgresStore } from "${name}";
        const store = await postgresStore({ url: "${server.url}", principal: { tenantId: "t" } });
        await store.store({ tenantId: "t", entityId: "e", domain: "d", text: "likes tea" });
        console.log((await store.query({ tenantId: "t", entityIds: ["e"], domain: "d", question: "tea" }))[0]?.text);
        await store.close();`,
      );
      await compile(app, "plain.mts");
      expect(await mustRun(app.path, [process.execPath, "plain.mjs"])).toBe("likes tea\n");
    });

    itIf(entries.length > 0)("loads through import and require, with its types", async () => {
      expect(await node(app, "module", `console.log(Object.keys(await import("${name}")).length > 0)`)).toBe(
        "true\n",
      );
      // Only subpaths may need an optional peer. Testcontainers is loaded only where no server is installed.
      const optional = peers.filter((peer) => isOptional(peer) && peer !== "testcontainers");
      if (optional.length > 0) await app.add(...optional.map((peer) => pinned(folder, peer)));

      const names = (load) =>
        `console.log(JSON.stringify([${entries.map((id) => `Object.keys(${load}("${id}"))`)}]))`;
      const imported = JSON.parse(await node(app, "module", names("await import")));
      const required = JSON.parse(await node(app, "commonjs", names("require")));
      expect(required.map((keys) => keys.filter((key) => key !== "__esModule"))).toEqual(imported);

      // Every value that exists at run time must also be declared.
      const uses = imported.flatMap((keys, i) => keys.map((key) => `entry${i}.${key};`)).join("\n");
      app.write(
        "esm.mts",
        `${entries.map((id, i) => `import * as entry${i} from "${id}";`).join("\n")}\n${uses}`,
      );
      app.write(
        "cjs.cts",
        `${entries.map((id, i) => `import entry${i} = require("${id}");`).join("\n")}\n${uses}`,
      );
      const compilerOptions = {
        module: "nodenext",
        target: "es2023",
        strict: true,
        noEmit: true,
        types: ["node"],
      };
      app.write("tsconfig.json", JSON.stringify({ compilerOptions, files: ["esm.mts", "cjs.cts"] }));
      const { stdout, stderr } = await run(app.path, [
        process.execPath,
        join(ROOT, "node_modules/typescript/bin/tsc"),
        "--pretty",
        "false",
      ]);
      // Without skipLibCheck, so that our declarations are checked. Faults in other packages' are not ours.
      const errors = stdout
        .split("\n")
        .filter((line) => /error TS/.test(line) && !/^node_modules\/\.pnpm\/(?!@casemem)/.test(line));
      expect({ errors, stderr }).toEqual({ errors: [], stderr: "" });
    });

    itIf(folder === "memory-postgres")("compiles with TypeORM 0.3 and pg's own types", async () => {
      const { version } = readJson(ROOT, "packages", folder, "node_modules/typeorm-0.3/package.json");
      await app.add(`typeorm@${version}`, pinned(folder, "pg"), pinned(folder, "@types/pg"));
      app.write(
        "typed.mts",
        `import { postgresStore } from "${name}";
        import { memoryEntities } from "${name}/typeorm";
        import pg from "pg";
        import { DataSource } from "typeorm";
        const { MemoryRow } = memoryEntities();
        const dataSource = new DataSource({ type: "postgres", entities: [MemoryRow] });
        const pool = new pg.Pool();
        (await postgresStore({ pool })).within(await pool.connect());
        const store = await postgresStore({ dataSource });
        await dataSource.transaction((manager) => store.within(manager).listTenants());
        (await dataSource.manager.findBy(MemoryRow, { caseId: "c" }))[0]?.createdAt.getTime();
        // @ts-expect-error A pool is in no transaction.
        store.within(pool);
        // @ts-expect-error TypeORM's own type applies.
        await postgresStore({ dataSource: pool });`,
      );
      await compile(app, "typed.mts", "--skipLibCheck");
    });

    const migrations = join(ROOT, "migrations", folder.replace("memory-", ""));
    itIf(existsSync(migrations))("carries its migrations", async () => {
      const url =
        folder === "memory-sqlite" ? "sqlite:app.db" : "postgres://db.invalid/app?rowLevelSecurity=true";
      const script = await node(
        app,
        "module",
        `import backend from "${name}"; console.log(await backend.migrationSql("${url}", {}))`,
      );
      const files = readdirSync(migrations, { recursive: true }).filter(
        // Older stores name that one in their histories, and it is never run.
        (file) => file.endsWith(".sql") && !file.includes("native_search"),
      );
      expect(files.length).toBeGreaterThan(0);
      for (const file of files) {
        for (const piece of readFileSync(join(migrations, file), "utf8").split(/\{\{\w+\}\}/))
          expect(script).toContain(piece.trim());
      }
    });

    itIf(["memory-inmem", "memory-json", "memory-sqlite"].includes(folder))(
      "stores and recalls as the only backend",
      async () => {
        const code = `
        import { openStore } from "@casemem/core/container";
        const store = await openStore({ principal: { tenantId: "t" } });
        await store.store({ tenantId: "t", entityId: "e", domain: "d", text: "likes tea" });
        console.log(store.backend, (await store.query({ tenantId: "t", entityIds: ["e"], domain: "d", question: "tea" }))[0].text);
        await store.close();`;
        expect(await node(app, "module", code)).toBe(`${folder.replace("memory-", "")} likes tea\n`);
      },
    );

    itIf(folder === "embed-local")(
      "runs the model, with no install script of the runtime's",
      async ({ skip }) => {
        skip(!(await hasModel()));
        const code = `
        import { localEmbedder } from "${name}";
        const embedder = await localEmbedder({ cacheDir: ${JSON.stringify(MODEL_CACHE)} });
        console.log((await embedder.embed(["tea"], { purpose: "query" }))[0].length);`;
        expect(await node(app, "module", code)).toBe("384\n");
      },
    );

    itIf(manifest.bin)("says what to install for the local embedder", async () => {
      const args = "remember tea --tenant t --entity e --domain d --embedder local".split(" ");
      expect(await run(app.path, [join(app.path, "node_modules/.bin/casemem"), ...args])).toMatchObject({
        status: 1,
        stderr: expect.stringContaining("npm install @casemem/embed-local"),
      });
    });

    itIf(manifest.bin)("runs its command", async () => {
      expect(
        await run(app.path, [join(app.path, "node_modules/.bin/casemem"), "demo", "--smoke"]),
      ).toMatchObject({ status: 0 });
    });
  });
}
