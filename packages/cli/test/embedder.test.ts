import { once } from "node:events";
import { copyFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { hasModel, MODEL_CACHE, modelFolder } from "@casemem/test-support/model";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { describe, expect, onTestFinished, test } from "vitest";
import { BIN, memory, SCOPE, workspace } from "./support.js";

const QUESTION = "What is my dog's name?";
const BEAGLE = "our beagle, Max";
const ask = async (cli, flags = "") =>
  (await cli.json(`recall ${SCOPE} ${flags}`, { more: [QUESTION] })).map(({ text }) => text);

/** An endpoint to which all texts mean the same, as long as it is given its key. */
async function endpoint() {
  const state = { status: 200, requests: [], url: "" };
  const server = createServer(async (request, response) => {
    const body = await json(request);
    state.requests.push(body);
    const status = request.headers.authorization === "Bearer sk-hidden" ? state.status : 401;
    response.writeHead(status).end(JSON.stringify({ data: body.input.map(() => ({ embedding: [1, 0] })) }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  state.url = `http://127.0.0.1:${server.address().port}/v1?model=tiny`;
  return state;
}

test("reembed sends the endpoint nothing that a restore has brought back", async () => {
  const [cli, { url, requests }] = [workspace({ CASEMEM_LEDGER: "ledger" }), await endpoint()];
  await cli.seed(memory("alice", BEAGLE));
  copyFileSync(cli.path("casemem.db"), cli.path("backup.db"));
  await cli.json("erase-entity alice --tenant acme --yes");
  copyFileSync(cli.path("backup.db"), cli.path("casemem.db"));
  const { stderr } = await cli.run(`reembed --tenant acme --embedder ${url}`);
  expect([stderr, requests]).toEqual([expect.stringContaining("casemem ledger replay"), []]);
});

describe.runIf(await hasModel())("with the real model", () => {
  const env = { CASEMEM_EMBEDDER: "local", CASEMEM_MODEL_CACHE: MODEL_CACHE };

  test("a new process finds a memory by its meaning, until it is erased", async () => {
    const cli = workspace(env);
    for (const text of [BEAGLE, "The invoice is overdue"])
      await cli.json(`remember ${SCOPE}`, { more: [text] });
    expect(await ask(cli)).toEqual([BEAGLE]);
    expect(await ask(cli, `--embedder local:${modelFolder()}`)).toEqual([BEAGLE]);
    await cli.json("erase-entity alice --tenant acme --yes");
    expect(await ask(cli)).toEqual([]);
  });

  test("an MCP client recalls by meaning", async () => {
    const cli = workspace(env);
    const client = new Client({ name: "test", version: "1" });
    const args = [BIN, "mcp", ...SCOPE.split(" ")];
    await client.connect(
      new StdioClientTransport({
        command: process.execPath,
        args,
        cwd: cli.folder,
        env: cli.env,
        stderr: "ignore",
      }),
    );
    onTestFinished(() => client.close());
    for (const text of [BEAGLE, "The invoice is overdue"])
      await client.callTool({ name: "remember", arguments: { text } });
    const { structuredContent } = await client.callTool({ name: "recall", arguments: { query: QUESTION } });
    // The match comes first, and any other fact after it, as the profile.
    expect(structuredContent.memories[0].text).toBe(BEAGLE);
  });
});

test("doctor counts the memories that lack a vector, and reembed gives them one", async () => {
  const server = await endpoint();
  const cli = workspace({ CASEMEM_EMBEDDER_API_KEY: "sk-hidden" });
  const flag = `--embedder ${server.url}&queryPrefix=q:+`;
  await cli.seed(memory("alice", BEAGLE), memory("bob", "likes tea"));
  expect((await cli.json("doctor")).findings).toEqual([]);
  expect(await ask(cli, flag)).toEqual([]);
  expect(server.requests).toMatchObject([{ model: "tiny", input: [`q: ${QUESTION}`] }]);
  expect((await cli.run(`doctor ${flag}`)).stdout).toMatch(/"tiny".*2 of 2\.\n.*casemem reembed.*"acme"/);

  expect(await cli.json(`reembed --tenant acme --entity alice ${flag}`)).toEqual({
    embedded: 1,
    embedder: "tiny",
  });
  expect(await ask(cli, flag)).toEqual([BEAGLE]);
  // Not told of the embedder, it goes by the vectors that it finds.
  expect((await cli.run("doctor")).stdout).toMatch(/"tiny".*1 of 2/);
  await cli.json(`reembed --tenant acme ${flag}`);
  expect((await cli.json(`doctor ${flag}`)).findings).toEqual([]);
});

test("an outage fails a command unless it may go by keywords, and a wrong key always does", async () => {
  const server = await endpoint();
  server.status = 503;
  const cli = workspace({ CASEMEM_EMBEDDER_API_KEY: "sk-hidden" });
  const remember = `remember tea ${SCOPE} --embedder ${server.url}`;
  expect(await cli.run(remember)).toMatchObject({ code: 1, stderr: expect.stringContaining("answered 503") });
  expect(await cli.run(`${remember}&onError=keywords`)).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/^warning: .*answered 503.*reembed/),
  });
  const env = { CASEMEM_EMBEDDER_API_KEY: "sk-wrong" };
  for (const line of [`${remember}&onError=keywords`, `doctor --embedder ${server.url}`]) {
    const { code, stdout, stderr } = await cli.run(line, { env });
    expect([code, stdout + stderr]).toEqual([1, expect.stringContaining("answered 401")]);
    expect(stdout + stderr).not.toContain("sk-wrong");
  }
  expect(await cli.texts()).toEqual(["tea"]);
});

test.each(["sk-hidden", "http://me:sk-hidden@127.0.0.1/v1?model=m", "local?key=sk-hidden"])(
  "the embedder %s is wrong usage, and is not repeated",
  async (value) => {
    const { code, stderr } = await workspace().run(`remember tea ${SCOPE} --embedder ${value}`);
    expect([code, stderr]).toEqual([2, expect.stringContaining("CASEMEM_EMBEDDER_API_KEY")]);
    expect(stderr).not.toContain("sk-hidden");
  },
);

test("a command that embeds nothing loads no model", async () => {
  const cli = workspace({ CASEMEM_EMBEDDER: "local:./missing" });
  await cli.seed(memory("alice", BEAGLE));
  expect((await cli.run(`recall dog ${SCOPE}`)).stderr).toContain("holds no model");
  for (const line of [`recall ${SCOPE}`, "export --tenant acme", "erase-entity alice --tenant acme --yes"])
    expect(await cli.run(line)).toMatchObject({ code: 0 });
});

test("a library's warning is printed as the command's own", async () => {
  const { stderr } = await workspace().run("migrate --print --url postgres://db.invalid/app?colour=red");
  expect(stderr).toMatch(/^warning: .*colour.*\n$/);
});
