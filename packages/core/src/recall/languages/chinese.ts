import { english } from "./english.js";
import { NO_CUES, type Rules, wordSet } from "./rules.js";

/** Particles and pronouns. They apply in every language, since no other script is affected. */
export const HAN_FUNCTION_WORDS: string[] = [..."的了是在我你他她它们吗呢吧和也都"];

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
    lastTime: /上一?[次回]/,
  },
};
