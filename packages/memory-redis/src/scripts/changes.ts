import { EDIT_LOG_LENGTH } from "@casemem/core/internal";
import { NONE } from "../records.js";
import {
  DUE_FIELDS,
  IN_BATCHES,
  IN_TIME,
  NAMING,
  NEED,
  type Script,
  STATE,
  script,
  WHOLE,
} from "./common.js";
import { SAFEGUARDS } from "./safeguards.js";

const RECORDS = String.raw`
local HEAD = '^(%Z*)%z(%Z*)%z(%Z*)%z(%Z*)%z(%Z*)'
local LINK = '^%Z*%z(%Z*)%z(%Z*)'
local fields, members = {}, {}
local function stampOf(value) return value and string.match(value, '^%Z*') end
local function linkAt(seq) return linked and redis.call('HGET', hash, 'l' .. seq) end
local function linkMembers(seq, link)
  local fact, source = string.match(link, LINK)
  local found = {}
  if fact ~= '' then found[1] = 'f' .. fact .. '\0' .. seq end
  if source ~= '' then found[#found + 1] = 'o' .. source .. '\0' .. seq end
  return found
end
local function discardLink(seq)
  local link = linkAt(seq)
  if not link then return end
  fields[#fields + 1] = 'l' .. seq
  for _, member in ipairs(linkMembers(seq, link)) do members[#members + 1] = member end
end
-- Leaves the two members for write order, which a replacement keeps.
local function discard(seq, record)
  local _, time, domain, id, case = string.match(record, HEAD)
  local f, m = #fields, #members
  fields[f + 1], fields[f + 2], fields[f + 3] = 'r' .. seq, 'v' .. seq, 'i' .. id
  members[m + 1] = 't' .. domain .. '\0' .. time .. seq
  if case ~= '' then members[m + 2] = 'c' .. domain .. '\0' .. case .. '\0' .. time .. seq end
  discardLink(seq)
  return domain
end
local function applyDiscards()
  need('HSET', hash, '', '')
  need('ZREM', index, '')
  inBatches('HDEL', hash, fields)
  inBatches('ZREM', index, members)
  fields, members = {}, {}
end`;

/** Writes the entry that core's `logEdit` would. ARGV[2] is the new stamp. */
const START_EPOCH = `
local function startEpoch(seqs, sign)
  local entry = { epoch, ARGV[2] }
  for i, seq in ipairs(seqs) do entry[i + 2] = sign * tonumber(seq, 16) end
  local edits = (redis.call('HMGET', hash, 'edits')[1] or '') .. ';' .. table.concat(entry, ',')
  redis.call('HSET', hash, 'stamp', ARGV[2], 'epoch', ARGV[2], 'edits', string.sub(edits, -${EDIT_LOG_LENGTH}))
  if linked == epoch then redis.call('HSET', hash, 'linked', ARGV[2]) end
  if leastAt == stamp then redis.call('HSET', hash, 'leastAt', ARGV[2]) end
end`;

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

/** Removes the links that a process of format 1 has left behind, so that the rest can be trusted. */
const DROP_STALE_LINKS = `
if linked and linked ~= epoch then
  for _, bounds in ipairs({ { '[f', '(g' }, { '[o', '(p' } }) do
    for _, member in ipairs(redis.call('ZRANGEBYLEX', index, unpack(bounds))) do
      local seq = string.sub(member, -12)
      if stampOf(linkAt(seq)) ~= stampOf(redis.call('HGET', hash, 'r' .. seq)) then discardLink(seq) end
    end
  end
  applyDiscards()
  redis.call('HSET', hash, 'linked', epoch)
  linked = epoch
end`;

/** Works `least` out anew, so that the next purge passes over what this one leaves. It gives up on a large entity. */
const RENEW_LEAST = `
local function renewLeast()
  local lowest, bytes = { ${NONE}, ${NONE}, ${NONE}, ${NONE} }, 0
  if redis.call('ZLEXCOUNT', index, '[s', '(t') > 2000 then return end
  for _, member in ipairs(redis.call('ZRANGEBYLEX', index, '[s', '(t')) do
    local record = redis.call('HGET', hash, 'r' .. string.sub(member, 2))
    bytes = bytes + #record
    if bytes > 4194304 then return end
    for i, value in ipairs({ dueFields(record) }) do lowest[i] = math.min(lowest[i], value) end
  end
  redis.call('HSET', hash, 'least', string.format('%.17g %.17g %.17g %.17g', unpack(lowest)), 'leastAt', ARGV[2])
end`;

