const DEFAULT_BATCH_SIZE = 32;
/** A token is at least a byte, so this keeps within OpenAI's 300,000 tokens a request in any language. */
const BATCH_BYTES = 256 * 1024;

/** The texts in order, in batches bounded in count and bytes. A text past the bound goes alone. */
export function* batchesOf(texts: string[], size: number = DEFAULT_BATCH_SIZE): Generator<string[]> {
  let batch: string[] = [];
  let bytes = 0;
  for (const text of texts) {
    const length = Buffer.byteLength(text);
    if (batch.length === size || (batch.length > 0 && bytes + length > BATCH_BYTES)) {
      yield batch;
      batch = [];
      bytes = 0;
    }
    batch.push(text);
    bytes += length;
  }
  if (batch.length > 0) yield batch;
}
