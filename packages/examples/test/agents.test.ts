import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { sqliteStore } from "@casemem/memory-sqlite";
import { describe, expect, onTestFinished, test } from "vitest";

const FACT = "Remember that the project codename is Orchid.";
const QUESTION = "What is the project codename?";

// The workspace leaves out the Claude Agent SDK's native program, so that example runs only where it is named.
const { CLAUDE_PROGRAM } = process.env;
const EXAMPLES = ["tanstack", "ai-sdk", "langgraph", "openai-agents", "mastra", "anthropic"];

describe.each(CLAUDE_PROGRAM ? [...EXAMPLES, "claude-agent"] : EXAMPLES)("the %s example", (name) => {
  async function say(url, message) {
    const example = join(import.meta.dirname, `../dist/agents/${name}.js`);
    const { stdout } = await promisify(execFile)(process.execPath, [example, message], {
      env: { CASEMEM_URL: url, CLAUDE_PROGRAM },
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
    onTestFinished(() => store.close());
    await store.eraseEntity("alice", "acme");
    expect(await store.scan({ tenantId: "acme" })).toEqual({ memories: [] });
    expect(await say(`sqlite:${path}`, QUESTION)).toBe("I don't know.");
  });
});
