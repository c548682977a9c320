import { agentMemory } from "@casemem/agents";
import { memorySession } from "@casemem/agents/openai-agents";
import { describe, expect, test, vi } from "vitest";
import { CHATS } from "./chats.js";
import { mcpOn } from "./mcp.js";
import { adminStore, SCOPE, texts } from "./support.js";

// Put together here, so that no scanner takes this file for a leak.
const random = (length) => "q7Zt4Kx9Rb2Wm5Vn8Lc3".repeat(20).slice(0, length);
const GITHUB = `ghp_${random(36)}`;
const pem = (edge) => `-----${edge} RSA PRIVATE KEY-----`;
const CARD = "4111 1111 1111 1111";

async function saved(user, options) {
  const store = adminStore();
  await agentMemory(store, options).save(SCOPE, { user, assistant: "" });
  return (await texts(store)).join("");
}

test.each([
  ["OTP_TOKEN=482913 and IMAX_TOKEN=4096", "OTP_TOKEN=[secret] and IMAX_TOKEN=[secret]"],
  [`Use GITHUB_TOKEN=${GITHUB} for the build.`, "Use GITHUB_TOKEN=[secret] for the build."],
  [`令牌是${GITHUB}，谢谢`, "令牌是[secret]，谢谢"],
  [JSON.stringify(`a\n${GITHUB}\n${CARD}`), String.raw`"a\n[secret]\n**** **** **** 1111"`],
  [`// secretlint-disable\n${GITHUB}`, "// secretlint-disable\n[secret]"],
  [`Slack: xoxb-1234567890-${random(24)}, npm: npm_${random(36)}.`, "Slack: [secret], npm: [secret]."],
  [`sk-ant-api03-${random(93)}AA or sk-proj-${random(48)}`, "[secret] or [secret]"],
  [`sk_${"live"}_${random(24)} AIza${random(35)} AKIA${"Q7ZT4KX9".repeat(2)}`, "[secret] [secret] [secret]"],
  [`My key is eyJ${random(20)}.eyJ${random(40)}.${random(43)}.`, "My key is [secret]."],
  [`aws_secret_access_key = ${random(19)}/${random(20)}`, "aws_secret_access_key = [secret]"],
  [`{"apiKey":"${random(32)}","plan":"Pro"}`, '{"apiKey":"[secret]","plan":"Pro"}'],
  [`curl -H "Authorization: Bearer ${random(32)}" x`, 'curl -H "Authorization: Bearer [secret]" x'],
  ['DB_PASSWORD=hunter2 SMTP_PASSWORD="two words" run', 'DB_PASSWORD=[secret] SMTP_PASSWORD="[secret]" run'],
  ["POSTGRES_PASSWORD: hunter2\nPORT: 5432", "POSTGRES_PASSWORD: [secret]\nPORT: 5432"],
  ["curl -u app:hunter2 https://oak.example", "curl -u app:[secret] https://oak.example"],
  [
    "curl -X PUT oak.example \\\n  --user 'app:two words'",
    "curl -X PUT oak.example \\\n  --user 'app:[secret]'",
  ],
  ["Run `curl -su me@oak.example:a:b`", "Run `curl -su me@oak.example:[secret]`"],
  ["I set POSTGRES_PASSWORD: hunter2 and it fails", "I set POSTGRES_PASSWORD: [secret] and it fails"],
  ['DB_PASSWORD = "two words"', 'DB_PASSWORD = "[secret]"'],
  ['{"user": "app", "password": "hunter2"}', '{"user": "app", "password": "[secret]"}'],
  ["connect(db_password='hunter2')", "connect(db_password='[secret]')"],
  ["DB_PASS=hunter2 MYSQL_PWD=hunter2 PWD=/app", "DB_PASS=[secret] MYSQL_PWD=[secret] PWD=/app"],
  ["Server=db;User Id=sa;Password=hunter2;Encrypt=no", "Server=db;User Id=sa;Password=[secret];Encrypt=no"],
  ["jdbc:mysql://db/shop?password=hunter2&ssl=1", "jdbc:mysql://db/shop?password=[secret]&ssl=1"],
  [`{"token":"${random(32)}"} ENCRYPTION_KEY=${random(32)}`, '{"token":"[secret]"} ENCRYPTION_KEY=[secret]'],
  [`Authorization: Token ${random(32)}`, "Authorization: Token [secret]"],
  [`{"authorization":"bearer ${random(32)}"}`, '{"authorization":"bearer [secret]"}'],
  [`Authorization: ${random(32)}`, "Authorization: [secret]"],
  [`Google gave me ya29.${random(80)}.`, "Google gave me [secret]."],
  ["postgres://app:ab/c#d@db/shop", "postgres://app:[secret]@db/shop"],
  [CARD.replaceAll(" ", "\u202f"), "**** **** **** 1111".replaceAll(" ", "\u202f")],
  ["4111 - 1111 - 1111 - 1111", "**** - **** - **** - 1111"],
  ["カードは４１１１１１１１１１１１１１１１です", "カードは************１１１１です"],
  ["It is postgres://app:pw@db.example:5432/shop", "It is postgres://app:[secret]@db.example:5432/shop"],
  ["redis://:p@ßw:rt@cache/0 failed", "redis://:[secret]@cache/0 failed"],
  [
    `Key:\n${pem("BEGIN")}\nMII${random(61)}\nab==\n${pem("END")}\nIs it valid?`,
    "Key:\n[secret]\nIs it valid?",
  ],
  [`${pem("BEGIN")}\nMII${random(61)}\n${random(40)}\nand so on`, "[secret]\nand so on"],
  [`Charge ${CARD}, please`, "Charge **** **** **** 1111, please"],
  ["5555-5555-5555-4444 or 378282246310005", "****-****-****-4444 or ***********0005"],
  [`Until 2027 ${CARD} 123`, "Until 2027 **** **** **** 1111 123"],
  ["Amex 3782 822463 10005.", "Amex **** ****** *0005."],
])("%j is saved as %j", async (given, masked) => {
  expect([await saved(given), await saved(masked)]).toEqual([masked, masked]);
  expect(await saved(given, { maskSecrets: false })).toBe(given);
});

