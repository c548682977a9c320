import { IN_TIME, NEED, type Script, STATE_FOR_CHANGE, script } from "./common.js";
import { RESTRICTIONS_IN } from "./restrictions.js";
import { HOLD_MEMBERS, UPGRADE_HOLDS } from "./upgrade.js";

// Two more keys can exist for an entity, with or without memories:
//
// The holds:   a sorted set of <hold id>\0<domain>\0<case>\0<time of creation>\0<reference>, with "" for any domain
//              or case. One that restricts goes on with \0restricts.
// The tickets: a hash of core's ticketKey to <ticket>\0<expiry>. The key expires with its last ticket.
//
// Redis refuses a script that names a missing key while the slot migrates, so changes to memories do not name these.
// While a slot migrates they may be on the other node, and then `guarded`, in the entity's hash,
// says that they may exist.

/** Follows `STATE_FOR_CHANGE`. ARGV[4] is the key of the tickets. Call its functions before the first change. */
export const SAFEGUARDS: string = `${HOLD_MEMBERS}
local holdsKey, ticketsKey = stem .. 'holds', ARGV[4]
local function isGuarded()
  local found = redis.pcall('EXISTS', holdsKey, ticketsKey)
  if type(found) == 'number' then return found > 0 end
  if redis.call('HGET', hash, 'guarded') then error(redis.error_reply('TRYAGAIN once the slot has moved')) end
end
local function readHolds() return isGuarded() and holdMembers(holdsKey) or {} end`;

const MARK_GUARDED = `
if redis.call('HGET', KEYS[1], 'stamp') then redis.call('HSET', KEYS[1], 'guarded', '1') end`;

// WAIT follows this socket's last change, so a repeated call must make one too. It adds "", and removes it at the end.
const FIND_HOLD = String.raw`
local holdsKey = KEYS[3]
need('ZREM', holdsKey, '')
need('HSET', hash, '', '')
need('HDEL', hash, '')
upgradeHolds(holdsKey)
need('ZRANGE', holdsKey, 0, -1)
local found = redis.call('ZRANGEBYLEX', holdsKey, '[' .. ARGV[3] .. '\0', '(' .. ARGV[3] .. '\1')[1]
redis.call('ZADD', holdsKey, 0, '')`;

// With no entry in the edit log, so that every index reads the entity anew.
const NOTE_RESTRICTIONS = `
local places = restrictionsIn(holdMembers(holdsKey))
if stamp and places ~= (restrictions or '') then
  redis.call('HSET', hash, 'stamp', ARGV[2], 'epoch', ARGV[2], 'restrictions', places)
  if places == '' then redis.call('HDEL', hash, 'restrictions') end
end`;

/** KEYS: the entity's two, and its holds. Replies with 1 if there was a hold with the id. */
const changeHolds = (change: string): Script =>
  script(
    "allow-oom",
    IN_TIME,
    STATE_FOR_CHANGE,
    HOLD_MEMBERS,
    UPGRADE_HOLDS,
    RESTRICTIONS_IN,
    FIND_HOLD,
    change,
    NOTE_RESTRICTIONS,
    "redis.call('ZREM', holdsKey, '') return found and 1 or 0",
  );

/** ARGV: deadline, stamp, hold id, the member. */
export const ADD_HOLD: Script = changeHolds(
  `${MARK_GUARDED}
if not found then redis.call('ZADD', holdsKey, 0, ARGV[4]) end`,
);

/** ARGV: deadline, stamp, hold id. */
export const REMOVE_HOLD: Script = changeHolds("if found then redis.call('ZREM', holdsKey, found) end");

/**
 * KEYS: the entity's hash and its tickets. ARGV: deadline, the time, a fresh ticket, its expiry, then the keys of the
 * places. Replies with their tickets. It runs on a full server too, so that an agent can still recall.
 */
export const ISSUE_TICKETS: Script = script(
  "allow-oom",
  IN_TIME,
  NEED,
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

/** KEYS: an entity's tickets. ARGV: deadline. */
export const REMOVE_TICKETS: Script = script("allow-oom", IN_TIME, "return redis.call('UNLINK', KEYS[1])");

/** KEYS: the holds. */
export const READ_HOLDS: Script = script("no-writes", HOLD_MEMBERS, "return holdMembers(KEYS[1])");
