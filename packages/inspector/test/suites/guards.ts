import { redisStore } from "@casemem/memory-redis";
import { revokeKey } from "@casemem/server";
import { hasChromium } from "@casemem/test-support/browser";
import { optionalServer, startLocalRedis } from "@casemem/testkit/servers";
import { describe, expect, onTestFinished, test } from "vitest";
import { memory, opened } from "../support.js";

describe.skipIf(!hasChromium())("in a browser", { timeout: 180_000 }, () => {
  test("markup in a memory, an id or an attribute shows as typed", async () => {
    const markup = (name) => `<img src=x alt="${name}"><b>&amp; #${name}=%41</b>`;
    const [text, entityId, domain, caseId, memoryId, name, value] = [
      "text",
      "entity",
      "domain",
      "case",
      "id",
      "name",
      "value",
    ].map(markup);
    const { page, see, press, follow, type, card } = await opened([
      memory(text, { entityId, domain, caseId, memoryId, attributes: { [name]: value } }),
    ]);
    await follow(entityId);
    await follow(caseId);
    await see("Show all");
    await press("Details");
    const shown = await page.locator("main").textContent();
    for (const typed of [text, entityId, domain, caseId, memoryId, name, value])
      expect(shown).toContain(typed);
    expect(await page.locator("img, b").count()).toBe(0);

    await follow("Test recall");
    await type("Domain", domain);
    await type("The user's message", "<b>img</b>");
    await press("Ask");
    await see(JSON.stringify(text), card("The exact prompt"));
    expect(await card("Matches").locator(".text").textContent()).toBe(text);
    expect(await page.locator("img, b").count()).toBe(0);
  });

  test("ids that differ in what cannot be seen are told apart, and can be confirmed", async () => {
    const { page, see, press, follow, type, card, stored } = await opened(
      ["a b", "a b ", "a\nb"].map((entityId) => memory(JSON.stringify(entityId), { entityId })),
    );
    await see("1–3 of 3");
    expect(await page.locator(".tiles strong").allInnerTexts()).toEqual(["a\\u{a}b", "a b", "a b\\u{20}"]);
    await follow("u{a}");
    await follow("Erase…");
    await type("The id again", "a\\u{a}b");
    await type("Ticket number", "DSR-1");
    await press("Erase 1 memory");
    await see("a\\u{a}b", card("Receipt"));
    expect(await stored()).toEqual(['"a b "', '"a b"']);
  });

  test("a key for one domain sees, corrects and forgets only there", async () => {
    const { page, see, press, follow, dialog, stored } = await opened(
      [memory("Mine.", { domain: "tickets" }), memory("Private.")],
      { can: ["read", "write", "forget", "list", "hold"], grant: { domains: ["tickets"] } },
    );
    await see("1 current memory");
    await follow(/^ada/);
    await Promise.all([see("1 memory"), see("None."), see("Mine.")]);
    expect(await page.locator("nav a").allTextContents()).toEqual(["People", "Recall"]);
    await press("Correct");
    await dialog.getByRole("textbox").fill("Ours.");
    await press("Save");
    await see("1 superseded");
    await page.getByRole("button", { name: "Forget" }).first().click();
    await press("Forget", dialog);
    await see("Erased 2 memories.");
    expect(await stored()).toEqual(["Private."]);
  });

  test("the key stays out of URLs and lasting storage, and one that is refused leads back to signing in", async () => {
    const { page, store, url, key, keyId, response, requests, see, press, type, expectAccessible } =
      await opened([]);
    await see("Nothing is remembered in this tenant yet.");
    expect(response.headers()).toMatchObject({
      "cache-control": "no-store",
      "content-security-policy": expect.stringMatching(/^default-src 'none'; script-src 'sha256-[^ ]+';/),
    });
    expect(page.url()).not.toContain(key);
    expect(await page.context().storageState({ indexedDB: true })).toEqual({ cookies: [], origins: [] });

    await press("Sign out");
    expect(await page.evaluate("sessionStorage.length")).toBe(0);
    await type("Key", "ключ");
    await press("Sign in");
    await see("That is not a key.");
    await expectAccessible();
    await type("Key", key);
    await page.keyboard.press("Enter");
    await see("Nothing is remembered");
    await revokeKey(store, keyId);
    await page.reload();
    await see(/revoked/, page.getByRole("alert"));
    expect(await page.evaluate("sessionStorage.length")).toBe(0);
    expect(requests.filter((each) => !each.startsWith(`${url}/`) || each.includes(key))).toEqual([]);
  });

  test("a key that may erase but not read sees counts and no text", async () => {
    const { page, see, press, follow, type, stored } = await opened(
      [memory("A secret.", { attributes: { note: "secret too" } }), memory("Kept.", { entityId: "bob" })],
      { can: ["erase", "list"], at: "entity=ada" },
    );
    await Promise.all([see("1 memory"), see("This key cannot read text."), see("None.")]);
    expect(await page.locator("nav a").allTextContents()).toEqual(["People", "Erasure", "Health"]);
    expect(await page.locator("main button").allTextContents()).toEqual(["Details"]);
    await press("Details");
    await see("id: ");
    expect(await page.locator("main").textContent()).not.toContain("secret");
    await follow("Erase…");
    await type("The id again", "ada");
    await type("Ticket number", "DSR-1");
    await press("Erase 1 memory");
    await see("Proved:");
    expect(await stored()).toEqual(["Kept."]);
  });

  test("a key that reads one person is offered nothing else, whatever the link says", async () => {
    const { page, see } = await opened([memory("Mine."), memory("Theirs.", { entityId: "bob" })], {
      can: ["read"],
      grant: { entityId: "ada" },
      mount: "/memory",
      at: "screen=erasure&entity=bob&tenant=globex",
    });
    await see("Mine.");
    expect(await page.locator("nav a").allTextContents()).toEqual(["People", "Recall"]);
    expect(await page.locator("main button").allTextContents()).toEqual([
      "Export CSV",
      "Export JSONL",
      "Filter",
      "Details",
    ]);
  });

  test("a stopped backend or server shows as an error, and never as an empty store", async ({ skip }) => {
    const redis = await optionalServer(() =>
      startLocalRedis({ settings: { appendonly: "yes", appendfsync: "always" } }),
    );
    if (!redis) return skip();
    onTestFinished(() => redis.stop());
    const store = await redisStore({ url: redis.url, timeoutMs: 3000 });
    const { page, see, follow, card, close, stored } = await opened([memory("Still here.")], { store });
    await see("1 current memory");
    await redis.crash();
    await follow(/^ada/);
    const alert = card("Timeline").getByRole("alert");
    await see(/redis/i, alert);
    expect(await page.locator(".empty").count()).toBe(0);

    await redis.start();
    await expect.poll(() => stored(), { timeout: 30_000 }).toEqual(["Still here."]);
    await alert.getByRole("button", { name: "Try again" }).click();
    await see("Still here.");
    await close(0);
    await follow("People");
    await see("The server cannot be reached.");
  });
});
