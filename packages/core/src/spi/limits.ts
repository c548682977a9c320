/** Input past any of these is refused with `INVALID_INPUT`. Sizes are UTF-8 bytes. */
export const LIMITS = {
  idBytes: 512,
  textBytes: 1_048_576,
  attributesBytes: 1_048_576,
  attributesDepth: 32,
  questionBytes: 65_536,
  filterConditions: 200,
  entityIds: 100,
  limit: 1_000,
  batchInputs: 10_000,
  batchBytes: 67_108_864,
  /** The default `limit` of 20 fits, even with the largest memories. */
  replyBytes: 67_108_864,
  vectorDimensions: 16_384,
} as const;
