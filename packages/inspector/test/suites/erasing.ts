import { readFileSync, writeFileSync } from "node:fs";
import { eraseWithReceipt, recordErasures, replayLedger } from "@casemem/admin";
import { createStorageStore, MemoryTable, runAs } from "@casemem/core";
import { createKey } from "@casemem/server";
import { hasChromium } from "@casemem/test-support/browser";
import { SERVER_SECRET as secret } from "@casemem/test-support/serve";
import { describe, expect, test } from "vitest";
import { ADA, EVERYTHING, inAcme, memory, newLedger, opened } from "../support.js";

const REVIEW = { at: "screen=erasure&entity=ada&ticket=DSR-1" };
const MINE = [memory("One."), memory("Two.")];
const bobs = (text, more = {}) => memory(text, { entityId: "bob", ...more });

describe.skipIf(!hasChromium())("an erasure request", { timeout: 180_000 }, () => {
  test("stops at a ticked mention, spares an unticked one, and marks only what goes", async () => {
    const { page, see, press, type, row, card, dialog, stored } = await opened(
      [
        ...MINE,
        bobs("Ada Quill rang Ada."),
        bobs("Ada Quill, the poet."),
        bobs("Boss.", { factId: "ada-quill" }),
      ],
      REVIEW,
    );
    await type("Names, emails", " , ");
    await press("Find mentions");
    await see("Give at least one name");
    await type("Names, emails", "x".repeat(600));
    await press("Find mentions");
    await see("is past its limit of 512.");
    await type("The id again", "ada");
    await press("Erase 2 memories");
    await see("the search in step 2 has not finished", card("Confirm"));
    await type("Names, emails", "Ada Quill");
    await press("Find mentions");
    await see("factId: ada-quill", row("Boss."));
    expect(await row("rang").locator("> .text mark").allTextContents()).toEqual(["Ada Quill"]);
    await row("poet").getByLabel("Redact").uncheck();
    await press("Find mentions");
    await press("Review");
    await see("Redact 1 mention");
    expect(await row("poet").getByLabel("Redact").isChecked()).toBe(false);

    await type("The id again", "ada");
    await press("Erase 2 memories");
    await see("step 2 has 1 mention ticked and not yet redacted", card("Confirm"));
    expect(await stored()).toHaveLength(5);
    await press("Redact 1 mention");
    await press("Redact", dialog);
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await press("Erase 2 memories");
    await see("Proved:");
    expect(await stored()).toEqual(["Ada Quill, the poet.", "Boss.", "[redacted] rang Ada."]);
  });

  test("is not proved while a hold keeps a mention", async () => {
    const { page, store, see, press, type, card, row, dialog, loseReplyTo } = await opened(
      [...MINE, bobs("Ada Quill rang.")],
      REVIEW,
    );
    await inAcme(() => store.hold({ ...ADA, entityId: "bob", reference: "M-1" }));
    await type("Names, emails", "Ada Quill");
    await press("Find mentions");
    await press("Redact 1 mention");
    await see("A legal hold keeps them in 1 memory", dialog);
    await loseReplyTo("redactMentions");
    await press("Redact", dialog);
    expect(await dialog.getByText("A fresh look").textContent()).toContain("still in 1 memory");
    await press("Redact", dialog);
    await see("1 memory could not be changed. The legal hold M-1 keeps");
    await type("The id again", "ada");
    await press("Erase 2 memories");
    await see(/^Not proved$/);

    await press("Review");
    await see("Ada Quill", row("rang"));
    await page.emulateMedia({ media: "print" });
    expect([await card("Receipt").isVisible(), await row("rang").isVisible()]).toEqual([true, false]);
  });

  test("counts again when asked again, stops at a changed count, and keeps its receipt", async () => {
    const { page, store, see, press, follow, type, card, stored } = await opened(MINE, {
      at: "screen=erasure",
    });
    await type("Person's id", " ada\u200b\t");
    await type("Request's ticket", " DSR-1 ");
    await press("Review");
    await see("Erase 2 memories");
    await inAcme(() => store.store(memory("Three.")));
    await press("Review");
    await see("Erase 3 memories");
    await inAcme(() => store.store(memory("Four.")));
    await type("The id again", "ada ");
    await press("Erase 3 memories");
    await see("the count has changed to 4 memories");
    expect(await stored()).toHaveLength(4);

    await press("Erase 4 memories");
    await see("Proved:");
    await follow("Health");
    await follow("Erasure");
    await press("Show proof");
    await see("result   PROVED", card("Proof"));
    const [download] = await Promise.all([page.waitForEvent("download"), press("Save as text")]);
    expect(readFileSync(await download.path(), "utf8")).toBe(
      await card("Proof").locator("pre").textContent(),
    );
    await page.evaluate("void (print = () => { document.title = 'printed' })");
    await press("Print", card("Receipt"));
    expect(await page.title()).toBe("printed");
    await page.emulateMedia({ media: "print" });
    const facts = await card("Receipt").locator("dd:visible").allTextContents();
    expect(facts.slice(0, 4)).toEqual(["ada", "acme", "4 memories", "DSR-1"]);
  });

  test("for a misspelt id finds nothing, and leads to the id that was meant", async () => {
    const { page, see, press, follow, type } = await opened(MINE, {
      at: "screen=erasure&entity=Ada&ticket=T",
    });
    await type("The id again", "Ada");
    await type("Names, emails", "Typed, and never searched for");
    await press("Erase 0 memories");
    await see("the search in step 2 has not finished");
    await type("Names, emails", "");
    await press("Erase 0 memories");
    await see("Nothing found:");
    expect(await page.locator(".good").count()).toBe(0);
    await follow("Review ada");
    await see("Erase 2 memories");
  });

  test("whose reply is lost has an unknown outcome, and is looked at afresh", async () => {
    const { see, press, type, loseReplyTo } = await opened(MINE, REVIEW);
    await loseReplyTo("eraseWithReceipt");
    await type("The id again", "ada");
    await press("Erase 2 memories");
    await Promise.all([see("Outcome unknown"), see("Nothing is stored under this id now."), see("Erase 0")]);
    await press("Show proof");
    await see("Proved:");
  });

  test("that ends after signing out shows nothing to the next key, nor does Back", async () => {
    const { page, see, press, type, follow } = await opened(MINE, REVIEW);
    await follow("Health");
    await page.goBack();
    const sent = new Promise((resolve) => page.route("**/eraseWithReceipt", resolve));
    await type("The id again", "ada");
    await press("Erase 2 memories");
    const route = await sent;
    await press("Sign out");
    await type("Key", (await createKey({ tenantId: "globex", can: EVERYTHING }, { secret })).key);
    await press("Sign in");
    await see("Nothing is remembered");
    await Promise.all([
      page.waitForEvent("requestfinished", (request) => request === route.request()),
      route.continue(),
    ]);
    await page.goForward();
    await expect.poll(() => new URL(page.url()).hash).toBe("");
    await see("Nothing is remembered");
    await follow("Erasure");
    await see("Give the id");
    expect(await page.evaluate("Object.keys(sessionStorage)")).toEqual(["casemem.key"]);
  });
});

