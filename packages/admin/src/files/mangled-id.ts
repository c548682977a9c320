import { isIPv4 } from "node:net";
import { LIMITS } from "@casemem/core";

// A sign or a decimal mark is required, so that hexadecimal ids such as 12e45 pass.
export const SCIENTIFIC: RegExp =
  /^[+-]?\p{Nd}+(?:[.,٫]\p{Nd}+ ?[eе][+\-−]?|[eе][+\-−]|[.,٫]\p{Nd}+ ?[×x·]10\^[+-]?)\p{Nd}+$/iu;
// Zero decimals, or digits grouped as some locale does. Plain spaces pass: people type them into phone numbers.
const FORMATTED_NUMBER =
  /^\d+[.,]0+$|^(\d{1,3}([,.'’\u00a0\u2009\u202f])\d{3}(\2\d{3})*|\d{1,2}(,\d\d)+,\d{3})([.,]0+)?$/;
const TEXT_MARK = /^'[=+\-@\d][^']*$/;
// Spreadsheets translate their errors, but nearly all keep the shape of #REF!, #NAME? or #N/A.
const SPREADSHEET_ERROR =
  /^(#{3,}|Err:\d{3}|#([¡¿]?\p{Lu}[\p{Lu}\d/._ ]*[!?]|\p{Lu}{1,3}\/\p{Lu}{1,3}|NV|YOK|HIÁNYZIK|NENÍ_K_DISPOZICI))$/u;
const EXPORT_AGAIN = "Format the column as text and export it again from its source.";

/** Says what a spreadsheet or an editor has done to an id, where that shows. `wayOut` is for an id that only looks changed. */
export function problemWith(id: string, wayOut = "erase it on its own"): string | undefined {
  if (SCIENTIFIC.test(id)) {
    return `a spreadsheet has turned an id into scientific notation (${id}), and its digits are lost. ${EXPORT_AGAIN}`;
  }
  if (FORMATTED_NUMBER.test(id) && !isIPv4(id)) {
    return `the id ${id} looks like a number that a program has reformatted. ${EXPORT_AGAIN} If the id really is so, ${wayOut}.`;
  }
  if (TEXT_MARK.test(id)) {
    return `the id ${id} starts with the apostrophe that marks text in a spreadsheet. Remove it, or if the id really is so, ${wayOut}.`;
  }
  if (SPREADSHEET_ERROR.test(id))
    return `the cell holds the spreadsheet error ${id} in place of an id. Correct it.`;
  if (id.includes("\n")) return "the cell spans several lines. Put one id in each row, and check the quotes.";
  if (id.includes("\ufeff"))
    return "two files were joined in the middle of this row. Put a line end between them.";
  if (id.includes("\ufffd"))
    return `an earlier change of encoding has destroyed a character of the id. ${EXPORT_AGAIN}`;
  if (Buffer.byteLength(id) > LIMITS.idBytes)
    return `the cell is longer than an id can be (${LIMITS.idBytes} bytes).`;
  return undefined;
}
