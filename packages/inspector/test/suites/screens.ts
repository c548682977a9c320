import { readFileSync } from "node:fs";
import { agentMemory } from "@casemem/agents";
import { postgresStore } from "@casemem/memory-postgres";
import { sqliteStore } from "@casemem/memory-sqlite";
import { sealing } from "@casemem/seal";
import { hasChromium } from "@casemem/test-support/browser";
import { temporaryPath } from "@casemem/test-support/sqlite";
import { optionalServer, startPostgres } from "@casemem/testkit/servers";
import { afterAll, describe, expect, test } from "vitest";
import { ADA, EVERYTHING, inAcme, memory, on, opened } from "../support.js";

const PEOPLE = [
  memory("I live in Lyon.", { factId: "home", createdAt: on("01-10") }),
  memory("I moved to Porto.", { factId: "home", createdAt: on("06-10") }),
  memory("The locker code is 4411.", { createdAt: on("03-01"), expiresAt: on("04-01") }),
  memory("My kettles leak.", { caseId: "leak", createdAt: on("07-01") }),
  memory("Refund sent.", { domain: "tickets", createdAt: on("07-02") }),
  memory("Ada Quill is my neighbour.", { entityId: "bob" }),
  memory("I read about an Ada Quill, the poet.", { entityId: "cy" }),
];

const postgres = hasChromium() ? await optionalServer(startPostgres) : undefined;
afterAll(() => postgres?.stop());
let schemas = 0;
const onPostgres = () =>
  postgresStore({ url: postgres.url, schema: `inspector_${process.pid}_${++schemas}` });

