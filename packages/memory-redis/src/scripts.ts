import { hash } from "node:crypto";

// KEYS are an entity's hash and index. On a single server, KEYS[3] is its tenant's directory.
//
// The hash:  stamp, epoch, seq, count, token; r<seq> record; v<seq> vector; i<memory id> seq.
// The index: s<seq>; d<domain>\0<seq>; t<domain>\0<time><seq>; c<domain>\0<case>\0<time><seq>.
//
// Redis does not undo a script that fails half way, so none may fail after its first change. Each checks its
// rights first, and none touches a key that it has emptied, which is an error while the key's slot migrates.

export interface Script {
  source: string;
  sha: string;
  readOnly: boolean;
}

/** With the first line, Redis refuses a script when out of memory before it starts, never half way. */
function script(flags: string, ...parts: string[]): Script {
  const source = [flags ? `#!lua flags=${flags}` : "#!lua", ...parts].join("\n");
  return { source, sha: hash("sha1", source), readOnly: flags === "no-writes" };
}

const IN_TIME = `
local now = redis.call('TIME')
if now[1] * 1000 + now[2] / 1000 > tonumber(ARGV[1]) then return redis.error_reply('LATE for its caller') end`;

const STATE = `
local hash, index, directory = KEYS[1], KEYS[2], KEYS[3]
local stamp, epoch, lastSeq, count, token = unpack(redis.call('HMGET', hash, 'stamp', 'epoch', 'seq', 'count', 'token'))
local damaged = (stamp ~= false) ~= (redis.call('EXISTS', index) == 1)`;

const WHOLE = `
if damaged then return redis.error_reply('DAMAGED entity') end`;

const NEED = `
local function need(...)
  if not redis.acl_check_cmd(...) then error(redis.error_reply('NOPERM for a command of this change')) end
end`;

// A page of the largest memories is 2 GiB, which would hold the server up for longer than any timeout.
const UP_TO_8_MIB = `
local function upTo8MiB(fields)
  local batches, bytes = {}, 0
  for first = 1, #fields, 16 do
    if bytes > 8388608 then return batches, first - 1 end
    local values = redis.call('HMGET', hash, unpack(fields, first, math.min(first + 15, #fields)))
    for i = 1, #values do bytes = bytes + #(values[i] or '') end
    batches[#batches + 1] = values
  end
  return batches
end`;

// unpack() overflows at about 8,000 values.
const IN_BATCHES = `
local function inBatches(command, key, values)
  for first = 1, #values, 1000 do
    redis.call(command, key, unpack(values, first, math.min(first + 999, #values)))
  end
end`;

const RECORDS = String.raw`
local HEAD = '^(%Z*)%z(%Z*)%z(%Z*)%z(%Z*)%z(%Z*)'
local fields, members = {}, {}
-- Leaves the two members for write order, which a replacement keeps.
local function discard(seq, record)
  local _, time, domain, id, case = string.match(record, HEAD)
  local f, m = #fields, #members
  fields[f + 1], fields[f + 2], fields[f + 3] = 'r' .. seq, 'v' .. seq, 'i' .. id
  members[m + 1] = 't' .. domain .. '\0' .. time .. seq
  if case ~= '' then members[m + 2] = 'c' .. domain .. '\0' .. case .. '\0' .. time .. seq end
  return domain
end
local function applyDiscards()
  need('HSET', hash, '', '')
  need('ZREM', index, '')
  inBatches('HDEL', hash, fields)
  inBatches('ZREM', index, members)
end`;

/** ARGV: fields. Replies with stamp, epoch and their values, or only the first ones if they are large. */
export const FETCH: Script = script(
  "no-writes",
  STATE,
  WHOLE,
  UP_TO_8_MIB,
  `return { stamp, epoch, (upTo8MiB(ARGV)) }`,
);

/**
 * ARGV: from, to, limit, "REV" or "", "v" or "". Replies with stamp, epoch, seqs, the records (with "v", each
 * followed by its vector), and, if they were too large to send in full, the member to go on from.
 */
export const RANGE: Script = script(
  "no-writes",
  STATE,
  WHOLE,
  UP_TO_8_MIB,
  `
local command = ARGV[4] == 'REV' and 'ZREVRANGEBYLEX' or 'ZRANGEBYLEX'
local members = redis.call(command, index, ARGV[1], ARGV[2], 'LIMIT', 0, ARGV[3])
local seqs, fields, width = {}, {}, ARGV[5] == 'v' and 2 or 1
for i, member in ipairs(members) do
  seqs[i] = string.sub(member, -12)
  fields[#fields + 1] = 'r' .. seqs[i]
  if width == 2 then fields[#fields + 1] = 'v' .. seqs[i] end
end
local batches, stoppedAt = upTo8MiB(fields)
local rows = (stoppedAt or #fields) / width
return { stamp, epoch, table.concat(seqs, '', 1, rows), batches, stoppedAt and members[rows] or false }`,
);

