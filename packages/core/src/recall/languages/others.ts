// The languages that have word forms and function words, but no cues.
import { stemmer as danishStem } from "@orama/stemmers/danish";
import { stemmer as dutchStem } from "@orama/stemmers/dutch";
import { stemmer as finnishStem } from "@orama/stemmers/finnish";
import { stemmer as hungarianStem } from "@orama/stemmers/hungarian";
import { stemmer as italianStem } from "@orama/stemmers/italian";
import { stemmer as norwegianStem } from "@orama/stemmers/norwegian";
import { stemmer as portugueseStem } from "@orama/stemmers/portuguese";
import { stemmer as romanianStem } from "@orama/stemmers/romanian";
import { stemmer as russianStem } from "@orama/stemmers/russian";
import { stemmer as swedishStem } from "@orama/stemmers/swedish";
import { stemmer as turkishStem } from "@orama/stemmers/turkish";
import { stopwords as danishWords } from "@orama/stopwords/danish";
import { stopwords as dutchWords } from "@orama/stopwords/dutch";
import { stopwords as finnishWords } from "@orama/stopwords/finnish";
import { stopwords as hungarianWords } from "@orama/stopwords/hungarian";
import { stopwords as italianWords } from "@orama/stopwords/italian";
import { stopwords as norwegianWords } from "@orama/stopwords/norwegian";
import { stopwords as portugueseWords } from "@orama/stopwords/portuguese";
import { stopwords as romanianWords } from "@orama/stopwords/romanian";
import { stopwords as russianWords } from "@orama/stopwords/russian";
import { stopwords as swedishWords } from "@orama/stopwords/swedish";
import { stopwords as turkishWords } from "@orama/stopwords/turkish";
import { foldWord } from "../text/words.js";
import { type Rules, withEndings, words } from "./rules.js";

/** Takes out the nouns, adjectives and numbers that a library list holds. */
function without(listed: string[], contentWords: string): string[] {
  const content = new Set(words(contentWords).map(foldWord));
  return listed.filter((word) => !content.has(foldWord(word)));
}

export const danish: Rules = { stem: danishStem, functionWords: danishWords, joinsWords: true };
export const dutch: Rules = { stem: dutchStem, functionWords: dutchWords, joinsWords: true };
export const finnish: Rules = { stem: finnishStem, functionWords: finnishWords, joinsWords: true };
export const italian: Rules = { stem: italianStem, functionWords: italianWords };
export const norwegian: Rules = { stem: norwegianStem, functionWords: norwegianWords, joinsWords: true };
export const swedish: Rules = { stem: swedishStem, functionWords: swedishWords, joinsWords: true };

export const hungarian: Rules = {
  stem: hungarianStem,
  // The library's list runs to nouns and verbs. Only its shortest words are safe.
  functionWords: [
    ...without(
      hungarianWords.filter((word) => word.length <= 3),
      "bal év éve évi fél hat hét jó két ma tíz új úr",
    ),
    ...words("hogy vagy volt mint mert amely amit akkor mikor miért melyik milyen hogyan csak pedig"),
  ],
  ownLetters: /[őű]/g,
  joinsWords: true,
};

export const portuguese: Rules = {
  stem: withEndings(portugueseStem, { acao: "ação", acoes: "ações" }),
  functionWords: [...portugueseWords, ...words("é onde quanto")],
  ownLetters: /[ãõ]/g,
};

export const romanian: Rules = {
  stem: romanianStem,
  // The list has the older letters with a cedilla.
  functionWords: without(
    romanianWords,
    "acord cinci doi două fata fiu frumos graţie halbă ieri mâine noroc nouă opt patru sută şapte şase timp trei vreme zece zero zi",
  ).flatMap((word) => [word, word.replaceAll("ş", "ș").replaceAll("ţ", "ț")]),
  ownLetters: /[ășț]/g,
};

export const russian: Rules = {
  stem: (word) => russianStem(word.replaceAll("ё", "е")),
  functionWords: [
    ...without(russianWords, "два жизнь сегодня три хорошо человек"),
    ...words("ещё её всё неё"),
  ],
  ownLetters: /[ыэё]/g,
};

export const turkish: Rules = {
  stem: turkishStem,
  functionWords: without(
    turkishWords,
    "altı altmış beş bin doksan dokuz dört elli iki iyi kırk milyar milyon otuz sekiz seksen üç yedi yetmiş yirmi yüz",
  ),
  ownLetters: /[ığş]/g,
};
