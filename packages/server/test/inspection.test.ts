import { expect, test } from "vitest";
import { memory, served } from "./support.js";

const ada = { tenantId: "acme", entityId: "ada" };

async function seeded(options?) {
  const server = await served(options);
  await server.seed(
    memory("I live in Lyon", { memoryId: "home", caseId: "t1", createdAt: new Date("2024-01-01") }),
    memory("I moved to Porto", { factId: "home", caseId: "t2" }),
    memory("The code is 4411", { memoryId: "code", domain: "notes", expiresAt: new Date("2024-06-01") }),
  );
  return server;
}

test("a summary counts each state, and has text only for a key that can read", async () => {
  const { client } = await seeded();
  const summary = async (can) => (await (await client({ can }))("summarizeEntity", ada)).result;
  expect(await summary(["read"])).toMatchObject({
    ...{ memories: 3, current: 1, superseded: 1, expired: 1, cases: 2 },
    byDomain: [
      { domain: "chat", memories: 2 },
      { domain: "notes", expired: 1 },
    ],
    byCase: [{ caseId: "t2" }, { caseId: "t1", superseded: 1 }],
    newestExpired: [{ text: "The code is 4411" }],
  });
  expect(await summary(["list"])).toMatchObject({ memories: 3, newestExpired: [{ text: "" }] });
});

test("a key that cannot read learns no text from a question or a preview", async () => {
  const call = await (await seeded()).client({ can: ["list", "forget"] });
  expect(await call("summarizeEntity", { ...ada, question: "4411" })).toMatchObject({
    code: "PERMISSION_DENIED",
  });
  const { result } = await call("previewErasure", {
    kind: "eraseFact",
    ...ada,
    domain: "chat",
    factId: "home",
  });
  expect(result).toMatchObject({ count: 2, memories: [{ text: "" }, { text: "" }] });
});

test("a verdict tells a key nothing of a domain beyond it", async () => {
  const { client } = await seeded({ language: "french" });
  const asked = { ...ada, domain: "chat", question: "le code", memoryId: "code" };
  const explain = async (grant) => (await (await client(grant))("explainRecall", asked)).result;
  expect(await explain({ can: ["read"] })).toMatchObject({
    reading: { ignored: ["le"] },
    verdict: { reason: "other-domain" },
  });
  expect((await explain({ can: ["read"], domains: ["chat"] })).verdict.reason).toBe("not-found");
});

test("only an admin checks the ledger against every tenant", async () => {
  const call = await (await seeded()).client({ can: ["list"] });
  expect(await call("verifyLedger", {})).toMatchObject({ code: "PERMISSION_DENIED" });
});
