import { expect, test } from "vitest";
import { readTime } from "../src/recall/text/dates.js";
import { NOW } from "./support.js";

const day = (time) => new Date(time).toISOString().slice(0, 10);
const read = (text, english = true) =>
  readTime(text, +NOW, english).periods.map(({ from, to }) => `${day(from)} ${day(to)}`);

// NOW is Wednesday 13 March 2024.
test.each([
  ["on 2021-07-04", "2021-07-04 2021-07-05"],
  ["in 2021-07", "2021-07-01 2021-08-01"],
  ["on 4 July, 2021", "2021-07-04 2021-07-05"],
  ["the 4th of Jul 2021", "2021-07-04 2021-07-05"],
  ["on July 4th,2021", "2021-07-04 2021-07-05"],
  ["in December 2021", "2021-12-01 2022-01-01"],
  ["the last week of July 2021", "2021-07-01 2021-08-01"],
  ["on 01/02/2021", "2021-01-01 2022-01-01"],
  ["on 31 February 2021", "2021-02-01 2021-03-01"],
  ["yesterday", "2024-03-12 2024-03-13"],
  ["last week", "2024-03-04 2024-03-11"],
  ["this month", "2024-03-01 2024-04-01"],
  ["last weekend", "2024-03-09 2024-03-11"],
  ["last Monday", "2024-03-11 2024-03-12"],
  ["last Wednesday", "2024-03-06 2024-03-07"],
  ["three months ago", "2023-12-01 2024-01-01"],
  ["a year ago", "2023-01-01 2024-01-01"],
])("%s", (text, period) => expect(read(text)).toEqual([period]));

test("a date without a year stands for each recent year", () => {
  expect(read("on July 4")).toEqual(
    expect.arrayContaining(["2023-07-04 2023-07-05", "2019-07-04 2019-07-05"]),
  );
});

test.each(["May I march on?", "order 123456", "the market in marketing"])("%s holds no date", (text) =>
  expect(read(text)).toEqual([]),
);

test("outside English only ISO dates are read", () => {
  expect([read("last week", false), read("am 2021-07-04", false)]).toEqual([[], ["2021-07-04 2021-07-05"]]);
});
