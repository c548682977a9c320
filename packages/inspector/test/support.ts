import { openLedger } from "@casemem/admin";
import { runAs } from "@casemem/core";
import { inMemoryStore } from "@casemem/memory-inmem";
import { createKey, memoryServer } from "@casemem/server";
import { listen } from "@casemem/server/internal";
import { hasChromium, launchChromium } from "@casemem/test-support/browser";
import { SERVER_SECRET as secret } from "@casemem/test-support/serve";
import { temporaryPath } from "@casemem/test-support/sqlite";
import axe from "axe-core";
import { afterAll, expect, onTestFinished } from "vitest";

export const ADA = { tenantId: "acme", entityId: "ada" };
export const EVERYTHING = ["read", "write", "forget", "erase", "list", "hold"];
export const memory = (text, more = {}) => ({ ...ADA, domain: "chat", text, ...more });
export const on = (day) => new Date(`2024-${day}T12:00:00Z`);
export const inAcme = (work) => runAs({ tenantId: "acme" }, work);

/** As an application would serve it under a path of its own. */
const mounted = (server, path) => ({
  fetch: async (request) =>
    new URL(request.url).pathname.startsWith(path)
      ? server.fetch(new Request(request.url.replace(path, ""), request))
      : new Response(null, { status: 404 }),
});

const browser = hasChromium() ? await launchChromium() : undefined;
afterAll(() => browser?.close());
// A new tab costs more than most tests do. Each test's server is an origin of its own, so no storage carries over.
const page = await browser?.newPage({ timezoneId: "UTC", reducedMotion: "reduce" });

export const newLedger = () => openLedger({ path: temporaryPath(), key: secret });

/** A real server on the memories, and a tab that its link has signed in. Any script error or breach of policy fails the test. */
export async function opened(
  memories,
  {
    can = EVERYTHING,
    at = "",
    store = inMemoryStore(),
    grant = {},
    mount = "",
    ledger: given = undefined,
  } = {},
) {
  await inAcme(() => store.storeAll(memories));
  const ledger = given ?? (await newLedger());
  const { url, close } = await listen(
    mounted(memoryServer(store, { secret, ledger }), mount),
    "127.0.0.1",
    0,
  );
  const { id, key } = await createKey({ tenantId: "acme", name: "officer", can, ...grant }, { secret });
  await page.setViewportSize({ width: 1280, height: 720 });
  await page.emulateMedia({ media: "screen", colorScheme: "light" });
  const faults = [];
  const requests = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => requests.push(request.url()));
  onTestFinished(async () => {
    await page.unrouteAll({ behavior: "ignoreErrors" });
    for (const event of ["pageerror", "console", "request"]) page.removeAllListeners(event);
    await page.evaluate("sessionStorage.clear()");
    await close(0);
    await store.close();
    expect(faults).toEqual([]);
  });
  const response = await page.goto(`${url}${mount}#key=${key}&${at}`);

  return {
    ...{ page, store, ledger, url, key, keyId: id, response, requests, close },
    see: (text, within = page) => within.getByText(text).first().waitFor(),
    press: (name, within = page) => within.getByRole("button", { name }).click(),
    follow: (name, within = page) => within.getByRole("link", { name }).click(),
    type: (label, text, within = page) => within.getByLabel(label).fill(text),
    card: (name) => page.getByRole("region", { name }),
    row: (text) => page.locator("article").filter({ hasText: text }).last(),
    dialog: page.getByRole("dialog"),
    /** The server carries out the next such call, and the page never hears. */
    loseReplyTo: (method) =>
      page.route(`**/v1/${method}`, (route) => route.fetch().then(() => route.abort()), { times: 1 }),
    async stored() {
      const { memories } = await inAcme(() => store.scan({ tenantId: "acme", includeExpired: true }));
      return memories.map(({ text }) => text).sort();
    },
    /** Wide and light, then narrow and dark. */
    async expectAccessible() {
      await page.locator(".progress").first().waitFor({ state: "detached" });
      await page.evaluate(axe.source);
      for (const [width, colorScheme] of [
        [360, "dark"],
        [1280, "light"],
      ]) {
        await Promise.all([page.setViewportSize({ width, height: 800 }), page.emulateMedia({ colorScheme })]);
        const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
        expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
        expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(width);
      }
    },
  };
}
