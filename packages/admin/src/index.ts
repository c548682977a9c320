export { checkHealth, type HealthReport } from "./doctor.js";
export {
  type BatchOptions,
  type BatchReport,
  type EntityRef,
  type EntityResult,
  eraseEntities,
} from "./erasure/batch.js";
export { countErasure } from "./erasure/count.js";
export type { HeldMemories } from "./erasure/held.js";
export { type PurgeOptions, purgeMemories } from "./erasure/purge.js";
export {
  eraseWithReceipt,
  type Receipt,
  type ReceiptOptions,
} from "./erasure/receipts.js";
export { type RecordOptions, recordErasures } from "./erasure/record.js";
export { type RectifyOptions, type RectifyReport, rectifyMemory } from "./erasure/rectify.js";
export { type ErasureListOptions, readErasureList } from "./files/erasure-list.js";
export { parseInstant } from "./files/instant.js";
export type { JobOptions, Progress } from "./job.js";
export { copyLedger } from "./ledger/copy-ledger.js";
export { type Ledger, type LedgerOptions, openLedger, type PostgresLedgerOptions } from "./ledger/ledger.js";
export { proofReport } from "./ledger/proof-report.js";
export { type Proof, type ProofEntry, type ProofOptions, proveErasure } from "./ledger/prove.js";
export type { CheckedLedger } from "./ledger/records.js";
export {
  type ReplayOptions,
  type ReplayReport,
  replayLedger,
  type VerifyReport,
  verifyLedger,
} from "./ledger/replay.js";
export type { Survivor, UndoneSafeguard } from "./ledger/survivors.js";
export { wholeErasuresIn } from "./ledger/whole-erasures.js";
export { findMentions, type Mention, type MentionOptions } from "./mentions/find.js";
export {
  type RedactedRow,
  type RedactOptions,
  type RedactReport,
  redactMentions,
} from "./mentions/redact.js";
export { type CopyOptions, type CopyReport, copyStore } from "./transfer/copy.js";
export { type ExportOptions, exportMemories } from "./transfer/export.js";
export type {
  ImportOptions,
  ImportReport,
  ImportTarget,
} from "./transfer/import.js";
export { importMarkdown, importMemories } from "./transfer/import-file.js";
