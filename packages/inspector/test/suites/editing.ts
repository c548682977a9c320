import { verifyLedger } from "@casemem/admin";
import { inMemoryStore } from "@casemem/memory-inmem";
import { hasChromium } from "@casemem/test-support/browser";
import { describe, expect, test } from "vitest";
import { ADA, inAcme, memory, on, opened } from "../support.js";

const PERSON = { at: "entity=ada" };
const SAID = memory("We moved to Lyon in May.", { memoryId: "said", createdAt: on("01-01") });
const DRAWN = memory("Lives in Lyon", { factId: "home", sourceId: "said", createdAt: on("01-02") });

describe.skipIf(!hasChromium())("a person's page", { timeout: 180_000 }, () => {
  test("saves a changed text once, though its reply is lost, and the correction keeps its source", async () => {
    const { see, press, row, dialog, stored, loseReplyTo } = await opened([SAID, DRAWN], PERSON);
    await press("Correct", row("Lives in"));
    await dialog.getByRole("textbox").fill("Lives in Lyon\n");
    expect(await dialog.getByRole("button", { name: "Save" }).isDisabled()).toBe(true);
    await dialog.getByRole("textbox").fill("Lives in Lille");
    await loseReplyTo("store");
    await press("Save");
    await Promise.all([see("Outcome unknown", dialog), see("The new text is saved.", dialog)]);
    await press("Save");
    await see("Saved as the current version.");
    expect(await stored()).toEqual(["Lives in Lille", "Lives in Lyon", SAID.text]);

    await press("Forget", row("We moved"));
    await see("Lives in Lille", dialog);
    await press("Forget", dialog);
    await see("Erased 3 memories.");
    expect(await stored()).toEqual([]);
  });

  test("replaces a wrong text for good, though its reply is lost, and warns of what was drawn from it", async () => {
    const { store, ledger, see, press, type, row, card, dialog, stored, loseReplyTo } = await opened(
      [SAID, DRAWN],
      PERSON,
    );
    const { memories: backup } = await inAcme(() => store.scan(ADA));
    await press("Correct", row("We moved"));
    await dialog.getByRole("textbox").fill("We moved to Lille in May.");
    await dialog.getByLabel("never right").check();
    await type("Ticket number", "DSR-9");
    await loseReplyTo("rectifyMemory");
    await press("Save");
    await see("The new text is saved.", dialog);
    await press("Save");
    await Promise.all([see("may repeat the wrong text: 1 memory"), see("DSR-9", card("Receipt"))]);
    expect(await stored()).toEqual([DRAWN.text, "We moved to Lille in May."]);
    await press("Correct", row("Lives in"));
    await press("Cancel");
    await see("DSR-9", card("Receipt"));
    await inAcme(() => store.storeAll(backup));
    expect((await inAcme(() => verifyLedger(store, ledger, { tenantIds: ["acme"] }))).ok).toBe(false);
  });

  test("shows all that forgetting an old version takes, and the source that stays", async () => {
    const { store, see, press, row, card, dialog, stored } = await opened(
      [SAID, { ...DRAWN, expiresAt: on("02-01") }, memory("Moved to Porto", { factId: "home" })],
      PERSON,
    );
    await see("expired 1 Feb");
    await press("Forget", row("Lives in"));
    await Promise.all([see("Moved to Porto", card("What goes")), see(SAID.text, card("What stays"))]);
    await inAcme(() => store.store(memory("Moved to Graz", { factId: "home" })));
    await press("Forget", dialog);
    await Promise.all([see("Nothing was erased", dialog), see("Moved to Graz", card("What goes"))]);
    await press("Forget", dialog);
    await see("Erased 3 memories.");
    expect(await stored()).toEqual([SAID.text]);
  });

  test("places one hold though its reply is lost, and says how much each covers", async () => {
    const { store, see, press, type, card, row, dialog, loseReplyTo } = await opened(
      [memory("A.", { domain: "tickets" }), memory("B.", { domain: "tickets ", caseId: "7\u200b" })],
      PERSON,
    );
    await see("tickets\\u{20} / 7\\u{200b}", row("B."));
    await see("tickets\\u{20}", card("What is stored"));
    await press("Place a hold");
    await type("Matter or order", "M-1");
    await type("Only this domain", "tickets ");
    await loseReplyTo("hold");
    await press("Place the hold");
    await Promise.all([see("Outcome unknown", dialog), see("The hold is in place.", dialog)]);
    await press("Place the hold");
    await dialog.waitFor({ state: "detached" });
    await see("That is 1 memory now.");
    expect(await inAcme(() => store.listHolds(ADA))).toMatchObject([{ domain: "tickets" }]);
    await press("Place a hold");
    await type("Matter or order", "M-2");
    await type("Only this domain", "ticket");
    await press("Place the hold");
    await see("That is no memory now. Check the spelling.");
  });

  test("turns back from a page whose only row is forgotten", async () => {
    const notes = Array.from({ length: 51 }, (_, i) => memory(`Note ${i}.`, { createdAt: new Date(i) }));
    const { see, press, follow, row, dialog } = await opened(notes, PERSON);
    await follow("Older");
    await see("Note 25.");
    await follow("Older");
    await press("Forget", row("Note 0."));
    await press("Forget", dialog);
    await Promise.all([see("Erased 1 memory."), see("Note 25."), see("Note 1.")]);
  });

  test("shows a match deep in a long text, filters the expired by words, and fits a thumb", async () => {
    const family = "👨‍👩‍👧";
    const long = `x${family.repeat(250)} the kettle leaks ${"and so on ".repeat(100)}`;
    const { page, see, press, type, row } = await opened(
      [long, "Two kettles were sent.", "The voucher."].map((text, i) =>
        memory(text, i === 0 ? {} : { expiresAt: new Date(1) }),
      ),
      PERSON,
    );
    await see("The voucher.");
    expect(await row(family).locator(".text").textContent()).toMatch(
      new RegExp(`^x(${family})+… Show all`, "u"),
    );
    await type("With the words", "the leaking kettle");
    await press("Filter");
    await Promise.all([see("kettle leaks"), see("Two kettles")]);
    expect(await page.locator("article").count()).toBe(2);
    await press("Show all");
    expect(await row(family).textContent()).toContain(long);
    await press("Show less");
    expect(await row(family).textContent()).not.toContain(long);

    await page.setViewportSize({ width: 360, height: 800 });
    for (const action of await row(family).locator(".actions > *").all())
      expect((await action.boundingBox()).height).toBeGreaterThanOrEqual(44);
  });

  test("gives Arabic its own direction in the Correct box and in the prompt", async () => {
    const { page, press, follow, type, card, dialog } = await opened([memory("أسكن في القاهرة.")], PERSON);
    const directionOf = (element) => element.evaluate((node) => getComputedStyle(node).direction);
    await press("Correct");
    expect(await directionOf(dialog.getByRole("textbox"))).toBe("rtl");
    await page.keyboard.press("Escape");
    await follow("Test recall");
    await type("The user's message", "القاهرة");
    await press("Ask");
    expect(await directionOf(card("The exact prompt").getByText("أسكن"))).toBe("rtl");
  });
});