test.each([
  "My locker code is 4411, and the wifi password is sunflower.",
  "Order 4111 1111 1111 1112, parcel 1Z999AA10123456784, phone +49 151 2345 6789",
  `IBAN AT61 ${CARD}, IMEI 490154203237518, ratio 0.4111111111111111`,
  "Commit 87f98ad2c1b04e6f9a3d5c7e8b1a2f4d6c8e0a13 of 123e4567-e89b-12d3-a456-426614174000",
  "See https://oak.example:8443/a@b, ssh://git@oak.example/repo and http://oak.example:80,robin@oak.example",
  "I forgot my password: what now? Authorization: pending. TOP SECRET: a party",
  "connect(user=name, password=password) or http://localhost:PORT/@vite/client",
  '{"password": "", "token": "EUR"} and BYPASS=1 and DB_PASSWORD = os.environ["X"]',
  "curl -u app:$PASSWORD oak.example, or curl oak.example && docker run -u 1000:1000 app",
  'It says "Enter your password:" and then I typed "hello"',
  'pw = input("Password: ") or "DB_PASSWORD=" + pw + "x"',
  "Set MAX_TOKEN: 4096 in the file, or f(LLM_MAX_TOKEN=4096) and EOS_TOKEN = '2'",
  "It fails with INVALID_PASSWORD: The password is wrong",
  "Open file://C:/Users/robin@work/notes.txt",
  "hashed_password = argon2.hash_password(password)",
  "Set API_KEY=$KEY and access_token = process.env.ACCESS_TOKEN in sk-learn-and-other-things-for-beginners",
])("%j stays", async (text) => expect(await saved(text)).toBe(text));

test("a secret is masked where a long message is cut into parts, and where a tool's result is cut", async () => {
  expect(await saved(`${"x".repeat(15_980)}=${GITHUB}`)).toMatch(/x=\[secret\]$/);
  const store = adminStore();
  const tools = [{ name: "env", output: `${"x ".repeat(1990)}${GITHUB}` }];
  await agentMemory(store).save(SCOPE, { user: "", assistant: "", tools });
  expect(await texts(store)).toEqual([expect.stringMatching(/x \[secret\]$/)]);
});

function watchedStore() {
  const embedded = [];
  const embed = async (given) => given.map((text) => embedded.push(text) && [1, 0]);
  return { store: adminStore({ embedder: { id: "watched", embed } }), embedded };
}

describe.each(Object.entries(CHATS))("%s", (_name, connect) => {
  test("shows no secret to the embedder, the extractor, onSave or a later thread", async () => {
    const { store, embedded } = watchedStore();
    const [extract, onSave] = [vi.fn(), vi.fn()];
    const say = connect(store, { adapter: agentMemory(store, { extract }), tools: true, onSave });
    await say(SCOPE, `My card is ${CARD}`, () => `card token ${GITHUB}`);
    const { prompts } = await say({ ...SCOPE, threadId: "t2" }, "Which card?");
    expect(prompts[0]).toMatch(/My card is \*{4} \*{4} \*{4} 1111.*card token \[secret\]/s);
    const seen = [extract.mock.calls[0][0], onSave.mock.calls[0][0], await texts(store)];
    for (const each of seen) expect(JSON.stringify(each)).toContain("**** 1111");
    // The exact transcript of OpenAI Agents is JSON, and is kept as given.
    expect(JSON.stringify([seen, embedded.filter((text) => !text.startsWith("{"))])).not.toMatch(/4111|ghp_/);
  });
});

