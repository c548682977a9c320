import { compareUtf8, redactUrl } from "@casemem/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeCursor, encodeCursor } from "../src/validate/cursor.js";

const anyText = fc.string({ unit: "binary" });
const check = (property) => fc.assert(property, { seed: 3, numRuns: 2000 });

test("compareUtf8 agrees with the bytes", () => {
  check(
    fc.property(
      anyText,
      anyText,
      (a, b) => Math.sign(compareUtf8(a, b)) === Buffer.compare(Buffer.from(a), Buffer.from(b)),
    ),
  );
});

test("a cursor round-trips", () => {
  const id = anyText.filter((text) => !text.includes("\0"));
  check(
    fc.property(
      id,
      fc.nat(),
      (text, seq) =>
        void expect(decodeCursor(encodeCursor([text, seq]), ["string", "number"])).toEqual([text, seq]),
    ),
  );
});

test("anything else is INVALID_INPUT as a cursor", () => {
  const json = fc.jsonValue().map((value) => Buffer.from(JSON.stringify([value])).toString("base64url"));
  check(
    fc.property(
      fc.oneof(anyText, json),
      (cursor) =>
        void expect(() => decodeCursor(cursor, ["string", "number"])).toThrow(
          expect.objectContaining({ code: "INVALID_INPUT" }),
        ),
    ),
  );
});

test("no password survives redactUrl, however it is spelt", () => {
  const noise = fc.oneof(
    anyText,
    fc.string({ unit: fc.constantFrom("@", "/", ":", "?", "#", "&", "key=", "a") }),
  );
  check(
    fc.property(noise, noise, (before, after) => {
      const password = `${before}hunter2${after}`;
      for (const url of [
        `postgres://app:${password}@db/x`,
        `redis://:${password}@a:1,b:2`,
        `postgres://db/x?password=${encodeURIComponent(password)}`,
      ]) {
        expect(redactUrl(url)).not.toContain("hunter2");
      }
    }),
  );
});

test.each([
  ["sqlite:/data/a@b/casemem.db", "sqlite:/data/a@b/casemem.db"],
  ["postgres://app@db:5432/x?schema=m", "postgres://app@db:5432/x?schema=m"],
  ["redis://app:pw@db?keyPrefix=a", "redis://app:***@db?keyPrefix=a"],
  ["mem0+https://k3y@db/?apiKey=k3y", "mem0+https://***@db/?apiKey=***"],
  ["postgres://db/x?password=a@b", "postgres://db/x?password=***"],
])("redactUrl(%s)", (url, redacted) => expect(redactUrl(url)).toBe(redacted));
