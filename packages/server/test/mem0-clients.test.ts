import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { hasPython, pythonProgram } from "@casemem/test-support/python";
import { startServe } from "@casemem/test-support/serve";
import { temporaryFolder } from "@casemem/test-support/sqlite";
import { expect, onTestFinished, test, vi } from "vitest";
import { keyFor } from "./support.js";

/** The clients read their settings as they load, and report to Mem0 unless these forbid it. */
async function serving() {
  const folder = temporaryFolder();
  const env = { MEM0_TELEMETRY: "false", MEM0_DIR: folder };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const { url: host, stop } = await startServe({ CASEMEM_URL: `sqlite:${join(folder, "store.db")}` });
  const { fetch } = globalThis;
  const strays = [];
  vi.stubGlobal("fetch", (url, init) =>
    url.startsWith(`${host}/`)
      ? fetch(url, init)
      : Promise.reject(new Error(`Stray call ${strays.push(url)}`)),
  );
  onTestFinished(async () => {
    vi.unstubAllGlobals();
    await stop();
    expect(strays).toEqual([]);
  });
  return { host, env, apiKey: (await keyFor()).key };
}

const texts = ({ results }) => results.map(({ memory }) => memory);
const said = (content) => [{ role: "user", content }];

test("mem0ai from npm", async () => {
  const { host, apiKey } = await serving();
  const { MemoryClient, MemoryNotFoundError, ValidationError } = await import("mem0ai");
  const client = new MemoryClient({ host, apiKey });
  await client.ping();
  const userId = "a/b c%2F";
  const filters = { user_id: userId };
  const details = { agentId: "bot", runId: "t1", metadata: { myKey: 1 }, expirationDate: "2130-01-31" };
  const [{ id }] = (await client.add(said("I live in Lyon"), { userId, ...details, timestamp: 1.7e9 }))
    .results;
  const [tea] = (await client.add(said("I like tea"), { userId })).results;
  await client.add(said("I live in Graz"), { userId: "bob" });

  expect((await client.search("Where do I live?", { filters })).results).toMatchObject([{ id, score: 1 }]);
  expect(await client.getAll({ filters, page: 1, pageSize: 1 })).toMatchObject({
    count: 2,
    next: `${host}/v3/memories/?page=2&page_size=1`,
    results: [{ memory: "I like tea" }],
  });
  await client.update(id, { text: "I live in Porto" });
  expect(await client.get(id)).toMatchObject({
    ...details,
    id,
    userId,
    memory: "I live in Porto",
    createdAt: "2023-11-14T22:13:20.000Z",
  });
  expect(await client.history(id)).toMatchObject([
    { memoryId: id, event: "ADD", oldMemory: null, newMemory: "I live in Lyon" },
    { memoryId: id, event: "UPDATE", oldMemory: "I live in Lyon", newMemory: "I live in Porto" },
  ]);
  await client.delete(id);
  await expect(client.history(id)).rejects.toBeInstanceOf(MemoryNotFoundError);
  await client.batchUpdate([{ memoryId: tea.id, text: "I like coffee" }]);
  expect(texts(await client.getAll({ filters }))).toEqual(["I like coffee"]);

  for (const widened of [
    { userId: undefined },
    { userId: "", runId: "t1" },
    { userId: "*" },
    { agentId: "bot" },
  ])
    await expect(client.deleteAll(widened)).rejects.toBeInstanceOf(ValidationError);
  await expect(client.getWebhooks()).rejects.toThrow("does not support this route");
  expect((await client.users()).results).toMatchObject([{ name: userId, type: "user" }, { name: "bob" }]);
  await client.deleteUsers({ userId });
  expect((await client.users()).results).toMatchObject([{ name: "bob" }]);
  await client.batchDelete(
    (await client.getAll({ filters: { user_id: "bob" } })).results.map(({ id }) => id),
  );
  expect((await client.users()).count).toBe(0);
});