describe.skipIf(!postgres)("in a browser, on Postgres", { timeout: 180_000 }, () => {
  test("a person is found, corrected, exported, held and partly forgotten", async () => {
    const { page, store, see, press, follow, type, card, row, dialog, stored, expectAccessible } =
      await opened(PEOPLE, { store: await onPostgres() });
    await type("Find a person", "neighbour");
    await see("No id contains this.");
    await page.keyboard.press("Enter");
    await see("bob", card("Best matches"));
    await follow("Open neighbour");
    await see("Nothing is stored under this id.");
    await page.goBack();
    await type("Find a person", "AD");
    await see("3 current memories");
    await expectAccessible();
    await follow(/^ada/);
    await see("3 current, 1 superseded, 1 expired");
    await see("expired 1 Apr 2024", row("4411"));
    await see("I live in Lyon.", row("Porto").getByRole("list", { name: "Earlier versions" }));
    await expectAccessible();

    await press("Correct", row("kettles"));
    await dialog.getByRole("textbox").fill("My kettle is mended.");
    await press("Save");
    await see("My kettles leak.", row("mended").getByRole("list"));
    await press("Correct", row("Refund"));
    await dialog.getByRole("textbox").fill("Refund refused.");
    await dialog.getByLabel("never right").check();
    await type("Ticket number", "DSR-3");
    await press("Save");
    await see("The text was replaced.");

    const [download] = await Promise.all([page.waitForEvent("download"), press("Export CSV")]);
    expect(readFileSync(await download.path(), "utf8")).toContain("The locker code is 4411.");

    await press("Place a hold");
    await type("Matter or order", "CASE-7");
    await page.keyboard.press("Enter");
    await see("Covers everything");
    await press("Forget", row("Porto"));
    await see('The legal hold "CASE-7"', dialog);
    expect(await dialog.getByRole("button", { name: "Forget" }).isDisabled()).toBe(true);
    await expectAccessible();
    await page.keyboard.press("Escape");
    await press("Release");
    await press("Release the hold");
    await see("None.", card("Legal holds"));
    expect(await inAcme(() => store.listHolds(ADA))).toEqual([]);

    await press("Forget", row("Porto"));
    await press("Forget", dialog);
    await see("Erased 2 memories.");
    expect((await stored()).filter((text) => !text.includes("Ada"))).toEqual([
      "My kettle is mended.",
      "My kettles leak.",
      "Refund refused.",
      "The locker code is 4411.",
    ]);
  });

  test("a restricted person is still shown, is not recalled, and is again after the release", async () => {
    const { page, store, see, press, follow, type, row, stored } = await opened(
      [memory("My kettle leaks."), memory("A voucher.", { expiresAt: on("04-01") })],
      {
        at: "entity=ada",
        store: await onPostgres(),
      },
    );
    const recalled = () =>
      inAcme(() => store.query({ tenantId: "acme", entityIds: ["ada"], domain: "chat" }));
    await press("Restrict");
    await type("Ticket number", "DSR-5");
    await press("Place the restriction");
    await Promise.all([see("Restricts everything"), see("restricted", row("kettle"))]);
    await see("restricted", row("voucher"));
    expect(await page.locator("article").count()).toBe(2);
    expect([await recalled(), await stored()]).toEqual([[], ["A voucher.", "My kettle leaks."]]);
    await follow("Test recall", row("kettle"));
    await type("The user's message", "kettle");
    await press("Ask");
    await see("Not recalled: restricted");
    await page.getByRole("navigation").getByText("People").click();
    await press("Release");
    await press("Release the restriction");
    await see("Correct", row("kettle"));
    expect(await recalled()).toHaveLength(1);
  });

  test("long lists are paged, and the place outlasts a reload and Back", async () => {
    const numbered = (count, make) =>
      Array.from({ length: count }, (_, i) => make(String(i).padStart(4, "0"), i));
    const { page, see, follow, type } = await opened([
      ...numbered(1010, (n) => memory("Hello.", { entityId: `user-${n}` })),
      ...numbered(30, (n, i) => memory(`Note ${n}`, { createdAt: new Date(+on("02-01") + i) })),
      memory("Long gone.", { createdAt: on("01-01"), expiresAt: on("01-02") }),
    ]);
    await follow("Next");
    await see("25–48 of 1,000 or more");
    await type("Find a person", "user-1009");
    await see("1–1 of 1");
    await type("Find a person", "ada");
    await follow(/^ada/);
    await Promise.all([see("Note 0029"), see("31 memories")]);
    expect(await page.locator("article").count()).toBe(25);
    await follow("Older");
    await see("Note 0000");
    await page.reload();
    await see("Long gone.");
    expect(await page.locator("article").count()).toBe(6);
    await page.goBack();
    await see("Note 0029");
    await page.goBack();
    expect(await page.getByLabel("Find a person").inputValue()).toBe("ada");
  });

  test("a question shows its matches, its reading, the agent's prompt, and why a memory was left out", async () => {
    const { page, store, see, press, follow, type, card, row, expectAccessible } = await opened(PEOPLE, {
      at: "screen=recall",
      store: await onPostgres(),
    });
    const question = "Where do I live, and does my kettle leak?";
    await type("Person's id", "ada");
    await type("The user's message", question);
    await press("Ask");
    await see("shared words", card("Matches"));
    expect(await card("Matches").locator("mark").allTextContents()).toEqual(["kettles", "leak"]);
    await see("where", card("How the question was read"));
    const agent = await inAcme(() => agentMemory(store).recall({ userId: "ada", threadId: "new" }, question));
    expect(await card("The exact prompt").locator("pre").textContent()).toBe(agent.systemPrompt);

    for (const [text, verdict] of [
      ["Refund", "another domain"],
      ["4411", "expired"],
      ["Lyon", "superseded"],
    ]) {
      await follow("Why, or why not?", row(text));
      await see(`Not recalled: ${verdict}`);
    }
    await expectAccessible();
    await type("As of", "2024-05-01");
    await press("Ask");
    await see("It is in the prompt.");
    await page.route("**/summarizeEntity", (route) => route.abort());
    await page.reload();
    await see("I live in Lyon.", card("The exact prompt"));
    await see("Expired or restricted memories cannot be listed.");
  });

  test("on a sealed store, a request ends in a proof that the key was destroyed", async () => {
    const seal = sealing({
      keys: `sqlite:${temporaryPath()}`,
      master: Buffer.alloc(32, 7).toString("base64"),
    });
    const store = await sqliteStore({ path: temporaryPath(), sealing: seal });
    const { see, press, type, card } = await opened(PEOPLE, { at: "screen=erasure", store });
    await type("Person's id", "ada");
    await type("Request's ticket", "DSR-13");
    await press("Review");
    await see("5 memories", card("What would go"));
    await type("The id again", "ada");
    await press("Erase 5 memories");
    await see("Proved: erased, recorded and still absent");
    expect(await card("Proof").locator("pre").textContent()).toMatch(/entity's key\n +Destroyed/);
  });

  test("an erasure request runs from its review to a proof, which a restored memory spoils", async () => {
    const { page, store, see, press, follow, type, card, row, dialog, stored, expectAccessible } =
      await opened(PEOPLE, {
        at: "screen=erasure",
        can: [...EVERYTHING, "admin"],
        store: await onPostgres(),
      });
    const { memories: backup } = await inAcme(() => store.scan(ADA));
    await type("Person's id", "ada");
    await type("Request's ticket", "DSR-12");
    await press("Review");
    await see("5 memories", card("What would go"));
    await type("Names, emails", "Ada Quill, ada@example.com");
    await press("Find mentions");
    await see("[redacted] is my neighbour.");
    await row("poet").getByLabel("Redact").uncheck();
    await expectAccessible();
    await press("Redact 1 mention");
    await press("Redact", dialog);
    await see("Redacted 1 memory.");

    await type("The id again", "Ada");
    expect(await page.getByRole("button", { name: "Erase 5" }).isDisabled()).toBe(true);
    await type("The id again", "ada");
    await press("Erase 5 memories");
    await see("Proved: erased, recorded and still absent");
    expect(await stored()).toEqual(["I read about an Ada Quill, the poet.", "[redacted] is my neighbour."]);
    expect(page.url()).not.toContain("Quill");
    await page.reload();
    await Promise.all([see("DSR-12", card("Receipt")), see("officer", card("Receipt"))]);
    await expectAccessible();
    await page.emulateMedia({ media: "print" });
    expect(await page.locator(":is(button, input, nav):visible").count()).toBe(0);
    await see("erased 5 memories");
    await page.emulateMedia({ media: "screen" });

    await inAcme(() => store.storeAll(backup));
    await page.reload();
    await see("Not proved");
    await follow("Health");
    await Promise.all([see("replaced, and back"), see("Checked at", card("Doctor")), see("0 memories")]);
    await type("Older than", "30");
    await press("Count");
    await see("4 memories", card("retention"));
    await expectAccessible();
    expect(await stored()).toHaveLength(6);
  });
});