describe.skipIf(!hasChromium())("a test of recall", { timeout: 180_000 }, () => {
  test("asks the domain that the person has, and says that nothing expired is recalled", async () => {
    const support = { domain: "support", createdAt: on("01-01") };
    const { see, press, follow, type, card, row } = await opened(
      [memory("The kettle leaks.", support), memory("Code 4411.", { ...support, expiresAt: on("04-01") })],
      { at: "screen=recall&entity=ada&q=kettle" },
    );
    await see("The kettle leaks.", card("Matches"));
    await type("The user's message", "code");
    await type("As of", "2024-03-01");
    await press("Ask");
    await see("Nothing that has expired is ever recalled", card("Matches"));
    await follow("Why, or why not?", row("4411"));
    await see("Not recalled: expired");
  });

  test("asks the memory's own domain, and advises reembed where it lacks a vector", async () => {
    const embedder = { id: "tiny", embed: async (texts) => texts.map(() => [1, 0]) };
    const store = inMemoryStore({ embedder });
    const { see, press, follow, type, row } = await opened(
      [
        memory("Hello."),
        memory("The kettle leaks.", { domain: "support", embedding: { id: "old", vector: [0, 1] } }),
      ],
      { ...PERSON, store },
    );
    await follow("Test recall", row("kettle"));
    await type("The user's message", "appliance");
    await press("Ask");
    await Promise.all([see("Not recalled: no shared word"), see("casemem reembed")]);
  });
});
