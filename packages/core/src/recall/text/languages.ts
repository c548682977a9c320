import { stopwords as englishWords } from "@orama/stopwords/english";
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

export const ENGLISH: Language = {
  stem: (word) => english(IRREGULAR_FORMS.get(word) ?? word),
  functionWords: [...englishWords, ...EXTRA_FUNCTION_WORDS],
};

async function fromLibrary(
  stemming: Promise<{ stemmer: Language["stem"] }>,
  listing: Promise<{ stopwords: string[] }>,
  amend?: (stem: Language["stem"], words: string[]) => Partial<Language>,
): Promise<Language> {
  const [{ stemmer }, { stopwords }] = await Promise.all([stemming, listing]);
  return { stem: stemmer, functionWords: stopwords, ...amend?.(stemmer, stopwords) };
}

/** Each path is written out, so that a bundler can follow it. */
const LOADERS: Record<string, () => Promise<Language>> = {
  danish: () => fromLibrary(import("@orama/stemmers/danish"), import("@orama/stopwords/danish")),
  dutch: () => fromLibrary(import("@orama/stemmers/dutch"), import("@orama/stopwords/dutch")),
  english: async () => ENGLISH,
  finnish: () => fromLibrary(import("@orama/stemmers/finnish"), import("@orama/stopwords/finnish")),
  french: () =>
    fromLibrary(import("@orama/stemmers/french"), import("@orama/stopwords/french"), (stem) => ({
      stem: withEndings(stem, { ee: "ée", ees: "ées", iere: "ière", ieres: "ières" }),
    })),
  german: () =>
    fromLibrary(import("@orama/stemmers/german"), import("@orama/stopwords/german"), (_, words) => ({
      functionWords: without(words, "weg"),
    })),
  hungarian: () =>
    fromLibrary(import("@orama/stemmers/hungarian"), import("@orama/stopwords/hungarian"), (_, words) => ({
      functionWords: without(shortOnly(words, HUNGARIAN_LONGER), HUNGARIAN_CONTENT),
    })),
  italian: () => fromLibrary(import("@orama/stemmers/italian"), import("@orama/stopwords/italian")),
  norwegian: () => fromLibrary(import("@orama/stemmers/norwegian"), import("@orama/stopwords/norwegian")),
  portuguese: () =>
    fromLibrary(import("@orama/stemmers/portuguese"), import("@orama/stopwords/portuguese"), (stem) => ({
      stem: withEndings(stem, { acao: "ação", acoes: "ações" }),
    })),
  romanian: () =>
    fromLibrary(import("@orama/stemmers/romanian"), import("@orama/stopwords/romanian"), (_, words) => ({
      // The list has the older letters with a cedilla.
      functionWords: without(words, ROMANIAN_CONTENT).flatMap((word) => [
        word,
        word.replaceAll("ş", "ș").replaceAll("ţ", "ț"),
      ]),
    })),
  russian: () =>
    fromLibrary(import("@orama/stemmers/russian"), import("@orama/stopwords/russian"), (stem, words) => ({
      stem: (word) => stem(word.replaceAll("ё", "е")),
      functionWords: [...without(words, RUSSIAN_CONTENT), "ещё", "её", "всё", "неё"],
    })),
  spanish: () =>
    fromLibrary(import("@orama/stemmers/spanish"), import("@orama/stopwords/spanish"), (stem, words) => ({
      stem: withEndings(stem, { acion: "ación", ucion: "ución" }),
      functionWords: without(shortOnly(words, SPANISH_LONGER), SPANISH_CONTENT),
    })),
  swedish: () => fromLibrary(import("@orama/stemmers/swedish"), import("@orama/stopwords/swedish")),
  turkish: () =>
    fromLibrary(import("@orama/stemmers/turkish"), import("@orama/stopwords/turkish"), (_, words) => ({
      functionWords: without(words, TURKISH_CONTENT),
    })),
};

/** The values of the `language` option. */
export const LANGUAGES: readonly string[] = Object.freeze(Object.keys(LOADERS));

export function checkLanguage(name: string): void {
  if (LANGUAGES.includes(name)) return;
  throw new MemoryError(
    "BAD_CONFIG",
    `The language ${JSON.stringify(name)} is unknown. Use one of ${LANGUAGES.join(", ")}.`,
  );
}

export async function loadLanguage(name: string): Promise<Language> {
  checkLanguage(name);
  try {
    return await LOADERS[name]!();
  } catch (cause) {
    throw new MemoryError(
      "BAD_CONFIG",
      `The language ${name} did not load. Install @orama/stemmers and @orama/stopwords, or let your bundler include them.`,
      { cause },
    );
  }
}
