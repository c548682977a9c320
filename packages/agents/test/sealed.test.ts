import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { agentMemory } from "@casemem/agents";
import { memoryTool } from "@casemem/agents/anthropic";
import { memoryHooks, memorySessionStore } from "@casemem/agents/claude-agent";
import { sqliteStore } from "@casemem/memory-sqlite";
import { sealing } from "@casemem/seal";
import { filesIn, opener, temporaryFolder } from "@casemem/test-support/files";
import { expect, test } from "vitest";
import { CHATS } from "./chats.js";
import { entriesOf, SESSION, turn } from "./claude.js";
import { FACT, QUESTION, SCOPE } from "./support.js";

const scope = { userId: "alice" };
const KEY = { projectKey: "-app", sessionId: SESSION };
const path = "/memories/project.md";

/** Each takes a store, and gives the way to tell it the fact and the way to ask for it. */
const INTEGRATIONS = {
  Mastra(store) {
    const say = CHATS["Mastra, streaming"](store, {});
    return {
      tell: (during) => say(SCOPE, FACT, during),
      ask: () => say({ ...SCOPE, threadId: "t2" }, QUESTION),
    };
  },
  "the Claude Agent SDK's hooks"(store) {
    const hooks = memoryHooks({ adapter: agentMemory(store), scope });
    return { tell: (during) => turn(hooks, FACT, during), ask: () => turn(hooks, QUESTION) };
  },
  "the Claude Agent SDK's session store"(store) {
    const sessions = memorySessionStore(store, { scope });
    async function tell(during) {
      await sessions.load(KEY).then(during);
      await sessions.append(KEY, entriesOf(FACT, ""));
    }
    return { tell, ask: () => sessions.load(KEY) };
  },
  "Anthropic's memory tool"(store) {
    const { run } = memoryTool(store, { scope });
    async function tell(during) {
      await run({ command: "view", path: "/memories" }).then(during);
      await run({ command: "create", path, file_text: "The codename is Lily." });
      await run({ command: "str_replace", path, old_str: "Lily", new_str: "Orchid" });
    }
    return { tell, ask: () => run({ command: "view", path }) };
  },
};

test.each(Object.entries(INTEGRATIONS))(
  "%s works on a sealed store, fence included",
  async (_name, connect) => {
    const [folder, master] = [temporaryFolder(), randomBytes(32).toString("base64")];
    const keys = `sqlite:${join(temporaryFolder(), "keys.db")}`;
    const open = () =>
      opener(sqliteStore)({ path: join(folder, "store.db"), sealing: sealing({ keys, master }) });
    const [store, other] = [await open(), await open()];
    await connect(store).tell();
    expect(JSON.stringify(await connect(other).ask())).toContain("Orchid");
    expect(JSON.stringify(filesIn(folder))).not.toMatch(/Orchid|alice|project\.md/);
    await connect(store)
      .tell(() => other.eraseEntity("alice", "acme"))
      .catch(({ message }) => expect(message).toContain("erased"));
    expect(await store.listTenants()).toEqual([]);
  },
);
