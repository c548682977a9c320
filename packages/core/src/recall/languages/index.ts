import { MemoryError } from "../../spi/errors.js";
import { isLanguage, LANGUAGES, type Language } from "../../spi/language.js";
import { Analyzer } from "../text/analyzer.js";
import { chinese } from "./chinese.js";
import { english } from "./english.js";
import { french } from "./french.js";
import { german } from "./german.js";
import * as others from "./others.js";
import type { Rules } from "./rules.js";
import { spanish } from "./spanish.js";

const NAMED: Record<Language, Rules> = { english, german, spanish, french, ...others };

/** By id. Of two that fit a text equally well, it is read in the earlier. Chinese needs no name: its script tells it. */
export const ANALYZERS: readonly Analyzer[] = Object.entries({ ...NAMED, chinese }).map(
  ([name, rules], id) => new Analyzer(id, name, rules),
);

export const ENGLISH: Analyzer = ANALYZERS[0]!;

/** Throws `BAD_CONFIG` for a name that is no `Language`. */
export function analyzerNamed(name: string): Analyzer {
  if (isLanguage(name)) return ANALYZERS.find((analyzer) => analyzer.name === name)!;
  throw new MemoryError(
    "BAD_CONFIG",
    `The language ${JSON.stringify(name)} is unknown. Use one of ${LANGUAGES.join(", ")}.`,
  );
}
