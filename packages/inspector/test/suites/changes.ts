import { createKey } from "@casemem/server";
import { hasChromium } from "@casemem/test-support/browser";
import { SERVER_SECRET as secret } from "@casemem/test-support/serve";
import { describe, expect, test } from "vitest";
import { EVERYTHING, inAcme, memory, opened } from "../support.js";

describe.skipIf(!hasChromium())("while a page is open", { timeout: 180_000 }, () => {
  test("a correction brings back nothing that was erased meanwhile", async () => {
    const { page, store, press, row, dialog, stored } = await opened([memory("I live in Lyon.")], {
      at: "entity=ada",
    });
    await press("Correct", row("Lyon"));
    await inAcme(() => store.eraseEntity("ada", "acme"));
    await dialog.getByRole("textbox").fill("I live in Lille.");
    await press("Save");
    await page.getByText(/Saved as|Nothing was saved/).waitFor();
    expect(await stored()).toEqual([]);
  });

  test("a dialog stays until its work has ended, so that a failure is seen", async () => {
    const { page, see, press, dialog } = await opened([memory("Mine.")], { at: "entity=ada" });
    await press("Forget");
    const sent = new Promise((resolve) => page.route("**/eraseWithReceipt", resolve));
    await press("Forget", dialog);
    const route = await sent;
    await page.keyboard.press("Escape");
    await page.keyboard.press("Escape");
    await route.abort();
    await Promise.all([see("Outcome unknown", dialog), see("It still has 1 memory.", dialog)]);
  });

  test("a proof that is asked for again is made anew, and a receipt is not shown to the next key", async () => {
    const { page, store, see, press, type, card } = await opened([memory("Mine.")], {
      at: "screen=erasure&entity=ada&ticket=DSR-1",
    });
    const backup = await inAcme(() => store.scan({ tenantId: "acme" }));
    await type("The id again", "ada");
    await press("Erase 1 memory");
    await see("Proved:");
    await inAcme(() => store.storeAll(backup.memories));
    await press("Show proof");
    await see("Not proved");

    await press("Sign out");
    await page.goBack();
    await type("Key", (await createKey({ tenantId: "acme", can: EVERYTHING }, { secret })).key);
    await press("Sign in");
    await see("Not proved");
    expect(await card("Receipt").count()).toBe(0);
  });

  test("a review of mentions keeps its page, and whom it spared, over a reload", async () => {
    const mentions = Array.from({ length: 12 }, (_, i) => memory("I met Ada.", { entityId: `user-${i}` }));
    const { page, see, press, type } = await opened(mentions, { at: "screen=erasure&entity=ada" });
    await type("Names, emails", "Ada");
    await press("Find mentions");
    await page.getByLabel("Redact").first().uncheck();
    await press("Next");
    await see("11–12 of 12");
    await page.reload();
    await Promise.all([see("11–12 of 12"), see("Redact 11 mentions")]);
  });
});
