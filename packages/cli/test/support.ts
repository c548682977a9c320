import { spawn } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { sqliteStore } from "@casemem/memory-sqlite";
import { onTestFinished } from "vitest";

/** The bundle, which is what users run. */
export const BIN = join(import.meta.dirname, "../../../dist/casemem.js");
export const KEY = "a key that is only for tests";
export const SCOPE = "--tenant acme --entity alice --domain chat";

export const memory = (entityId, text, more = {}) => ({
  tenantId: "acme",
  entityId,
  domain: "chat",
  text,
  ...more,
});

/** A working folder of its own, with no application and none of the caller's casemem settings. */
export function workspace(baseEnv = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "casemem-cli-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name) => join(folder, name);
  const env = { PATH: process.env.PATH, TMPDIR: folder, CASEMEM_LEDGER_KEY: KEY, ...baseEnv };

  /** `line` is split at spaces; `more` is passed as it is. */
  function start(line, { more = [], env: extra = {}, node = [], bin = BIN } = {}) {
    const args = [...node, bin, ...line.split(" ").filter(Boolean), ...more];
    return spawn(process.execPath, args, { cwd: folder, env: { ...env, ...extra } });
  }

  async function finish(child) {
    const [stdout, stderr, code] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      new Promise((resolve) => child.on("close", resolve)),
    ]);
    return { stdout, stderr, code };
  }

  function run(line, options = {}) {
    const child = start(line, options);
    child.stdin.end(options.input);
    return finish(child);
  }

  async function json(line, options?) {
    const { stdout, stderr, code } = await run(`${line} --json`, options);
    if (code !== 0) throw new Error(`Exit ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }

  async function withStore(work, name = "casemem.db") {
    const store = await sqliteStore({
      path: path(name),
      principal: { tenantId: "test", crossTenantAdmin: true },
    });
    return work(store).finally(() => store.close());
  }

  const texts = (name?) =>
    withStore(async (store) => {
      const tenants = (await store.listTenants()).sort();
      const pages = await Promise.all(
        tenants.map((tenantId) => store.scan({ tenantId, includeExpired: true, limit: 1000 })),
      );
      return pages.flatMap(({ memories }) => memories.map((found) => found.text));
    }, name);

  const seed = (...inputs) => withStore((store) => store.storeAll(inputs));
  const write = (name, content) => writeFileSync(path(name), content);
  return { folder, env, path, start, finish, run, json, withStore, texts, seed, write };
}

/** What an MCP client's stdio transport takes to start `casemem mcp` in a workspace. */
export const mcpCommand = ({ folder, env }) => ({
  command: process.execPath,
  args: [BIN, "mcp", ...SCOPE.split(" ")],
  cwd: folder,
  env,
  stderr: "ignore",
});
