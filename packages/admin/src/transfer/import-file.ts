import { basename } from "node:path";
import type { MemoryInput } from "@casemem/core";
import { withFile } from "../files/source.js";
import { openText, type TextOptions, wholeText } from "../files/text.js";
import type { SheetChoice } from "../files/workbook.js";
import type { TableOptions } from "../readers/headers.js";
import { type ImportOptions, type ImportReport, type ImportTarget, importSource } from "./import.js";

/**
 * Imports a file or a stream: the exchange format, CSV, an `.xlsx` workbook, a chat transcript, or the file of
 * another memory program. The whole file is checked before anything is written, and importing it again adds nothing.
 */
export function importMemories(
  store: ImportTarget,
  file: string | AsyncIterable<Uint8Array>,
  options: ImportOptions & TextOptions & SheetChoice & TableOptions = {},
): Promise<ImportReport> {
  return withFile(file, async (handle, name) => {
    const { openSource } = await import("../readers/source.js");
    return importSource(store, await openSource(handle, name, options), options);
  });
}

/** Imports a Markdown memory file: a memory per section or list item, each led by its heading path. */
export function importMarkdown(
  store: ImportTarget,
  file: string | AsyncIterable<Uint8Array>,
  options: ImportOptions & TextOptions & { tenantId: string; entityId: string; domain: string },
): Promise<ImportReport> {
  return withFile(file, async (handle, name) => {
    const { MARKDOWN_LIMITS, splitMarkdown } = await import("../files/markdown.js");
    const source = await wholeText(await openText(handle, name, options), MARKDOWN_LIMITS);
    const notes = splitMarkdown(source, name, options.onNotice);
    const origin = typeof file === "string" ? { source: basename(file) } : {};
    const records = notes.map(({ line, headings, text, ownText }) => {
      const path = headings.length > 0 ? `${headings.join(" > ")}: ` : "";
      const fields = { text: path + text, attributes: { ...origin, headings } };
      return { line, fields, identity: { text: path + ownText } };
    });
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