describe.skipIf(!hasChromium())("the health screen", { timeout: 180_000 }, () => {
  test("counts afresh, and shows no old result when the store has gone", async () => {
    const { page, store, see, press, card } = await opened([memory("Old.", { expiresAt: new Date(1) })], {
      at: "screen=health",
      can: [...EVERYTHING, "admin"],
    });
    await see("1 memory", card("retention"));
    await see(/Checked at .* UTC/, card("retention"));
    await inAcme(() => store.purge({ tenantId: "acme", expired: true }));
    await press("Count");
    await see("0 memories", card("retention"));
    await store.close();
    await press("Check again");
    await Promise.all(
      ["ledger", "retention", "Doctor"].map((name) => card(name).getByRole("alert").waitFor()),
    );
    expect(await page.locator(".good, .big").count()).toBe(0);
  });

  test("says that the store was restored, and what that undid, until a replay", async () => {
    const ledger = await newLedger();
    const [live, backup] = [0, 1].map(() => new MemoryTable("table", "table:", { id: "the store" }));
    const recording = recordErasures(createStorageStore(live), { ledger });
    await inAcme(() => recording.storeAll(MINE));
    backup.load(structuredClone(live.dump()));
    await inAcme(() => recording.eraseEntity("ada", "acme"));
    await inAcme(() => recording.hold({ ...ADA, entityId: "bob", reference: "M-1" }));

    const store = createStorageStore(backup);
    const { see, press } = await opened([], { at: "screen=health", store, ledger });
    await Promise.all([
      see("The store was restored"),
      see("replaced, and back"),
      see("A hold is missing: M-1"),
    ]);
    await inAcme(() => replayLedger(store, ledger, { tenantIds: ["acme"] }));
    await press("Check again");
    await Promise.all([see("is back in acme"), see("None has undone")]);
  });

  test("says what it checked, and finds what is back under a hold, in another tenant, or lost from the ledger", async () => {
    const { page, url, store, ledger, see, press, type, card } = await opened(MINE, { at: "screen=health" });
    const asAdmin = (work) => runAs({ tenantId: "ops", crossTenantAdmin: true }, work);
    const eraseAndBringBack = (tenantId) =>
      asAdmin(async () => {
        await store.store(memory("Here.", { tenantId }));
        const { memories } = await store.scan({ tenantId });
        const receipt = await eraseWithReceipt(store, { kind: "eraseEntity", ...ADA, tenantId }, { ledger });
        await store.storeAll(memories);
        return receipt;
      });
    await eraseAndBringBack("globex");
    await press("Check again");
    await Promise.all([see("is back in acme"), see("Only acme was checked.")]);
    const shorter = readFileSync(ledger.path);
    const { ledgerHead } = await eraseAndBringBack("acme");
    await inAcme(() => store.hold({ ...ADA, reference: "M-1" }));
    await press("Check again");
    await see("Erased data is back, and a legal hold keeps it");

    const { key } = await createKey({ tenantId: "acme", can: ["list", "admin"] }, { secret });
    await page.goto(`${url}#key=${key}&screen=health`);
    await see("globex", card("ledger").getByRole("row", { name: "replaced, and back" }));
    writeFileSync(ledger.path, shorter);
    await press("Check again");
    await see("The ledger has lost entries from its end");
    await type("Head on", ledgerHead);
    await press("Check the ledger");
    await see(/truncated/, card("ledger").getByRole("alert"));
  });
});
