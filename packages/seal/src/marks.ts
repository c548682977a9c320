import type { StoragePort } from "@casemem/core";
import { SEAL_MARK } from "@casemem/core/internal";
import type { Mark } from "./keys/key-store.js";

type RecordPort = Required<Pick<StoragePort, "readStoreRecord" | "swapStoreValue">>;

export function parseMark(text: string): Mark {
  const [id = "", seq, token = ""] = text.split(":");
  return { id, seq: Number(seq), token };
}

export const formatMark = ({ id, seq, token }: Mark): string => `${id}:${seq}:${token}`;

/**
 * The store's note of how far the key store had got. It moves before a new key's first row is stored, and before an
 * erasure resolves. A key store that lacks that entry may lack keys, so a missing key is then not taken for "empty".
 */
export class Marks {
  /** The latest that this process has seen in the store. */
  known: Mark;
  readonly #port: RecordPort;

  constructor(port: RecordPort, known: Mark) {
    this.#port = port;
    this.known = known;
  }

  async current(): Promise<Mark> {
    const text = (await this.#port.readStoreRecord())[SEAL_MARK];
    // A backup from before the store was sealed has none.
    if (text !== undefined) this.known = parseMark(text);
    return this.known;
  }

  /** It never goes back. */
  async advance(mark: Mark): Promise<void> {
    for (;;) {
      const found = (await this.#port.readStoreRecord())[SEAL_MARK];
      if (found !== undefined && parseMark(found).seq >= mark.seq) {
        this.known = parseMark(found);
        return;
      }
      if (await this.#port.swapStoreValue(SEAL_MARK, found, formatMark(mark))) {
        this.known = mark;
        return;
      }
    }
  }
}