/** ARGV: memory id. Replies with seq, record and vector, or nothing. */
export const BY_ID: Script = script(
  "no-writes",
  STATE,
  WHOLE,
  `
local seq = redis.call('HGET', hash, 'i' .. ARGV[1])
return seq and { seq, unpack(redis.call('HMGET', hash, 'r' .. seq, 'v' .. seq)) } or {}`,
);

/**
 * ARGV: deadline, stamp, entity id, a fresh token, the token entered in the directory, the life of a claim;
 * then for each memory an action, its record and its vector. The actions are "+" (add), "?" (add unless the
 * id exists), and "=" (keep) or "!" (replace) followed by the stamp that the stored memory must have.
 */
export const WRITE: Script = script(
  "",
  IN_TIME,
  STATE,
  WHOLE,
  NEED,
  IN_BATCHES,
  RECORDS,
  String.raw`
local newStamp = ARGV[2]
if not stamp and not directory and token ~= ARGV[5] then
  need('PEXPIRE', hash, 0)
  if not token then redis.call('HSET', hash, 'token', ARGV[4]) end
  redis.call('PEXPIRE', hash, ARGV[6])
  return { 'claimed', token or ARGV[4] }
end

local seqs, stored, found, stale = {}, {}, {}, false
for i = 7, #ARGV, 3 do
  if ARGV[i] ~= '+' then
    local _, _, _, id = string.match(ARGV[i + 1], HEAD)
    seqs[i] = stamp and redis.call('HGET', hash, 'i' .. id)
    if seqs[i] then
      stored[i] = redis.call('HGET', hash, 'r' .. seqs[i])
      found[#found + 1] = { seqs[i], stored[i] }
    end
    if string.sub(ARGV[i], 2) ~= (stored[i] and string.match(stored[i], '^%Z*') or '') then stale = true end
  end
end
if stale then return { 'stale', token, stamp, epoch, found } end

local values, entries, v, e, added, replaced = {}, {}, 0, 0, 0, false
for i = 7, #ARGV, 3 do
  if string.byte(ARGV[i]) ~= string.byte('=') then
    local seq, record = seqs[i], ARGV[i + 1]
    if seq then
      discard(seq, stored[i])
      replaced = true
    else
      added = added + 1
      seq = string.format('%012x', (lastSeq or 0) + added)
    end
    local _, time, domain, id, case = string.match(record, HEAD)
    values[v + 1], values[v + 2], values[v + 3], values[v + 4], v = 'r' .. seq, record, 'i' .. id, seq, v + 4
    if ARGV[i + 2] ~= '' then values[v + 1], values[v + 2], v = 'v' .. seq, ARGV[i + 2], v + 2 end
    entries[e + 1], entries[e + 2] = '0', 's' .. seq
    entries[e + 3], entries[e + 4] = '0', 'd' .. domain .. '\0' .. seq
    entries[e + 5], entries[e + 6], e = '0', 't' .. domain .. '\0' .. time .. seq, e + 6
    if case ~= '' then
      entries[e + 1], entries[e + 2], e = '0', 'c' .. domain .. '\0' .. case .. '\0' .. time .. seq, e + 2
    end
  end
end

if v > 0 then
  need('ZADD', index, 0, '')
  if replaced then applyDiscards() end
  if not stamp then
    need('HSET', hash, '', '')
    token = token or ARGV[4]
    redis.call('PERSIST', hash)
    if directory then redis.call('ZADD', directory, 0, ARGV[3] .. '\0' .. token) end
  end
  redis.call('HSET', hash, 'stamp', newStamp, 'epoch', (replaced or not stamp) and newStamp or epoch,
    'seq', (lastSeq or 0) + added, 'count', (count or 0) + added, 'token', token)
  inBatches('HSET', hash, values)
  inBatches('ZADD', index, entries)
end
return { 'written', token, stamp, epoch, lastSeq }`,
);

/**
 * ARGV: deadline, stamp, entity id, "wait" or "", then "entity", or "range" with two bounds, or "id" with
 * a memory id, or "rows" with a seq and a stamp for each. Replies with the count, whether the entity is
 * now gone, its token, stamp and epoch from before, and the removed seqs where some memories stay.
 */
