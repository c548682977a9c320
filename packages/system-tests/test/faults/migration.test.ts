import { hash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { scanPages } from "@casemem/core";
import { expect, it, onTestFinished } from "vitest";
import { ADMIN, withStore } from "../../src/faults/backends.js";
import { startChild } from "../../src/faults/child.js";
import { seeded } from "../../src/faults/random.js";
import { SAMPLES } from "./earlier-formats.js";
import { installed } from "./installed.js";

const KILLS = 4;

/** The store's version and all that it held before the migration, as a new process finds them. */
const survey = (url, options) =>
  withStore(url, { principal: ADMIN, timeoutMs: 30_000, ...options }, async (store) => {
    const memories = [];
    for (const tenantId of (await store.listTenants()).filter((id) => id !== "later").sort()) {
      for await (const page of scanPages(store, { tenantId, includeExpired: true, includeEmbeddings: true }))
        memories.push(...page);
    }
    const holds = await store.listHolds({ tenantId: "acme" });
    const { schemaVersion, findings } = await store.diagnose();
    return {
      schemaVersion,
      holds,
      count: memories.length,
      content: hash("md5", JSON.stringify(memories)),
      findings: findings.map(({ problem }) => problem),
    };
  });

async function readyChild(url) {
  const child = startChild("migration-child", { url });
  onTestFinished(child.stop);
  await child.next();
  const proceed = () => {
    child.process.send("go");
    return child.next();
  };
  return { stop: child.stop, proceed };
}

async function expectWhole(url, before) {
  expect(await survey(url, { readOnly: true })).toEqual({
    ...before,
    schemaVersion: expect.toBeOneOf([before.schemaVersion, 3]),
  });
  expect(await survey(url, {})).toEqual({ ...before, schemaVersion: 3 });
}

const versionsOfFact = (url) =>
  withStore(url, { principal: ADMIN }, async (store) =>
    (await store.scan({ tenantId: "later" })).memories.map(({ factId }) => factId),
  );

const cases = Object.keys(SAMPLES).flatMap((backend) => [1, 2].map((format) => ({ backend, format })));

it.for(cases)(
  "a migration from format $format on $backend leaves a whole store when raced or killed",
  { timeout: 180_000 },
  async ({ backend, format }, { skip }) => {
    skip(!installed(backend));
    const sample = await SAMPLES[backend](format);
    const raced = await sample.copy();
    const before = await survey(raced, { readOnly: true });
    expect(before).toMatchObject({ schemaVersion: format, count: sample.memories });

    const racers = await Promise.all(Array.from({ length: 5 }, () => readyChild(raced)));
    const started = performance.now();
    const opening = racers.map(({ proceed }) => proceed());
    await Promise.race(opening);
    let windowMs = performance.now() - started;
    await Promise.all(opening);
    await Promise.all(racers.map(({ proceed }) => proceed()));
    await Promise.all(racers.map(({ stop }) => stop()));
    await expectWhole(raced, before);
    expect(await versionsOfFact(raced)).toEqual(Array(5).fill("city"));

    const random = seeded(`${backend} ${format}`);
    for (let kills = 0; kills < KILLS; ) {
      const url = await sample.copy();
      const child = await readyChild(url);
      const wasCutShort = child.proceed().then(
        () => false,
        () => true,
      );
      // Each kill falls in its own part of the time that opening takes.
      const delayMs = (windowMs * (kills + random(100) / 100)) / KILLS;
      if (delayMs >= 1) await sleep(delayMs);
      await child.stop();
      if (await wasCutShort) kills++;
      else windowMs = delayMs * 0.9;
      await expectWhole(url, before);
    }
  },
);
