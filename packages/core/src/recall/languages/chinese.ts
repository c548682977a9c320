import { english } from "./english.js";
import { type DateWords, EITHER_FIRST, NO_CUES, type Rules, wordSet } from "./rules.js";

/** Particles and pronouns. They apply in every language, since no other script is affected. */
export const HAN_FUNCTION_WORDS: string[] = [..."的了是在我你他她它们吗呢吧和也都"];

const DIGITS = ["", ..."一二三四五六七八九"];
const WEEK = "(?:周|週|星期|礼拜|禮拜)";
const WEEKDAYS = {
  一: "MON",
  二: "TUES",
  三: "WEDNES",
  四: "THURS",
  五: "FRI",
  六: "SATUR",
  "[日天]": "SUN",
};

/** The numbers from 31 down to 1, where a unit of time follows. */
const NUMBERS = Array.from({ length: 31 }, (_, i): [string, string] => {
  const number = 31 - i;
  const tens = number < 10 ? "" : `${number < 20 ? "" : DIGITS[Math.floor(number / 10)]}十`;
  return [
    `${tens}${number === 2 ? "[二两兩]" : DIGITS[number % 10]}(?=[个個]?[月日号號天周週年星])`,
    String(number),
  ];
});

/** No spaces part its words, so all are idioms. */
const IDIOMS: [string, string][] = [
  [`上[个個]?(?=${WEEK}|月)`, " LAST "],
  [`下[个個]?(?=${WEEK}|月)`, " NEXT "],
  [`[这這本][个個]?(?=${WEEK}|月)`, " THIS "],
  ...Object.entries(WEEKDAYS).map(([day, name]): [string, string] => [WEEK + day, ` ${name}DAY `]),
  ["[周週]末", " WEEKEND "],
  ...NUMBERS,
  [String.raw`(\d{4})年(\d\d?)月(\d\d?)[日号號]`, " $2/$3/$1 "],
  [String.raw`(\d{4})年(\d\d?)月`, " $2/$1 "],
  [String.raw`(\d\d?)月(\d\d?)[日号號]`, " $1/$2 "],
  ["前天", " 2 DAYS AGO "],
  ["昨[天日晚]", " YESTERDAY "],
  ["今[天日晚早]", " TODAY "],
  ["明[天日晚早]", " TOMORROW "],
  ["[后後]天", " IN 2 DAYS "],
  ["去年", " LAST YEAR "],
  ["今年", " THIS YEAR "],
  [String.raw`(?<=\d)天`, " DAYS "],
  [String.raw`(?<=\d)年`, " YEARS "],
  [String.raw`(?<=[\d ])[个個]?${WEEK}`, " WEEK "],
  [String.raw`(?<=\d)[个個]月|(?<= )月`, " MONTH "],
  ["(?<=[A-Z] )[以之]?前", "AGO "],
  ["(?<=[A-Z] )[以之]?[后後]", "LATER "],
];

const DATES: DateWords = {
  idioms: [...EITHER_FIRST, ...IDIOMS.map(([from, to]) => [new RegExp(from, "g"), to] as const)],
  glossary: new Map(),
};

/** Its words have no forms, and those in Latin letters among them are mostly English. */
export const chinese: Rules = {
  stem: english.stem,
  functionWords: english.functionWords,
  ownLetters: /\p{sc=Han}/gu,
  cues: {
    ...NO_CUES,
    // A run of letters is no word, so these are single letters.
    recap: wordSet(
      "咱 們 聊 天 说 說 谈 談 讨 討 论 論 讲 講 过 過 到 些 什 么 麼 啥 哪 有 事 情 做 发 發 生 安 排 跟 要",
    ),
    timeWords: wordSet("天 日 周 週 期 月 年 晚"),
    lastTime: /上一?[次回]/,
    dates: DATES,
  },
};
