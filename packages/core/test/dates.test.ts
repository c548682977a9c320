import { expect, test } from "vitest";
import { analyzerNamed } from "../src/recall/languages/index.js";
import { readTime } from "../src/recall/text/dates.js";
import { NOW } from "./support.js";

const day = (time) => new Date(time).toISOString().slice(0, 10);
const read = (text, english = true) =>
  readTime(text, +NOW, analyzerNamed(english ? "english" : "dutch")).periods.map(
    ({ from, to }) => `${day(from)} ${day(to)}`,
  );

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

test.each([
  ["a day of 23 hours", "America/New_York", "2024-03-11T12:00Z", "2024-03-10T05:00Z", "2024-03-11T04:00Z"],
  ["a day of 25 hours", "Europe/Lisbon", "2024-10-28T12:00Z", "2024-10-26T23:00Z", "2024-10-28T00:00Z"],
  [
    "a day with no midnight",
    "America/Santiago",
    "2024-09-09T12:00Z",
    "2024-09-08T04:00Z",
    "2024-09-09T03:00Z",
  ],
  [
    "a day with two last hours",
    "America/Santiago",
    "2024-04-07T12:00Z",
    "2024-04-06T03:00Z",
    "2024-04-07T04:00Z",
  ],
  [
    "a zone already in the next day",
    "Asia/Kathmandu",
    "2024-06-10T20:00Z",
    "2024-06-09T18:15Z",
    "2024-06-10T18:15Z",
  ],
])("yesterday is whole on %s", (_name, zone, now, from, to) =>
  expect(readTime("yesterday", Date.parse(now), analyzerNamed("english"), zone).periods).toEqual([
    { from: Date.parse(from), to: Date.parse(to) },
  ]),
);

test("a calendar date is read in the zone", () =>
  expect(readTime("on 2021-07-04", +NOW, analyzerNamed("dutch"), "Asia/Tokyo").periods[0].from).toBe(
    Date.parse("2021-07-03T15:00Z"),
  ));
