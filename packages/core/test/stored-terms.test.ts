import { expect, test } from "vitest";
import { ENGLISH } from "../src/recall/languages/index.js";
import { questionTerms } from "../src/recall/question.js";
import { StoredTerms, storedTermsFor } from "../src/recall/stored-terms.js";
import { atOnce } from "../src/spi/give-way.js";

const termsOf = (text) => atOnce(new StoredTerms(undefined).of(text));

// Stores hold these numbers. If one changes, a migration must clear the column `terms`.
test("the stored terms of a text stay as they are", () => {
  const texts = [
    "She bought the Wi-Fi routers",
    "Die Häuser sind nicht billig",
    "我喜欢茶",
    "parseInvoiceDate 2.4.1",
  ];
  expect(texts.map((text) => termsOf(text).join(" "))).toMatchInlineSnapshot(`
    [
      "1708488555 1749533325 1545789136 120087624 1276860164",
      "1611377128 -307740982",
      "1961977401 792289799 474069643 99126818 846700929 -1994555357",
      "810287961 2071475329 -1527577387 -730669991 923577301 822911587 873244444 1302992742",
    ]
  `);
});

test.each([
  ["buying", "She bought it", true],
  ["Haus", "Die Häuser sind nicht billig", true],
  ["corner", "We grow corn and beans", false],
  ["the IT budget", "Ask IT first", true],
  ["the IT budget", "Ask it first", false],
  ["Where is Will?", "Will moved to Graz", true],
  ["茶", "我喜欢茶", true],
])("%j leads to %j: %s", (question, text, isFound) => {
  const sought = questionTerms(question, ENGLISH, false).flatMap(storedTermsFor);
  expect(termsOf(text).some((term) => sought.includes(term))).toBe(isFound);
});
