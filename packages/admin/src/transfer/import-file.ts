import { basename } from "node:path";
import type { MemoryInput } from "@casemem/core";
import { readJsonRecords } from "../files/json-records.js";
import { withFile } from "../files/source.js";
import { badFile, FOREIGN_ENCODING, FOREIGN_RUN, readText } from "../files/text.js";
import { contentOf } from "./exchange.js";
import { type ImportOptions, type ImportReport, type ImportTarget, importSource } from "./import.js";
import type { Source } from "./import-source.js";

/**
 * Imports JSON Lines or a JSON array from a path or a stream. The whole file is checked before anything
 * is written, and importing it again adds nothing.
 */
export function importMemories(
  store: ImportTarget,
  file: string | AsyncIterable<Uint8Array>,
  options: ImportOptions = {},
): Promise<ImportReport> {
  return withFile(file, (handle, name) => {
    const source: Source = {
      place: (line) => `${name}, line ${line}`,
      read: (onNotice) => readJsonRecords(handle, name, onNotice),
      identify: (input) => [...contentOf(input), input.createdAt?.getTime()],
    };
    return importSource(store, source, options);
  });
}

/** Imports a Markdown memory file: a memory per section or list item, each led by its heading path. */
export function importMarkdown(
  store: ImportTarget,
  file: string | AsyncIterable<Uint8Array>,
  options: ImportOptions & { tenantId: string; entityId: string; domain: string },
): Promise<ImportReport> {
  return withFile(file, async (handle, name) => {
    const { splitMarkdown } = await import("../files/markdown.js");
    const { text: source, isWindows1252 } = await readText(handle, name, options.onNotice);
    const foreign = isWindows1252 ? source.split("\n").findIndex((line) => FOREIGN_RUN.test(line)) : -1;
    if (foreign >= 0) throw badFile(`${name}, line ${foreign + 1}`, FOREIGN_ENCODING);
    const notes = splitMarkdown(source, name, options.onNotice);
    const origin = typeof file === "string" ? { source: basename(file) } : {};
    const records = notes.map(({ line, headings, text }) => ({
      line,
      fields: {
        text: headings.length > 0 ? `${headings.join(" > ")}: ${text}` : text,
        attributes: { ...origin, headings },
      },
    }));
    // A note that an editor has only rewrapped or renormalised replaces its old self.
    const identify = ({ tenantId, entityId, domain, text }: MemoryInput) => [
      tenantId,
      entityId,
      domain,
      text.normalize("NFC").replace(/\s+/g, " "),
    ];
    return importSource(
      store,
      { place: (line) => `${name}, line ${line}`, read: () => records, identify },
      options,
    );
  });
}
