import type { FileHandle } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { strFromU8, unzipSync, zipSync } from "fflate";
import { parseCellRef } from "hucre";
import { badFile } from "./errors.js";
import { forThisHeap } from "./heap.js";

const MOST = { megabytes: 5, unpackedMegabytes: forThisHeap(20), cells: forThisHeap(200_000) };
const REFERENCE = /<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]+\d+)/g;
const CELL = /<(?:\w+:)?c[\s/>]/g;
const ELEMENT = /<[^/]/g;

function countOf(pattern: RegExp, xml: string): number {
  let count = 0;
  for (const _ of xml.matchAll(pattern)) count++;
  return count;
}

/** The reader fills the rectangle up to a sheet's last cell, however few cells lie in it. */
function cellsIn(xml: string): number {
  let [rows, columns] = [0, 1];
  for (const [, reference = ""] of xml.matchAll(REFERENCE)) {
    const { row, col } = parseCellRef(reference);
    [rows, columns] = [Math.max(rows, row + 1), Math.max(columns, col + 1)];
  }
  return Math.max(rows * columns, countOf(CELL, xml));
}

/** The workbook without its pictures, once it is known to fit. It is packed again so that its sizes are true. */
export async function boundedWorkbook(file: FileHandle, name: string): Promise<Uint8Array> {
  const refuse = (limit: string) =>
    badFile(
      name,
      `a workbook may have at most ${limit}. Save the sheet as CSV, or split it. If this is an archive, unpack it.`,
    );
  if ((await file.stat()).size > MOST.megabytes * 2 ** 20) throw refuse(`${MOST.megabytes} MB`);
  let unpacked = 0;
  const parts = unzipSync(await buffer(file.createReadStream({ start: 0, autoClose: false })), {
    filter(part) {
      if (!/\.(xml|rels)$/i.test(part.name)) return false;
      unpacked += Math.max(part.originalSize, part.size);
      if (unpacked > MOST.unpackedMegabytes * 2 ** 20)
        throw refuse(`${MOST.unpackedMegabytes} MB once unpacked`);
      return true;
    },
  });
  const texts = Object.values(parts).map((part) => strFromU8(part));
  const isSheet = (xml: string) => /<(\w+:)?sheetData\b/.test(xml);
  const cells = texts.filter(isSheet).reduce((sum, xml) => sum + cellsIn(xml), 0);
  // The other parts are parsed into a tree. The largest holds the cells' text, in two elements each.
  const elements = texts.reduce((sum, xml) => sum + (isSheet(xml) ? 0 : countOf(ELEMENT, xml)), 0);
  if (Math.max(cells, elements / 2) > MOST.cells)
    throw refuse(`${MOST.cells.toLocaleString("en")} cells, counting the empty ones up to each sheet's last`);
  return zipSync(parts, { level: 0 });
}
