import { expect, it, onTestFinished } from "vitest";
import { BACKENDS } from "../../src/faults/backends.js";
import { startChild } from "../../src/faults/child.js";
import { contentsOf } from "../../src/faults/contents.js";
import { BATCH_SIZE, batchTexts } from "../../src/faults/expectation.js";
import { installed, newStore } from "./installed.js";

const ROUNDS = 15;

it.for(BACKENDS)(
  "writers in other processes leave a clean before and after of an erasure on %s",
  { timeout: 180_000 },
  async (name, { skip }) => {
    skip(!installed(name));
    const { store, server } = await newStore(name);
    const writers = ["a", "b", "c"].map((id) => ({
      id,
      ...startChild("race-child", { url: server.url, name: id }),
    }));
    onTestFinished(() => Promise.all(writers.map((writer) => writer.stop())));
    await Promise.all(writers.map((writer) => writer.next()));

    for (let round = 0; round < ROUNDS; round++) {
      const entityId = `person${round}`;
      const acknowledged = new Map();
      for (const writer of writers) writer.process.send(entityId);
      const latest = writers.map((writer) => {
        const listener = ({ written }) => acknowledged.set(writer, written);
        writer.process.on("message", listener);
        return () => writer.process.off("message", listener);
      });
      await Promise.all(writers.map((writer) => writer.next()));
      for (const stopListening of latest) stopListening();
      const erased = await store.eraseEntity(entityId, "acme");
      const totals = await Promise.all(
        writers.map(async (writer) => {
          writer.process.send("stop");
          for (;;) {
            const { written, last } = await writer.next();
            if (last) return written;
          }
        }),
      );

      const survivors = [];
      let cursor: string | undefined;
      do {
        const page = await store.scan({ tenantId: "acme", limit: 1000, cursor });
        survivors.push(...page.memories.map(({ text }) => text));
        cursor = page.cursor;
      } while (cursor);
      expect(erased + survivors.length).toBe(BATCH_SIZE * totals.reduce((a, b) => a + b));
      for (const [i, writer] of writers.entries()) {
        // Whole batches, without a gap, from some point after the erasure began to the last one.
        const own = survivors.filter((text) => text.startsWith(`note ${writer.id} `));
        const first = totals[i] - own.length / BATCH_SIZE;
        expect(first).toBeGreaterThanOrEqual(acknowledged.get(writer));
        expect(first).toBeLessThan(totals[i]);
        expect(own).toEqual(
          Array.from({ length: totals[i] - first }, (_, n) => batchTexts(`${writer.id} ${first + n}`)).flat(),
        );
      }
      if (round === 0) expect(await contentsOf(name, server)).toContain(entityId);
      expect(await store.eraseEntity(entityId, "acme")).toBe(survivors.length);
    }
    expect(await contentsOf(name, server)).not.toMatch(/person|acme|note /);
  },
);
