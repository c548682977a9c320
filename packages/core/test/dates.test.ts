import { expect, test } from "vitest";
import { loadParserFor } from "../src/recall/dates/meaning.js";
import { readTime } from "../src/recall/dates/question.js";
import { detectLanguage } from "../src/recall/languages/detect.js";
import { analyzerNamed } from "../src/recall/languages/index.js";
import { foldWord } from "../src/recall/text/words.js";
import { NOW } from "./support.js";

await loadParserFor("today");

const day = (time) => new Date(time).toISOString().slice(0, 10);
const { cues: english } = analyzerNamed("english");
const read = (text, { cues } = detectLanguage(text)) =>
  readTime(foldWord(text), +NOW, cues).periods.map(({ from, to }) => `${day(from)} ${day(to)}`);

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
  ["on 31 February 2021", "2021-01-01 2022-01-01"],
  ["yesterday", "2024-03-12 2024-03-13"],
  ["last week", "2024-03-04 2024-03-11"],
  ["this month", "2024-03-01 2024-04-01"],
  ["last weekend", "2024-03-09 2024-03-11"],
  ["last Monday", "2024-03-11 2024-03-12"],
  ["last Wednesday", "2024-03-06 2024-03-07"],
  ["three months ago", "2023-12-01 2024-01-01"],
  ["a year ago", "2023-01-01 2024-01-01"],
  ["this week", "2024-03-11 2024-03-18"],
  ["this year", "2024-01-01 2025-01-01"],
  ["last night", "2024-03-12 2024-03-13"],
  ["tonight", "2024-03-13 2024-03-14"],
  ["the day before yesterday", "2024-03-11 2024-03-12"],
  ["the day after tomorrow", "2024-03-15 2024-03-16"],
  ["in the last 3 days", "2024-03-10 2024-03-13"],
  ["on Wednesday", "2024-03-13 2024-03-14"],
  ["the 2000 that I paid yesterday", "2024-03-12 2024-03-13"],
  ["Worüber haben wir gestern gesprochen?", "2024-03-12 2024-03-13"],
  ["Was war heute Morgen?", "2024-03-13 2024-03-14"],
  ["Was ist übermorgen?", "2024-03-15 2024-03-16"],
  ["Was war vor drei Tagen?", "2024-03-10 2024-03-11"],
  ["Was war letzte Woche?", "2024-03-04 2024-03-11"],
  ["Was war im Mai 2021?", "2021-05-01 2021-06-01"],
  ["Was war am 4. Juli 2021?", "2021-07-04 2021-07-05"],
  ["Was war am 4.7.2021?", "2021-07-04 2021-07-05"],
  ["De quoi avons-nous parlé avant-hier ?", "2024-03-11 2024-03-12"],
  ["Qu’est-ce que j’ai aujourd’hui ?", "2024-03-13 2024-03-14"],
  ["Et le mois dernier ?", "2024-02-01 2024-03-01"],
  ["Et lundi dernier ?", "2024-03-11 2024-03-12"],
  ["Et il y a deux semaines ?", "2024-02-26 2024-03-04"],
  ["Et le 1er juillet 2021 ?", "2021-07-01 2021-07-02"],
  ["Et le 04/07/2021 ?", "2021-07-04 2021-07-05"],
  ["¿De qué hablamos ayer?", "2024-03-12 2024-03-13"],
  ["¿Y mañana por la mañana?", "2024-03-14 2024-03-15"],
  ["¿Y la semana pasada?", "2024-03-04 2024-03-11"],
  ["¿Y hace tres días?", "2024-03-10 2024-03-11"],
  ["¿Y el 4 de julio de 2021?", "2021-07-04 2021-07-05"],
  ["我们昨天聊了什么？", "2024-03-12 2024-03-13"],
  ["上周聊了什么", "2024-03-04 2024-03-11"],
  ["上个月呢", "2024-02-01 2024-03-01"],
  ["三天前呢", "2024-03-10 2024-03-11"],
  ["2021年七月四日", "2021-07-04 2021-07-05"],
])("%s", (text, period) => expect(read(text)).toEqual([period]));

test("a date without a year stands for each recent year", () => {
  expect(read("on July 4")).toEqual(
    expect.arrayContaining(["2023-07-04 2023-07-05", "2019-07-04 2019-07-05"]),
  );
});

test.each([
  "May I march on?",
  "order 123456",
  "the market in marketing",
  "I sat in the sun for 3 days",
  "Add 3/4 cup",
  "in 273736 years",
  "Guten Morgen, so ist es",
  "Das ist Version 2.4.1",
  "Je vais à la mer",
  "Corro por la mañana",
])("%s holds no date", (text) => expect(read(text)).toEqual([]));

test("a weekday may look either way", () => {
  expect(read("on Friday")).toEqual(["2024-03-08 2024-03-09", "2024-03-15 2024-03-16"]);
  expect(read("next Friday")).toEqual(["2024-03-15 2024-03-16", "2024-03-22 2024-03-23"]);
});

test("in a language with no table of date words, only digits are read", () => {
  const dutch = analyzerNamed("dutch");
  expect([read("last week", dutch), read("op 2021-07-04", dutch)]).toEqual([[], ["2021-07-04 2021-07-05"]]);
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
  expect(readTime("yesterday", Date.parse(now), english, zone).periods).toEqual([
    { from: Date.parse(from), to: Date.parse(to) },
  ]),
);

test("a calendar date is read in the zone", () =>
  expect(readTime("on 2021-07-04", +NOW, english, "Asia/Tokyo").periods[0].from).toBe(
    Date.parse("2021-07-03T15:00Z"),
  ));
