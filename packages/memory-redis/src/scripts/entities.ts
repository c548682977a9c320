import { DUE_FIELDS, HAS_LINKS, type Script, script } from "./common.js";
import { IS_RESTRICTED } from "./restrictions.js";

/**
 * Runs `visit(hash, index, ARGV[i + 1], isEarlierFormat)` for the entities whose keys start with ARGV[first], ARGV[first + 2] and so
 * on, and replies with the results. KEYS are those of the first alone, since a cluster takes one slot's.
 *
 * It stops before an entity that is damaged, on another node or half migrated. The caller goes on from there,
 * which puts that entity first, where Redis redirects or refuses it as it would any call.
 */
const forEachEntity = (first: number | string, ...parts: string[]): Script =>
  script(
    "no-writes,allow-cross-slot-keys",
    "local isFull = false",
    ...parts,
    `
local results = {}
for i = ${first}, #ARGV, 2 do
  local hash, index = ARGV[i] .. ':records', ARGV[i] .. ':memories'
  -- Naming both keys makes this fail if either may be elsewhere.
  local call = i == ${first} and redis.call or redis.pcall
  local keys = call('EXISTS', hash, index)
  local isEarlierFormat = keys == 1 and redis.call('TYPE', index).ok == 'hash'
  if isEarlierFormat then
    hash, index = index, ARGV[i] .. ':index'
    keys = call('EXISTS', hash, index)
  end
  if type(keys) ~= 'number' then break end
  if keys == 1 and redis.call('HEXISTS', hash, 'stamp') + redis.call('EXISTS', index) > 0 then
    return i == ${first} and redis.error_reply('DAMAGED entity') or results
  end
  results[#results + 1] = keys == 2 and visit(hash, index, ARGV[i + 1], isEarlierFormat)
  if isFull then break end
end
return results`,
  );

/** Gives "stamp epoch count" for each entity, then its `least` if that is known. Nothing for one with no memories. */
export const SURVEY: Script = forEachEntity(
  1,
  `
local function visit(hash, _, _, isEarlierFormat)
  local state = redis.call('HMGET', hash, 'stamp', 'epoch', 'count', 'least')
  return state[1] and table.concat(state, ' ', 1, state[4] and not isEarlierFormat and 4 or 3)
end`,
);

/** ARGV: how many starts of index members follow, and those; then the entities. Gives how many members each has there. */
export const COUNT: Script = forEachEntity(
  "tonumber(ARGV[1]) + 2",
  `
local function visit(_, index)
  local count = 0
  for i = 2, ARGV[1] + 1 do count = count + redis.call('ZLEXCOUNT', index, '(' .. ARGV[i], '(' .. ARGV[i] .. '~') end
  return count
end`,
);

/**
 * ARGV: the most rows to look at, the start of the index members to follow, a case, a memory id, "vectors",
 * "no text", a purge's four conditions in the order of `least`, and "unrestricted", each of them or ""; then each
 * entity with the seq to start after. Gives for each the seq at which it stopped short or "", the seqs, records, links and vectors.
 */
export const ROWS_OF_ENTITIES: Script = forEachEntity(
  12,
  IS_RESTRICTED,
  DUE_FIELDS,
  HAS_LINKS,
  `
local rowsLeft, bytesLeft, start, case, id = tonumber(ARGV[1]), 4194304, ARGV[2], ARGV[3], ARGV[4]
local expiredAt, createdBefore, storedBefore, importanceBelow =
  tonumber(ARGV[7]), tonumber(ARGV[8]), tonumber(ARGV[9]), tonumber(ARGV[10])
local hasConditions = expiredAt or createdBefore or storedBefore or importanceBelow

local function isWanted(record)
  if case ~= '' and string.match(record, '^%Z*%z%Z*%z%Z*%z%Z*%z(%Z*)') ~= case then return false end
  if not hasConditions then return true end
  local expires, created, stored, importance = dueFields(record)
  return not (expiredAt and expires > expiredAt or createdBefore and created >= createdBefore
    or storedBefore and stored >= storedBefore or importanceBelow and importance >= importanceBelow)
end

local function seqsAfter(hash, index, after)
  if id == '' then
    return redis.call('ZRANGEBYLEX', index, '(' .. start .. after, '(' .. start .. '~', 'LIMIT', 0, rowsLeft + 1)
  end
  local seq = redis.call('HGET', hash, 'i' .. id)
  return seq and tonumber(seq, 16) > tonumber(after, 16) and redis.call('ZSCORE', index, start .. seq) and { seq } or {}
end

local function visit(hash, index, after)
  local members, withLinks = seqsAfter(hash, index, after), hasLinks(index)
  local restrictions = ARGV[11] ~= '' and redis.call('HGET', hash, 'restrictions')
  local seqs, records, links, vectors, read = {}, {}, {}, {}, 0
  while read < #members and not isFull do
    local fields = {}
    for i = 1, math.min(8, #members - read, rowsLeft) do fields[i] = 'r' .. string.sub(members[read + i], -12) end
    for i, record in ipairs(redis.call('HMGET', hash, unpack(fields))) do
      bytesLeft = bytesLeft - #record
      if isWanted(record) and not isRestricted(restrictions, record) then
        local seq, n = string.sub(fields[i], 2), #seqs + 1
        seqs[n], records[n] = seq, ARGV[6] == '' and record or string.match(record, '^${"%Z*%z".repeat(9)}')
        if withLinks then links[n] = redis.call('HGET', hash, 'l' .. seq) end
        if ARGV[5] ~= '' then
          vectors[n] = redis.call('HGET', hash, 'v' .. seq)
          bytesLeft = bytesLeft - #(vectors[n] or '')
        end
      end
    end
    read, rowsLeft = read + #fields, rowsLeft - #fields
    isFull = rowsLeft == 0 or bytesLeft <= 0
  end
  return { read < #members and string.sub(members[read], -12) or '', table.concat(seqs), records, links, vectors }
end`,
);