export const REMOVE: Script = script(
  "allow-oom",
  IN_TIME,
  STATE,
  NEED,
  IN_BATCHES,
  RECORDS,
  String.raw`
local by = ARGV[5]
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
  if directory then redis.call('ZREMRANGEBYLEX', directory, '[' .. ARGV[3] .. '\0', '(' .. ARGV[3] .. '\1') end
  return { removed, 1, token, stamp, epoch, false }
end
if by == 'entity' then return removeAll() end`,
  WHOLE,
  String.raw`
local seqs, expected = {}, {}
if by == 'range' then
  if redis.call('ZLEXCOUNT', index, ARGV[6], ARGV[7]) == tonumber(count) then return removeAll() end
  for i, member in ipairs(redis.call('ZRANGEBYLEX', index, ARGV[6], ARGV[7])) do seqs[i] = string.sub(member, -12) end
elseif by == 'id' then
  seqs[1] = redis.call('HGET', hash, 'i' .. ARGV[6]) or nil
else
  for i = 6, #ARGV, 2 do seqs[#seqs + 1], expected[ARGV[i]] = ARGV[i], ARGV[i + 1] end
end

local removed = {}
for _, seq in ipairs(seqs) do
  local record = redis.call('HGET', hash, 'r' .. seq)
  if record and (by ~= 'rows' or string.match(record, '^%Z*') == expected[seq]) then
    local domain = discard(seq, record)
    members[#members + 1] = 's' .. seq
    members[#members + 1] = 'd' .. domain .. '\0' .. seq
    removed[#removed + 1] = seq
  end
end
if #removed == tonumber(count) then return removeAll() end
if #removed > 0 then
  applyDiscards()
  redis.call('HSET', hash, 'stamp', ARGV[2], 'epoch', ARGV[2], 'count', count - #removed)
end
return { #removed, token and 0 or 1, token, stamp, epoch, table.concat(removed) }`,
);

/** ARGV: deadline, stamp, then a seq, a stamp and a vector for each row. Replies with the number set. */
export const SET_VECTORS: Script = script(
  "",
  IN_TIME,
  STATE,
  WHOLE,
  `
local changed = 0
for i = 3, #ARGV, 3 do
  local record = redis.call('HGET', hash, 'r' .. ARGV[i])
  if record and string.match(record, '^%Z*') == ARGV[i + 1] then
    redis.call('HSET', hash, 'v' .. ARGV[i], ARGV[i + 2])
    changed = changed + 1
  end
end
if changed > 0 then redis.call('HSET', hash, 'stamp', ARGV[2], 'epoch', ARGV[2]) end
return changed`,
);

/** KEYS: a directory. ARGV: deadline, entity id, token. */
export const ENTER: Script = script(
  "allow-oom",
  IN_TIME,
  String.raw`
-- Moving the score makes this a change that WAIT follows, even when another writer has entered the token.
redis.call('ZADD', KEYS[1], 1, ARGV[2] .. '\0' .. ARGV[3])
return redis.call('ZADD', KEYS[1], 0, ARGV[2] .. '\0' .. ARGV[3])`,
);

/**
 * KEYS: a directory. ARGV: deadline, entity id, "wait" or "", tokens to remove.
 * Replies with the entity's other members.
 */
export const LEAVE: Script = script(
  "allow-oom",
  IN_TIME,
  NEED,
  IN_BATCHES,
  String.raw`
local start, leaving, removed, others = ARGV[2] .. '\0', {}, {}, {}
for i = 4, #ARGV do leaving[start .. ARGV[i]] = true end
for _, member in ipairs(redis.call('ZRANGEBYLEX', KEYS[1], '[' .. start, '(' .. ARGV[2] .. '\1')) do
  table.insert(leaving[member] and removed or others, member)
end
-- WAIT follows this socket's last change, so even a repeated erasure must make one.
if ARGV[3] == 'wait' and #removed == 0 then
  need('ZREM', KEYS[1], '')
  redis.call('ZADD', KEYS[1], 0, '')
  removed[1] = ''
end
inBatches('ZREM', KEYS[1], removed)
return others`,
);

/** KEYS: the marker. ARGV: deadline, format, fingerprint. Unlike plain commands, works when memory is full. */
export const MARK: Script = script(
  "allow-oom",
  IN_TIME,
  `
redis.call('HSETNX', KEYS[1], 'format', ARGV[2])
return redis.call('HSET', KEYS[1], 'checked', ARGV[3])`,
);
