import { EDIT_LOG_LENGTH } from "@casemem/core/internal";

// What the scripts that replace or remove memories share.

export const RECORDS: string = String.raw`
local HEAD = '^(%Z*)%z(%Z*)%z(%Z*)%z(%Z*)%z(%Z*)'
local LINK = '^%Z*%z(%Z*)%z(%Z*)'
local fields, members = {}, {}
local function stampOf(value) return value and string.match(value, '^%Z*') end
local function linkAt(seq) return redis.call('HGET', hash, 'l' .. seq) end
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
-- Notes a row's fields and members for removal, but not its s and d members: a replacement keeps its write order.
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
export const START_EPOCH: string = `
local function startEpoch(seqs, sign)
  local entry = { epoch, ARGV[2] }
  for i, seq in ipairs(seqs) do entry[i + 2] = sign * tonumber(seq, 16) end
  local edits = (redis.call('HMGET', hash, 'edits')[1] or '') .. ';' .. table.concat(entry, ',')
  redis.call('HSET', hash, 'stamp', ARGV[2], 'epoch', ARGV[2], 'edits', string.sub(edits, -${EDIT_LOG_LENGTH}))
end`;
