import { stemmer as danish } from "@orama/stemmers/danish";
import { stemmer as dutch } from "@orama/stemmers/dutch";
import { stemmer as finnish } from "@orama/stemmers/finnish";
import { stemmer as french } from "@orama/stemmers/french";
import { stemmer as german } from "@orama/stemmers/german";
import { stemmer as hungarian } from "@orama/stemmers/hungarian";
import { stemmer as italian } from "@orama/stemmers/italian";
import { stemmer as norwegian } from "@orama/stemmers/norwegian";
import { stemmer as portuguese } from "@orama/stemmers/portuguese";
import { stemmer as romanian } from "@orama/stemmers/romanian";
import { stemmer as russian } from "@orama/stemmers/russian";
import { stemmer as spanish } from "@orama/stemmers/spanish";
import { stemmer as swedish } from "@orama/stemmers/swedish";
import { stemmer as turkish } from "@orama/stemmers/turkish";
import { stopwords as danishWords } from "@orama/stopwords/danish";
import { stopwords as dutchWords } from "@orama/stopwords/dutch";
import { stopwords as englishWords } from "@orama/stopwords/english";
import { stopwords as finnishWords } from "@orama/stopwords/finnish";
import { stopwords as frenchWords } from "@orama/stopwords/french";
import { stopwords as germanWords } from "@orama/stopwords/german";
import { stopwords as hungarianWords } from "@orama/stopwords/hungarian";
import { stopwords as italianWords } from "@orama/stopwords/italian";
import { stopwords as norwegianWords } from "@orama/stopwords/norwegian";
import { stopwords as portugueseWords } from "@orama/stopwords/portuguese";
import { stopwords as romanianWords } from "@orama/stopwords/romanian";
import { stopwords as russianWords } from "@orama/stopwords/russian";
import { stopwords as spanishWords } from "@orama/stopwords/spanish";
import { stopwords as swedishWords } from "@orama/stopwords/swedish";
import { stopwords as turkishWords } from "@orama/stopwords/turkish";
import { stem as english } from "porter2";
import { MemoryError } from "../../spi/errors.js";
import { EXTRA_FUNCTION_WORDS, IRREGULAR_FORMS } from "./english.js";
import { foldWord } from "./words.js";

export interface Language {
  /** Takes a word without accents. */
  stem(word: string): string;
  functionWords: readonly string[];
}

/** Accents go before stemming, so that they cannot matter. This puts back those that a stemmer's suffixes need. */
function withEndings(stem: Language["stem"], endings: Record<string, string>): Language["stem"] {
  return (word) => {
    const ending = Object.keys(endings).find((plain) => word.endsWith(plain));
    return stem(ending === undefined ? word : word.slice(0, -ending.length) + endings[ending]);
  };
}

/** The library's Spanish and Hungarian lists run to nouns and verbs ("trabajo", "cuenta"). Only their shortest words are safe. */
function shortOnly(listed: string[], longer: string): string[] {
  return [...listed.filter((word) => word.length <= 3), ...longer.split(" ")];
}

/** Takes out the nouns, adjectives and numbers that a library list holds. */
function without(listed: string[], contentWords: string): string[] {
  const content = new Set(contentWords.split(" ").map(foldWord));
  return listed.filter((word) => !content.has(foldWord(word)));
}

const SPANISH_CONTENT = "dia dos ex fin hoy mal usa uso ver";
const HUNGARIAN_CONTENT = "bal év éve évi fél hat hét jó két ma tíz új úr";
const ROMANIAN_CONTENT =
  "acord cinci doi două fata fiu frumos graţie halbă ieri mâine noroc nouă opt patru sută şapte şase timp trei vreme zece zero zi";
const RUSSIAN_CONTENT = "два жизнь сегодня три хорошо человек";
const TURKISH_CONTENT =
  "altı altmış beş bin doksan dokuz dört elli iki iyi kırk milyar milyon otuz sekiz seksen üç yedi yetmiş yirmi yüz";
const SPANISH_LONGER =
  "para pero como cual cuales cuando donde quien quienes porque desde hasta entre sobre este esta esto estos estas esos esas unos unas ella ellos ellas usted estan tiene cómo cuál cuáles cuándo dónde quién quiénes está están";
const HUNGARIAN_LONGER =
  "hogy vagy volt mint mert amely amit akkor mikor miért melyik milyen hogyan csak pedig";

const DEFINITIONS: Record<string, Language> = {
  danish: { stem: danish, functionWords: danishWords },
  dutch: { stem: dutch, functionWords: dutchWords },
  english: {
    stem: (word) => english(IRREGULAR_FORMS.get(word) ?? word),
    functionWords: [...englishWords, ...EXTRA_FUNCTION_WORDS],
  },
  finnish: { stem: finnish, functionWords: finnishWords },
  french: {
    stem: withEndings(french, { ee: "ée", ees: "ées", iere: "ière", ieres: "ières" }),
    functionWords: frenchWords,
  },
  german: { stem: german, functionWords: without(germanWords, "weg") },
  hungarian: {
    stem: hungarian,
    functionWords: without(shortOnly(hungarianWords, HUNGARIAN_LONGER), HUNGARIAN_CONTENT),
  },
  italian: { stem: italian, functionWords: italianWords },
  norwegian: { stem: norwegian, functionWords: norwegianWords },
  portuguese: {
    stem: withEndings(portuguese, { acao: "ação", acoes: "ações" }),
    functionWords: portugueseWords,
  },
  romanian: {
    stem: romanian,
    // The list has the older letters with a cedilla.
    functionWords: without(romanianWords, ROMANIAN_CONTENT).flatMap((word) => [
      word,
      word.replaceAll("ş", "ș").replaceAll("ţ", "ț"),
    ]),
  },
  russian: {
    stem: (word) => russian(word.replaceAll("ё", "е")),
    functionWords: [...without(russianWords, RUSSIAN_CONTENT), "ещё", "её", "всё", "неё"],
  },
  spanish: {
    stem: withEndings(spanish, { acion: "ación", ucion: "ución" }),
    functionWords: without(shortOnly(spanishWords, SPANISH_LONGER), SPANISH_CONTENT),
  },
  swedish: { stem: swedish, functionWords: swedishWords },
  turkish: { stem: turkish, functionWords: without(turkishWords, TURKISH_CONTENT) },
};

/** The values of the `language` option. */
export const LANGUAGES: readonly string[] = Object.freeze(Object.keys(DEFINITIONS));

export function languageNamed(name: string): Language {
  const language = Object.hasOwn(DEFINITIONS, name) ? DEFINITIONS[name] : undefined;
  if (language) return language;
  throw new MemoryError(
    "BAD_CONFIG",
    `The language ${JSON.stringify(name)} is unknown. Use one of ${LANGUAGES.join(", ")}.`,
  );
}