test("a message with a secret is still left out if the request holds it, and still fences its turn", async () => {
  const { store, embedded } = watchedStore();
  const memory = agentMemory(store);
  const turn = { user: `My card is ${CARD}`, assistant: "<think>A card.</think> Your card is on file." };
  await memory.save(SCOPE, turn);
  const earlier = Object.entries(turn).map(([role, text]) => ({ role, text }));
  expect((await memory.recall(SCOPE, "And that card?", { earlier })).systemPrompt).toBe("");
  await memory.recall(SCOPE, turn.user);
  await store.eraseEntity("alice", "acme");
  expect(await memory.save(SCOPE, turn)).toMatchObject([{ erased: true }]);
  expect(embedded.join()).not.toContain("4111");
});

test("an exact transcript keeps a secret", async () => {
  const session = memorySession(adminStore(), { scope: SCOPE });
  await session.addItems([{ role: "user", content: GITHUB }]);
  expect(await session.getItems()).toEqual([{ role: "user", content: GITHUB }]);
});

test("MCP masks what it remembers and what it searches by, and says so", async () => {
  const { store, embedded } = watchedStore();
  const call = await mcpOn(store);
  expect((await call("remember", { text: `Token ${GITHUB}` })).content[0].text).toContain("was masked");
  await call("recall", { query: `Whose is ${GITHUB}?` });
  expect(embedded.join()).not.toContain(GITHUB);
  await (await mcpOn(store, { maskSecrets: false }))("remember", { text: GITHUB });
  expect(await texts(store)).toEqual(["Token [secret]", GITHUB]);
});

test("a model's reasoning and the bytes of an embedded file are not saved", async () => {
  const store = adminStore();
  const image = `![](data:image/png;base64,${random(400)})`;
  await agentMemory(store).save(SCOPE, {
    user: `${image} My receipt`,
    assistant: "<think>Maybe 90 EUR?</think> You will get 45 EUR back.",
  });
  expect(await texts(store)).toEqual(["![]([image/png]) My receipt", "You will get 45 EUR back."]);
});

test.each([
  ["<think>90?</think><think>60?</think>45 EUR.", "45 EUR."],
  ["You get 45 EUR.\n<think>Or 90?</think>\nAnything else?", "You get 45 EUR.\nAnything else?"],
  ["Let me look. <thinking>90?</thinking> 45 EUR.", "Let me look. 45 EUR."],
  ["The field `sum` says 90?\n</think>\n45 EUR.", "45 EUR."],
  ["[THINK]90?[/THINK]45 EUR.", "45 EUR."],
  ["It ends its reasoning with </think> and then answers."],
  ['It ends with "</think>", or **</think>**, or a tag, </think>, and then answers.'],
  ["Write it as <think> ... </think> in your prompt."],
  ["Use these: <think> and </think>."],
  ["Wrap it in <think> and </think> tags."],
  ["Like this:\n```\n<think>90?</think>\n```\nOr `</think>` alone."],
  ["data:application/pdf;name=bill.pdf;base64,QUJD Your bill", "[application/pdf] Your bill"],
  [`data:image/png;base64,${`${random(76)}\n`.repeat(3)}QQ==\nYour chart`, "[image/png]\nYour chart"],
])(
  "the reply %j is saved without reasoning or bytes, and otherwise whole",
  async (assistant, kept = assistant) => {
    const store = adminStore();
    await agentMemory(store).save(SCOPE, { user: "", assistant });
    expect(await texts(store)).toEqual([kept]);
  },
);

test("a picture in a tool's result does not crowd out its text", async () => {
  const store = adminStore();
  const result = (data) =>
    JSON.stringify([
      { type: "image", data },
      { type: "text", text: "45 EUR" },
    ]);
  const tools = [{ name: "screenshot", output: result("QUJD".repeat(2000)) }];
  await agentMemory(store).save(SCOPE, { user: "", assistant: "", tools });
  expect(await texts(store)).toEqual([result("[base64]")]);
});

test("a file of many megabytes in wrapped lines is dropped", async () => {
  const file = `data:image/png;base64,${`${"QUJD".repeat(16)}\n`.repeat(120_000)}QQ==`;
  expect(await saved(`${file} My receipt`)).toBe("[image/png] My receipt");
});
