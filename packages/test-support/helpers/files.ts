// What the tests of the backends that live in a file share.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";

export const principal = { tenantId: "acme", crossTenantAdmin: true };
export const scope = { tenantId: "acme", entityId: "ada", domain: "support" };
export const everything = { tenantId: "acme", entityIds: ["ada"], domain: "support", limit: 1000 };

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "casemem-"));
  onTestFinished(() => {
    chmodSync(folder, 0o700);
    rmSync(folder, { recursive: true, force: true });
  });
  return folder;
}

export const opener = (factory) => async (options) => {
  const store = await factory({ principal, ...options });
  onTestFinished(() => store.close());
  return store;
};

export const textsIn = async (store) => (await store.query(everything)).map(({ text }) => text);

export const filesIn = (folder) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "latin1")]));

/** Runs `body` in a process of its own, in `cwd`, with `imports`, the samples above and `say` in scope. */
export const childRunner =
  (cwd, imports) =>
  (body, { env = {}, shellPrefix = "" } = {}) => {
    const source = `
    ${imports}
    const { principal, scope, everything } = ${JSON.stringify({ principal, scope, everything })};
    const say = (value) => console.log(JSON.stringify(value));
    ${body}`;
    const command = [`${shellPrefix} exec "$@"`, "sh", process.execPath, "--input-type=module", "-e", source];
    const running = spawn("sh", ["-c", ...command], {
      cwd,
      env: { ...process.env, ...env },
      stdio: ["pipe", "pipe", "inherit"],
    });
    const exited = once(running, "close").then(([code]) => code);
    const lines = createInterface({ input: running.stdout })[Symbol.asyncIterator]();
    const kill = () => (running.kill("SIGKILL") ? exited : undefined);
    onTestFinished(kill);
    return { stdin: running.stdin, exited, kill, next: async () => JSON.parse((await lines.next()).value) };
  };
