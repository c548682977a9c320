import { optionalServer, startPostgres } from "@casemem/testkit/servers";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { open, QUERY, SCOPE, sql, texts, uniqueName } from "./support.js";

const server = await optionalServer(startPostgres);
afterAll(() => server?.stop());

const DAY = 86_400_000;
const ago = (days) => new Date(Date.now() - days * DAY);

async function native(inputs, options = {}) {
  const schema = uniqueName();
  onTestFinished(() => sql(server.url, `DROP SCHEMA ${schema} CASCADE`));
  await (await open({ url: server.url, schema })).storeAll(inputs.map((input) => ({ ...SCOPE, ...input })));
  const store = await open({ url: server.url, schema, search: "native", ...options });
  return {
    store,
    ask: async (question, more = {}) => texts(await store.query({ ...QUERY, question, ...more })),
  };
}

describe.skipIf(!server)("native search", () => {
  const drinks = [
    { text: "drinks green tea daily" },
    { text: "tea makes her green" },
    { text: "black coffee" },
  ];

  it("matches any word of a question without operators, best first", async () => {
    const { ask } = await native(drinks);
    expect(await ask("Does she drink coffee with green tea?")).toEqual([
      "drinks green tea daily",
      "black coffee",
      "tea makes her green",
    ]);
    expect(await ask("milk - coffee")).toEqual(["black coffee"]);
    expect(await ask(undefined)).toEqual(["black coffee", "tea makes her green", "drinks green tea daily"]);
  });

  it("understands quotes, or and minus", async () => {
    const { ask } = await native(drinks);
    expect(await ask('"green tea"')).toEqual(["drinks green tea daily"]);
    expect((await ask("daily or coffee")).sort()).toEqual(["black coffee", "drinks green tea daily"]);
    expect(await ask("tea -daily")).toEqual(["tea makes her green"]);
    expect(await ask("-tea")).toEqual(["black coffee"]);
  });

  it("finds with operators what it finds without: in any script or language, and in identifiers", async () => {
    const [beijing, shanghai, horses, budget, wifi] = [
      "我在北京工作",
      "我在上海工作",
      "Les chevaux sont dans le pré",
      "IT budget approved",
      "parseInvoiceDate needs Wi-Fi",
    ];
    const { ask } = await native(
      [beijing, shanghai, horses, budget, wifi, "marketing budget"].map((text) => ({ text })),
    );
    const answers = {
      '"北京"': [beijing],
      "工作 -北京": [shanghai],
      "cheval or poney": [horses],
      '"IT budget"': [budget],
      "the budget -IT": ["marketing budget"],
      "wifi invoice -router": [wifi],
    };
    for (const [question, expected] of Object.entries(answers))
      expect.soft(await ask(question), question).toEqual(expected);
  });

  it.for(["", "the", "'); DROP TABLE x; --", "a & b | !c:*", "\0", "\\", `${"-".repeat(99)} or x`, '""'])(
    "finds nothing for %j",
    async (question) => {
      expect(await (await native(drinks)).ask(question)).toEqual([]);
    },
  );

  it("keeps to the scope and applies every filter before the limit", async () => {
    const { ask } = await native([
      { text: "tea wanted", caseId: "c", attributes: { kind: "a", odd: "\0" }, createdAt: ago(5) },
      ...Array.from({ length: 30 }, (_, i) => ({ text: `tea tea ${i}`, createdAt: ago(i % 2 ? 9 : 1) })),
      { text: "tea gone", caseId: "c", createdAt: ago(5), expiresAt: ago(1) },
      ...[{ tenantId: "globex" }, { entityId: "bob" }, { domain: "mail" }].map((other) => ({
        text: "tea foreign",
        caseId: "c",
        ...other,
      })),
    ]);
    for (const filter of [{ caseId: "c" }, { attributes: { kind: "a" } }, { since: ago(6), until: ago(4) }]) {
      expect(await ask("tea", { ...filter, limit: 2 })).toEqual(["tea wanted"]);
    }
    expect(await ask("foreign", { entityIds: ["ann", "bob"] })).toEqual(["tea foreign"]);
  });

  it("orders by time and by salience", async () => {
    const { ask } = await native([
      { text: "tea old", createdAt: ago(30) },
      { text: "tea minor", createdAt: ago(1), importance: 0.2 },
      { text: "tea nil", createdAt: ago(0), importance: 0 },
    ]);
    expect(await ask("tea", { order: "chronological" })).toEqual(["tea nil", "tea minor", "tea old"]);
    expect(await ask("tea", { order: "salience" })).toEqual(["tea old", "tea minor", "tea nil"]);
  });

  it("stems in the configured language", async () => {
    expect(await (await native([{ text: "zwei Häuser" }], { language: "german" })).ask("Haus")).toEqual([
      "zwei Häuser",
    ]);
  });

  it("stores the richest text, and takes a question at the limit", async () => {
    const { store, ask } = await native([]);
    const words = Array.from({ length: 170_000 }, (_, i) => `w${i.toString(36)}`);
    await store.store({ ...SCOPE, text: words.join(" ") });
    for (const question of [words.at(-1), words.join(" ").slice(0, 65_536)])
      expect(await ask(question)).toHaveLength(1);
  });

  it("takes no operators from a loose question", async () => {
    const { ask } = await native(drinks);
    expect(await ask('"green tea" -daily', { match: "loose" })).toHaveLength(2);
  });
});
