import { NONE } from "../records.js";
import {
  DUE_FIELDS,
  IN_BATCHES,
  IN_TIME,
  NAMING,
  type Script,
  STATE_FOR_CHANGE,
  script,
  WHOLE,
} from "./common.js";
import { RECORDS, START_EPOCH } from "./edits.js";
import { SAFEGUARDS } from "./safeguards.js";
import { UPGRADE_DIRECTORY } from "./upgrade.js";

/** The reply that refuses the removal of a record, if one of the holds covers it, as core's `holdOn` decides. */
const REFUSAL = `
local function refusal(holds, record)
  for _, hold in ipairs(holds) do
    local heldDomain, heldCase = string.match(hold, '^%Z*%z(%Z*)%z(%Z*)')
    local domain, case = string.match(record, '^%Z*%z%Z*%z(%Z*)%z%Z*%z(%Z*)')
    if (heldDomain == '' or heldDomain == domain) and (heldCase == '' or heldCase == case) then return { 'held', hold } end
  end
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
  redis.call('HSET', hash, 'least', string.format('%.17g %.17g %.17g %.17g', unpack(lowest)))
end`;

/**
 * ARGV: deadline, stamp, entity id, the key of its tickets, the prefix of those that go or "", and "wait" or "". Then
 * "entity", or "range" with two bounds, or "id" with a memory id, or "fact" with a fact id and a domain, or "rows" with
 * a seq and a stamp for each. Replies with a hold's refusal, or else the count, whether the entity is now gone, its
 * token, stamp and epoch from before, and the removed seqs where some memories stay.
 */
export const REMOVE: Script = script(
  "allow-oom",
  IN_TIME,
  STATE_FOR_CHANGE,
  IN_BATCHES,
  RECORDS,
  START_EPOCH,
  NAMING,
  DUE_FIELDS,
  RENEW_LEAST,
  SAFEGUARDS,
  REFUSAL,
  UPGRADE_DIRECTORY,
  String.raw`
local prefix, by = ARGV[5], ARGV[7]
local holds, tickets = readHolds(), {}
if prefix ~= '' and isGuarded() then
  need('HDEL', ticketsKey, '')
  for _, key in ipairs(redis.call('HKEYS', ticketsKey)) do
    if string.sub(key, 1, #prefix) == prefix then tickets[#tickets + 1] = key end
  end
end
-- A restored backup can bring tickets of format 2. No write accepts them, but a later migration would make them valid.
if prefix ~= '' then redis.pcall('UNLINK', stem .. 'tickets') end
-- WAIT follows this socket's last change, so even a repeated erasure must make one.
if ARGV[6] == 'wait' then
  need('HDEL', hash, '')
  redis.call('HSET', hash, 'wait', '')
  redis.call('HDEL', hash, 'wait')
end

local function removeAll()
  local removed = tonumber(count) or redis.call('ZLEXCOUNT', index, '[s', '(t')
  if directory then
    need('ZREMRANGEBYLEX', directory, '-', '+')
    upgradeDirectory(directory)
  end
  redis.call('UNLINK', hash, index)
  inBatches('HDEL', ticketsKey, tickets)
  if directory then
    redis.call('ZREMRANGEBYLEX', directory, '[' .. ARGV[3] .. '\0', '(' .. ARGV[3] .. '\1')
    keepOthersOut(directory, redis.call('EXISTS', directory) == 1)
  end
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
  String.raw`
local seqs, expected = {}, {}
if by == 'range' then
  if #holds == 0 and redis.call('ZLEXCOUNT', index, ARGV[8], ARGV[9]) == tonumber(count) then return removeAll() end
  for i, member in ipairs(redis.call('ZRANGEBYLEX', index, ARGV[8], ARGV[9])) do seqs[i] = string.sub(member, -12) end
elseif by == 'id' then
  seqs[1] = redis.call('HGET', hash, 'i' .. ARGV[8]) or nil
  addLinked(seqs, 'o', ARGV[8])
elseif by == 'fact' then
  local own = redis.call('HGET', hash, 'i' .. ARGV[8])
  local link = own and linkAt(own)
  -- A memory that names a fact is not its own.
  if not link or string.match(link, LINK) == '' then seqs[1] = own or nil end
  addLinked(seqs, 'f', ARGV[8])
  addLinked(seqs, 'o', ARGV[8])
else
  for i = 8, #ARGV, 2 do seqs[#seqs + 1], expected[ARGV[i]] = ARGV[i], ARGV[i + 1] end
end

local function isMeant(seq, record)
  if by == 'rows' then return stampOf(record) == expected[seq] end
  return by ~= 'fact' or select(3, string.match(record, HEAD)) == ARGV[9]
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
inBatches('HDEL', ticketsKey, tickets)
return { #removed, token and 0 or 1, token, stamp, epoch, table.concat(removed) }`,
);
