import { expect } from "vitest";
import { serve } from "./fake-server.js";

/** What a fake cannot reproduce: its scores, a model's wording, and the text of errors. */
const BY_TYPE_ONLY = ["score", "final", "detail", "fact"];
const NOT_RECORDED = ["created_at"];

/** Every field of `actual` must be as recorded, and lists must be as long. */
function expectWithin(actual, recorded, where, unordered) {
  if (typeof actual !== "object" || actual === null) return expect(actual, where).toEqual(recorded);
  if (Array.isArray(actual)) {
    expect(actual.length, where).toBe(recorded.length);
    const identity = (item) => item.session_id ?? item.document_id ?? item.id ?? item;
    const arrange = (list) =>
      unordered ? list.toSorted((a, b) => (identity(a) < identity(b) ? -1 : 1)) : list;
    const expected = arrange(recorded);
    for (const [i, item] of arrange(actual).entries())
      expectWithin(item, expected[i], `${where}[${i}]`, unordered);
    return;
  }
  for (const [key, value] of Object.entries(actual)) {
    if (NOT_RECORDED.includes(key)) continue;
    if (BY_TYPE_ONLY.includes(key)) expect(typeof value, `${where}.${key}`).toBe(typeof recorded[key]);
    else expectWithin(value, recorded[key], `${where}.${key}`, unordered || key === "tags");
  }
}

/** Sends the recorded requests to the fake, in order, and compares its answers with the recorded ones. */
export async function replay(fake, exchanges) {
  const { url } = await serve(fake);
  for (const [i, { afterWorker, method, path, headers, body, status, reply }] of exchanges.entries()) {
    if (afterWorker) fake.runWorker();
    const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    const where = `${i}: ${method} ${path}`;
    expect(response.status, where).toBe(status);
    const actual = typeof reply === "string" ? await response.text() : await response.json();
    expectWithin(actual, reply, where, /search|recall/.test(path));
  }
}