test("mem0ai 2.4.6 from npm", async () => {
  const { host, apiKey } = await serving();
  const { MemoryClient } = await import("mem0ai-2");
  const client = new MemoryClient({ host, apiKey });
  const ada = () => ({ user_id: "ada" });
  const v2 = { api_version: "v2", filters: { AND: [ada()] } };
  const [{ id }] = await client.add(said("I live in Lyon"), { ...ada(), metadata: { topic: "home" } });
  const [tea] = await client.add(said("I like tea"), { ...ada(), api_version: "v2", async_mode: true });
  await client.add(said("I live in Graz"), { user_id: "bob" });

  for (const options of [{ ...ada(), limit: 5 }, v2])
    expect(await client.search("Where do I live?", options)).toMatchObject([
      { id, metadata: { topic: "home" } },
    ]);
  for (const options of [ada(), v2]) {
    expect(await client.getAll(options)).toMatchObject([{ id: tea.id }, { id }]);
    expect(await client.getAll({ ...options, page: 2, page_size: 1 })).toMatchObject({
      count: 2,
      results: [{ id }],
    });
  }
  await expect(client.getAll()).rejects.toThrow("Give a user_id");
  await client.update(id, { text: "I live in Porto" });
  expect([(await client.get(id)).memory, (await client.history(id)).length]).toEqual(["I live in Porto", 2]);
  await client.delete(id);
  await client.deleteAll(ada());
  expect((await client.users()).results).toMatchObject([{ name: "bob" }]);
  await client.deleteUsers({ user_id: "bob" });
  expect((await client.users()).count).toBe(0);

  const call = { id: "c1", type: "function", function: { name: "track", arguments: "{}" } };
  const parts = ["Where is", "my kettle?"].map((text) => ({ type: "text", text }));
  const chat = [
    { role: "developer", content: "Be brief." },
    { role: "user", name: "Ada", content: parts },
    { role: "assistant", refusal: null, annotations: [], tool_calls: [call] },
    { role: "tool", tool_call_id: "c1", content: "In Lyon. ".repeat(1000) },
    { role: "assistant", content: "In Lyon.", refusal: null, annotations: [], audio: null },
    { role: "assistant", content: null, refusal: "I cannot say more." },
  ];
  const current = new (await import("mem0ai")).MemoryClient({ host, apiKey });
  await client.add(chat, ada());
  await current.add(chat, { userId: "bob" });
  for (const user_id of ["ada", "bob"])
    expect((await client.getAll({ user_id })).reverse()).toMatchObject([
      { role: "user", memory: "Where is\nmy kettle?" },
      { role: "tool", memory: expect.stringMatching(/^In Lyon.{3992}…$/), metadata: { tool: "track" } },
      { role: "assistant", memory: "In Lyon." },
      { role: "assistant", memory: "I cannot say more." },
    ]);
});

test("the Vercel provider recalls into its model's prompt, and its resent turns are stored once", async () => {
  const { host, apiKey } = await serving();
  const { addMemories, createMem0 } = await import("@mem0/vercel-ai-provider");
  const mem0Config = { host, mem0ApiKey: apiKey, user_id: "ada" };
  await addMemories("I am allergic to peanuts", mem0Config);
  const prompts = [];
  const fakeModel = async (_url, { body }) => {
    prompts.push(JSON.parse(body).messages);
    return Response.json({ choices: [{ index: 0, message: { role: "assistant", content: "Peanuts." } }] });
  };
  const config = { baseURL: `${host}/no-model`, fetch: fakeModel };
  const model = createMem0({ provider: "groq", apiKey: "none", mem0Config, config })("any");
  const turn = (role, text) => ({ role, content: [{ type: "text", text }] });
  const prompt = [{ role: "system", content: "Be brief." }, turn("user", "What am I allergic to?")];
  await model.doGenerate({ prompt });
  await model.doGenerate({ prompt: [...prompt, turn("assistant", "Peanuts."), turn("user", "Thanks")] });

  expect(prompts[0][0].content.match(/Memory: .*/g)).toEqual(["Memory: I am allergic to peanuts"]);
  const stored = await fetch(`${host}/memories?user_id=ada`, { headers: { "x-api-key": apiKey } });
  expect(texts(await stored.json())).toEqual([
    "Thanks",
    "Peanuts.",
    "What am I allergic to?",
    "I am allergic to peanuts",
  ]);
});

test.skipIf(!hasPython())("mem0ai from PyPI", { timeout: 180_000 }, async () => {
  const { host, apiKey, env } = await serving();
  const args = [join(import.meta.dirname, "mem0-client.py"), host, apiKey];
  const { stdout } = await promisify(execFile)(pythonProgram("python"), args, { env });
  expect(JSON.parse(stdout)).toMatchObject({
    search: ["I live in Lyon"],
    list: ["I live in Lyon"],
    update: "I live in Porto",
    get: { memory: "I live in Porto", user_id: "pía/1", metadata: { topic: "home" } },
    history: [
      ["ADD", "I live in Lyon"],
      ["UPDATE", "I live in Porto"],
    ],
    unsupported: expect.stringContaining("does not support categories"),
    deleted: expect.stringContaining("No memory has this id"),
    left: ["I like tea"],
    count: 0,
    chat: ["In Lyon", "Where is it?"],
  });
});
