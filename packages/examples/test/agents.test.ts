import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { sqliteStore } from "@casemem/memory-sqlite";
import { describe, expect, onTestFinished, test } from "vitest";

const FACT = "Remember that the project codename is Orchid.";
const QUESTION = "What is the project codename?";

describe.each(["tanstack", "ai-sdk", "langgraph", "openai-agents"])("the %s example", (name) => {
  async function say(url, message) {
    const example = join(import.meta.dirname, `../dist/agents/${name}.js`);
    const { stdout } = await promisify(execFile)(process.execPath, [example, message], {
      env: { CASEMEM_URL: url },
    });
    return stdout.trim();
  }

  test("a second process recalls the codename from SQLite, until the user is erased", async () => {
    const folder = mkdtempSync(join(tmpdir(), "casemem-example-"));
    onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
    const path = join(folder, "memory.db");
    expect(await say(`sqlite:${path}`, FACT)).toBe("Noted.");
    expect(await say(`sqlite:${path}`, QUESTION)).toBe("The codename is Orchid.");
    const store = await sqliteStore({ path, principal: { tenantId: "acme" } });
    await store.eraseEntity("alice", "acme").finally(() => store.close());
    expect(await say(`sqlite:${path}`, QUESTION)).toBe("I don't know.");
  });

  test("on inmem, the second process knows nothing", async () => {
    await say("inmem:", FACT);
    expect(await say("inmem:", QUESTION)).toBe("I don't know.");
  });
});
