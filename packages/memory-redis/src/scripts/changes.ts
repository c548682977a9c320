import { IN_BATCHES, IN_TIME, type Script, STATE_FOR_CHANGE, script, WHOLE } from "./common.js";
import { RECORDS, START_EPOCH } from "./edits.js";
import { RESTRICTIONS_IN } from "./restrictions.js";
import { SAFEGUARDS } from "./safeguards.js";
import { UPGRADE_DIRECTORY } from "./upgrade.js";

/**
 * Carries out a plan of core's, if the entity is as the plan assumed. If not, it replies with how it is.
 *
 * ARGV: deadline, stamp, entity id, the key of its tickets, a fresh token, the token entered in the directory, and the
 * life of a claim. Then what was assumed, each list joined by NUL: the key and value of each ticket, the id and stamp
 * of each memory (with "" for one that does not exist), and the holds. Then `least` of the rows to store, and for each
 * of those "add" or "replace", its record, its link and its vector.
 */
export const WRITE: Script = script(
  "",
  IN_TIME,
  STATE_FOR_CHANGE,
  WHOLE,
  IN_BATCHES,
  RECORDS,
  START_EPOCH,
  SAFEGUARDS,
  RESTRICTIONS_IN,
  UPGRADE_DIRECTORY,
  String.raw`
local newStamp, entityId, _, freshToken, enteredToken, claimMs, assumedTickets, assumedRows, assumedHolds, newLeast =
  unpack(ARGV, 2, 11)
local FIRST_ROW = 12

local guarded = (not stamp or assumedTickets ~= '') and isGuarded()
local tickets, rows, byId, stale = {}, {}, {}, false
for key, assumed in string.gmatch(assumedTickets, '(%Z+)%z(%Z*)') do
  local ticket = guarded and string.match(redis.call('HGET', ticketsKey, key) or '', '^%Z+')
  if ticket then tickets[#tickets + 1] = { key, ticket } end
  if ticket ~= assumed then stale = true end
end
for id, assumed in string.gmatch(assumedRows, '(%Z+)%z(%Z*)') do
  local seq = stamp and redis.call('HGET', hash, 'i' .. id)
  local record = seq and redis.call('HGET', hash, 'r' .. seq)
  if record then
    byId[id] = { seq, record, linkAt(seq) }
    rows[#rows + 1] = byId[id]
  end
  if (stampOf(record) or '') ~= assumed then stale = true end
end
local holds = (#rows > 0 or restrictions or not stamp) and readHolds() or {}
if stale or table.concat(holds, '\0') ~= assumedHolds then return { 'stale', token, rows, holds, tickets } end
if #ARGV < FIRST_ROW then return { 'written', token, stamp, epoch, lastSeq } end

-- Not before the check above, or an update would claim an entity that was erased under it.
if not stamp and not directory and token ~= enteredToken then
  need('PEXPIRE', hash, 0)
  if not token then redis.call('HSET', hash, 'token', freshToken) end
  redis.call('PEXPIRE', hash, claimMs)
  return { 'claimed', token or freshToken }
end

-- New rows are numbered here, from the entity's last, so that writers who only add never make each other start again.
local values, entries, v, e, added, replaced = {}, {}, 0, 0, 0, {}
for i = FIRST_ROW, #ARGV, 4 do
  local action, record, link, vector = ARGV[i], ARGV[i + 1], ARGV[i + 2], ARGV[i + 3]
  local _, time, domain, id, case = string.match(record, HEAD)
  local seq
  if action == 'replace' then
    seq = byId[id][1]
    discard(seq, byId[id][2])
    replaced[#replaced + 1] = seq
  else
    added = added + 1
    seq = string.format('%012x', (lastSeq or 0) + added)
  end
  values[v + 1], values[v + 2], values[v + 3], values[v + 4], v = 'r' .. seq, record, 'i' .. id, seq, v + 4
  if vector ~= '' then values[v + 1], values[v + 2], v = 'v' .. seq, vector, v + 2 end
  entries[e + 1], entries[e + 2] = '0', 's' .. seq
  entries[e + 3], entries[e + 4] = '0', 'd' .. domain .. '\0' .. seq
  entries[e + 5], entries[e + 6], e = '0', 't' .. domain .. '\0' .. time .. seq, e + 6
  if case ~= '' then
    entries[e + 1], entries[e + 2], e = '0', 'c' .. domain .. '\0' .. case .. '\0' .. time .. seq, e + 2
  end
  if link ~= '' then
    values[v + 1], values[v + 2], v = 'l' .. seq, link, v + 2
    for _, member in ipairs(linkMembers(seq, link)) do entries[e + 1], entries[e + 2], e = '0', member, e + 2 end
  end
end
if least or not stamp then
  local lower, old = {}, string.gmatch(least or newLeast, '%S+')
  for new in string.gmatch(newLeast, '%S+') do
    local before = old()
    lower[#lower + 1] = tonumber(new) < tonumber(before) and new or before
  end
  values[v + 1], values[v + 2] = 'least', table.concat(lower, ' ')
end

need('ZADD', index, 0, '')
if #replaced > 0 then
  applyDiscards()
  startEpoch(replaced, 1)
end
if not stamp then
  need('HSET', hash, '', '')
  if directory then upgradeDirectory(directory) end
  token = token or freshToken
  redis.call('PERSIST', hash)
  if guarded then redis.call('HSET', hash, 'guarded', '1') end
  local places = restrictionsIn(holds)
  if places ~= '' then redis.call('HSET', hash, 'restrictions', places) end
  if directory then
    redis.call('ZADD', directory, 0, entityId .. '\0' .. token)
    keepOthersOut(directory, true)
  end
end
redis.call('HSET', hash, 'stamp', newStamp, 'epoch', (#replaced > 0 or not stamp) and newStamp or epoch,
  'seq', (lastSeq or 0) + added, 'count', (count or 0) + added, 'token', token)
inBatches('HSET', hash, values)
inBatches('ZADD', index, entries)
return { 'written', token, stamp, epoch, lastSeq }`,
);

/** ARGV: deadline, stamp, then a seq, a stamp and a vector for each row. Replies with the number set. */
export const SET_VECTORS: Script = script(
  "",
  IN_TIME,
  STATE_FOR_CHANGE,
  WHOLE,
  START_EPOCH,
  `
local changed = {}
for i = 3, #ARGV, 3 do
  local record = redis.call('HGET', hash, 'r' .. ARGV[i])
  if record and string.match(record, '^%Z*') == ARGV[i + 1] then
    redis.call('HSET', hash, 'v' .. ARGV[i], ARGV[i + 2])
    changed[#changed + 1] = ARGV[i]
  end
end
if #changed > 0 then startEpoch(changed, 1) end
return #changed`,
);
