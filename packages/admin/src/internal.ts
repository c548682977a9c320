// Shared by casemem's own packages, which are released together. No part of the public API.

export { type ErasurePreview, previewErasure } from "./erasure/preview.js";
export { Follower } from "./ledger/follower.js";
export { LACKING_HEAD } from "./ledger/records.js";
export { hasOtherLedger } from "./ledger/standing.js";
export {
  close,
  isClosed,
  isRevoked,
  keysOf,
  RECHECK_MS,
  reachesRevocations,
  reopen,
  revoke,
  revokeBeforeErasing,
  storeRevocation,
} from "./revocations.js";
export { type EntitySummary, summarizeEntity } from "./summary.js";
export { type Counted, casesOf, entitiesIn, grouped, Tally } from "./tally.js";
export { heldTenants } from "./transfer/copy.js";
