import { IN_BATCHES, IN_TIME, NEED, type Script, STATE, script, WHOLE } from "./common.js";
import { RECORDS, START_EPOCH } from "./edits.js";
import { SAFEGUARDS } from "./safeguards.js";

/**
 * ARGV: deadline, stamp, entity id, a fresh token, the token entered in the directory, the life of a claim, the
 * domain and id of each source that must exist, and the domain, case and ticket of each place that must have one,
 * both joined by NUL; then for each memory an action, its record, its link and its vector; then their `least`. The
 * actions are "+" (add), "?" (add unless the id exists), and "=" (keep), "!" (replace unless held) or "~" (replace)
 * followed by the stamp that the stored memory must have.
 */
export const WRITE: Script = script(
  "",
  IN_TIME,
  STATE,
  WHOLE,
  NEED,
  IN_BATCHES,
  RECORDS,
  START_EPOCH,
  SAFEGUARDS,
  String.raw`
local newStamp = ARGV[2]
local guarded = (not stamp or ARGV[8] ~= '') and isGuarded()
for place, ticket in string.gmatch(ARGV[8], '(%Z+%z%Z*)%z(%Z*)') do
  if not guarded or stampOf(redis.call('HGET', ticketsKey, place)) ~= ticket then return { 'erased', token } end
end
for domain, id in string.gmatch(ARGV[7], '(%Z+)%z(%Z+)') do
  local seq = redis.call('HGET', hash, 'i' .. id)
  if not seq or select(3, string.match(redis.call('HGET', hash, 'r' .. seq), HEAD)) ~= domain then
    return { 'no source', token, id }
  end
end

local seqs, stored, found, stale = {}, {}, {}, false
for i = 9, #ARGV - 1, 4 do
  if ARGV[i] ~= '+' then
    local _, _, _, id = string.match(ARGV[i + 1], HEAD)
    seqs[i] = stamp and redis.call('HGET', hash, 'i' .. id)
    if seqs[i] then
      stored[i] = redis.call('HGET', hash, 'r' .. seqs[i])
      found[#found + 1] = { seqs[i], stored[i], linkAt(seqs[i]) }
    end
    if string.sub(ARGV[i], 2) ~= (stampOf(stored[i]) or '') then stale = true end
  end
end
if stale then return { 'stale', token, stamp, epoch, found } end

local holds = #found > 0 and readHolds()
for i, record in pairs(stored) do
  local held = string.byte(ARGV[i]) == string.byte('!') and refusal(holds, record)
  if held then return held end
end

-- Not before the check above, or an update would claim an entity that was erased under it.
if not stamp and not directory and token ~= ARGV[5] then
  need('PEXPIRE', hash, 0)
  if not token then redis.call('HSET', hash, 'token', ARGV[4]) end
  redis.call('PEXPIRE', hash, ARGV[6])
  return { 'claimed', token or ARGV[4] }
end

local values, entries, v, e, added, replaced, links = {}, {}, 0, 0, 0, {}, false
for i = 9, #ARGV - 1, 4 do
  if string.byte(ARGV[i]) ~= string.byte('=') then
    local seq, record, link, vector = seqs[i], ARGV[i + 1], ARGV[i + 2], ARGV[i + 3]
    if seq then
      discard(seq, stored[i])
      replaced[#replaced + 1] = seq
    else
      added = added + 1
      seq = string.format('%012x', (lastSeq or 0) + added)
    end
    local _, time, domain, id, case = string.match(record, HEAD)
    values[v + 1], values[v + 2], values[v + 3], values[v + 4], v = 'r' .. seq, record, 'i' .. id, seq, v + 4
    if vector ~= '' then values[v + 1], values[v + 2], v = 'v' .. seq, vector, v + 2 end
    entries[e + 1], entries[e + 2] = '0', 's' .. seq
    entries[e + 3], entries[e + 4] = '0', 'd' .. domain .. '\0' .. seq
    entries[e + 5], entries[e + 6], e = '0', 't' .. domain .. '\0' .. time .. seq, e + 6
    if case ~= '' then
      entries[e + 1], entries[e + 2], e = '0', 'c' .. domain .. '\0' .. case .. '\0' .. time .. seq, e + 2
    end
    if link ~= '' then
      values[v + 1], values[v + 2], v, links = 'l' .. seq, link, v + 2, true
      for _, member in ipairs(linkMembers(seq, link)) do entries[e + 1], entries[e + 2], e = '0', member, e + 2 end
    end
  end
end

if v > 0 then
  need('ZADD', index, 0, '')
  if #replaced > 0 then
    applyDiscards()
    startEpoch(replaced, 1)
  end
  if not stamp then
    need('HSET', hash, '', '')
    token = token or ARGV[4]
    redis.call('PERSIST', hash)
    if guarded then redis.call('HSET', hash, 'guarded', '1') end
    if directory then redis.call('ZADD', directory, 0, ARGV[3] .. '\0' .. token) end
  end
  local newEpoch = (#replaced > 0 or not stamp) and newStamp or epoch
  if links and not linked then redis.call('HSET', hash, 'linked', newEpoch) end
  redis.call('HSET', hash, 'stamp', newStamp, 'epoch', newEpoch,
    'seq', (lastSeq or 0) + added, 'count', (count or 0) + added, 'token', token)
  if leastAt == stamp then
    local lower, old = {}, string.gmatch(least or ARGV[#ARGV], '%S+')
    for new in string.gmatch(ARGV[#ARGV], '%S+') do
      local before = old()
      lower[#lower + 1] = tonumber(new) < tonumber(before) and new or before
    end
    values[v + 1], values[v + 2], values[v + 3], values[v + 4] = 'least', table.concat(lower, ' '), 'leastAt', newStamp
  end
  inBatches('HSET', hash, values)
  inBatches('ZADD', index, entries)
end
return { 'written', token, stamp, epoch, lastSeq }`,
);

/** ARGV: deadline, stamp, then a seq, a stamp and a vector for each row. Replies with the number set. */
export const SET_VECTORS: Script = script(
  "",
  IN_TIME,
  STATE,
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