/**
 * ARGV: deadline, stamp, entity id, "wait" or "", then "entity", or "range" with two bounds, a domain and a case or "",
 * or "id" with a memory id, or "fact" with a fact id and a domain, or "rows" with a seq and a stamp for each. Replies
 * with a hold's refusal, or else the count, whether the entity is now gone, its token, stamp and epoch from before, and
 * the removed seqs where some memories stay.
 */
export const REMOVE: Script = script(
  "allow-oom",
  IN_TIME,
  STATE,
  NEED,
  IN_BATCHES,
  RECORDS,
  START_EPOCH,
  NAMING,
  DUE_FIELDS,
  RENEW_LEAST,
  SAFEGUARDS,
  String.raw`
local by = ARGV[5]
local holds, places = readHolds(), {}
if (by == 'entity' or by == 'range') and isGuarded() then
  need('HDEL', ticketsKey, '')
  for _, place in ipairs(redis.call('HKEYS', ticketsKey)) do
    local domain, case = string.match(place, '^(%Z*)%z(.*)')
    if by == 'entity' or domain == ARGV[8] and (ARGV[9] == '' or case == ARGV[9]) then places[#places + 1] = place end
  end
end
-- WAIT follows this socket's last change, so even a repeated erasure must make one.
if ARGV[4] == 'wait' then
  need('HDEL', hash, '')
  redis.call('HSET', hash, 'wait', '')
  redis.call('HDEL', hash, 'wait')
end

local function removeAll()
  local removed = tonumber(count) or redis.call('ZLEXCOUNT', index, '[s', '(t')
  if directory then need('ZREMRANGEBYLEX', directory, '-', '+') end
  redis.call('UNLINK', hash, index)
  inBatches('HDEL', ticketsKey, places)
  if directory then redis.call('ZREMRANGEBYLEX', directory, '[' .. ARGV[3] .. '\0', '(' .. ARGV[3] .. '\1') end
  return { removed, 1, token, stamp, epoch, false }
end
if by == 'entity' then
  for _, member in ipairs(#holds > 0 and redis.call('ZRANGEBYLEX', index, '[s', '(t') or {}) do
    local record = redis.call('HGET', hash, 'r' .. string.sub(member, 2))
    local held = record and refusal(holds, record)
    if held then return held end
  end
  return removeAll()
end`,
  WHOLE,
  DROP_STALE_LINKS,
  String.raw`
local seqs, expected = {}, {}
if by == 'range' then
  if #holds == 0 and redis.call('ZLEXCOUNT', index, ARGV[6], ARGV[7]) == tonumber(count) then return removeAll() end
  for i, member in ipairs(redis.call('ZRANGEBYLEX', index, ARGV[6], ARGV[7])) do seqs[i] = string.sub(member, -12) end
elseif by == 'id' then
  seqs[1] = redis.call('HGET', hash, 'i' .. ARGV[6]) or nil
  addLinked(seqs, 'o', ARGV[6])
elseif by == 'fact' then
  local own = redis.call('HGET', hash, 'i' .. ARGV[6])
  local link = own and linkAt(own)
  -- A memory that names a fact is not its own.
  if not link or string.match(link, LINK) == '' then seqs[1] = own or nil end
  addLinked(seqs, 'f', ARGV[6])
  addLinked(seqs, 'o', ARGV[6])
else
  for i = 6, #ARGV, 2 do seqs[#seqs + 1], expected[ARGV[i]] = ARGV[i], ARGV[i + 1] end
end

local function isMeant(seq, record)
  if by == 'rows' then return stampOf(record) == expected[seq] end
  return by ~= 'fact' or select(3, string.match(record, HEAD)) == ARGV[7]
end

local removed, seen = {}, {}
for _, seq in ipairs(seqs) do
  local record = not seen[seq] and redis.call('HGET', hash, 'r' .. seq)
  seen[seq] = true
  local meant = record and isMeant(seq, record)
  local held = meant and refusal(holds, record)
  if held and by ~= 'rows' then return held end
  if meant and not held then
    local domain = discard(seq, record)
    members[#members + 1] = 's' .. seq
    members[#members + 1] = 'd' .. domain .. '\0' .. seq
    removed[#removed + 1] = seq
  end
end
if #removed == tonumber(count) then return removeAll() end
if #removed > 0 then
  applyDiscards()
  startEpoch(removed, -1)
  redis.call('HSET', hash, 'count', count - #removed)
  if by == 'rows' then renewLeast() end
end
inBatches('HDEL', ticketsKey, places)
return { #removed, token and 0 or 1, token, stamp, epoch, table.concat(removed) }`,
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
