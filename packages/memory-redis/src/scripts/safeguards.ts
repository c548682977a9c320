import { IN_TIME, NEED, type Script, script } from "./common.js";

// Two more hashes can exist for an entity, with or without memories:
//
// The holds:   <hold id> to <domain>\0<case>\0<time of creation>\0<reference>, with "" for any domain or case.
// The tickets: <domain>\0<case> to <ticket>\0<expiry>. The key expires with its last ticket.
//
// Redis refuses a script that names a missing key while the slot migrates, so changes to memories do not name these.
// In a migration they may be out of sight, and then `guarded`, in the entity's hash, says that they may exist.

/** Follows `STATE`. Call its functions before the first change. */
export const SAFEGUARDS = `
local stem = string.sub(hash, 1, -#'memories' - 1)
local holdsKey, ticketsKey = stem .. 'holds', stem .. 'tickets'
local function isGuarded()
  local found = redis.pcall('EXISTS', holdsKey, ticketsKey)
  if type(found) == 'number' then return found > 0 end
  if redis.call('HGET', hash, 'guarded') then error(redis.error_reply('TRYAGAIN once the slot has moved')) end
end
local function readHolds()
  local stored, holds = isGuarded() and redis.call('HGETALL', holdsKey) or {}, {}
  for i = 1, #stored, 2 do holds[#holds + 1] = { stored[i], string.match(stored[i + 1], '^(%Z*)%z(%Z*)%z%Z*%z(.*)') } end
  return holds
end
-- The reply that refuses a change to the record, if a hold covers it.
local function refusal(holds, record)
  for _, hold in ipairs(holds) do
    local domain, case = string.match(record, '^%Z*%z%Z*%z(%Z*)%z%Z*%z(%Z*)')
    if (hold[2] == '' or hold[2] == domain) and (hold[3] == '' or hold[3] == case) then
      return { 'held', token, hold[1], hold[4] }
    end
  end
end`;

/** KEYS: the entity's hash, and its holds or tickets. */
const change = (flags: string, ...parts: string[]): Script => script(flags, IN_TIME, NEED, ...parts);

const MARK_GUARDED = `
if redis.call('HGET', KEYS[1], 'stamp') then redis.call('HSET', KEYS[1], 'guarded', '1') end`;

// WAIT follows this socket's last change, so a repeated call must make one too.
const CHANGE_FOR_WAIT = `
need('HDEL', KEYS[2], '')
redis.call('HSET', KEYS[2], '', '')`;

/** ARGV: deadline, hold id, the hold. */
export const ADD_HOLD: Script = change(
  "allow-oom",
  CHANGE_FOR_WAIT,
  MARK_GUARDED,
  `
if not redis.call('HGET', KEYS[2], ARGV[2]) then redis.call('HSET', KEYS[2], ARGV[2], ARGV[3]) end
return redis.call('HDEL', KEYS[2], '')`,
);

/** ARGV: deadline, hold id. Replies with 1 if there was such a hold. */
export const REMOVE_HOLD: Script = change(
  "allow-oom",
  CHANGE_FOR_WAIT,
  "return redis.call('HDEL', KEYS[2], '', ARGV[2]) - 1",
);

/**
 * ARGV: deadline, the time, a fresh ticket, its expiry, then the places. Replies with their tickets. It runs on a
 * full server too, so that a turn can still recall.
 */
export const ISSUE_TICKETS: Script = change(
  "allow-oom",
  "need('HDEL', KEYS[2], '') need('PEXPIRE', KEYS[2], 0) need('HRANDFIELD', KEYS[2])",
  MARK_GUARDED,
  String.raw`
local tickets = {}
for i = 5, #ARGV do
  local ticket, expiry = string.match(redis.call('HGET', KEYS[2], ARGV[i]) or '', '^(%Z*)%z(.*)')
  tickets[i - 4] = ticket or ARGV[3]
  if not expiry or tonumber(expiry) < tonumber(ARGV[4]) then
    redis.call('HSET', KEYS[2], ARGV[i], tickets[i - 4] .. '\0' .. ARGV[4])
  end
end
redis.call('PEXPIRE', KEYS[2], ARGV[4] - ARGV[2])
-- A busy entity's key never expires, so each call clears out some old tickets.
local sample = redis.call('HRANDFIELD', KEYS[2], 32, 'WITHVALUES')
for i = 1, #sample, 2 do
  if tonumber(string.match(sample[i + 1], '%z(.*)')) <= tonumber(ARGV[2]) then redis.call('HDEL', KEYS[2], sample[i]) end
end
return tickets`,
);

/** KEYS: the holds. A script, because clients decode the reply to HGETALL in different ways. */
export const READ_HOLDS: Script = script("no-writes", "return redis.call('HGETALL', KEYS[1])");
