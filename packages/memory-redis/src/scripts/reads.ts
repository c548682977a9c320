import { HAS_LINKS, NAMING, type Script, STATE, script, WHOLE } from "./common.js";
import { IS_RESTRICTED } from "./restrictions.js";

/**
 * Each read replies with stamp, epoch, the letters of the fields read for each row, every seq selected, and
 * those fields in batches. The batches stop at about 2 MB, since every other call on the connection waits behind
 * the reply. The first batch is small, and shows whether the rows are large.
 */
const ROWS = `
local function rowsAt(seqs, withVectors)
  local batches, bytes, read, withLinks = {}, 0, 0, #seqs > 0 and hasLinks(index)
  while read < #seqs and bytes < 2000000 do
    local fields, f, last = {}, 0, math.min(read + (bytes < read * 50000 and 16 or 2), #seqs)
    for i = read + 1, last do
      fields[f + 1], f = 'r' .. seqs[i], f + 1
      if withLinks then fields[f + 1], f = 'l' .. seqs[i], f + 1 end
      if withVectors then fields[f + 1], f = 'v' .. seqs[i], f + 1 end
    end
    local values = redis.call('HMGET', hash, unpack(fields))
    for i = 1, f do bytes = bytes + #(values[i] or '') end
    batches[#batches + 1], read = values, last
  end
  local letters = (withLinks and 'rl' or 'r') .. (withVectors and 'v' or '')
  return { stamp, epoch, letters, table.concat(seqs), batches }, read
end`;

/** The first `limit` of the seqs, or of the index members, whose rows are not restricted. */
const USABLE = `${IS_RESTRICTED}
local function usable(members, limit)
  if not restrictions then return members end
  local kept = {}
  for _, member in ipairs(members) do
    local record = redis.call('HGET', hash, 'r' .. string.sub(member, -12))
    if record and not isRestricted(restrictions, record) then kept[#kept + 1] = member end
    if #kept == limit then break end
  end
  return kept
end`;

const read = (...parts: string[]): Script =>
  script("no-writes", STATE, WHOLE, HAS_LINKS, ROWS, USABLE, ...parts);

/** ARGV: seqs. */
export const FETCH: Script = read("return (rowsAt(usable(ARGV)))");

/**
 * ARGV: from, to, limit, "reverse" or "", "vectors" or "", the caller's epoch or "", "all" for restricted rows too or "".
 * The reply goes on with the member to continue from, if the rows were too large to send in full or too many were
 * restricted, and the log of edits, if the caller's epoch is over.
 */
export const RANGE: Script = read(`
local command = ARGV[4] == 'reverse' and 'ZREVRANGEBYLEX' or 'ZRANGEBYLEX'
if ARGV[7] == 'all' then restrictions = false end
local limit = tonumber(ARGV[3])
local reach = restrictions and math.max(limit, 2000) or limit
local examined = redis.call(command, index, ARGV[1], ARGV[2], 'LIMIT', 0, reach)
local members = usable(examined, limit)
local seqs = {}
for i, member in ipairs(members) do seqs[i] = string.sub(member, -12) end
local reply, read = rowsAt(seqs, ARGV[5] == 'vectors')
reply[6] = read < #seqs and members[read] or #members < limit and examined[reach] or false
reply[7] = ARGV[6] ~= '' and ARGV[6] ~= epoch and redis.call('HGET', hash, 'edits')
return reply`);

/** ARGV: memory id, "vectors" or "", "all" for a restricted row too or "". */
export const BY_ID: Script = read(`
if ARGV[3] == 'all' then restrictions = false end
return (rowsAt(usable({ redis.call('HGET', hash, 'i' .. ARGV[1]) or nil }), ARGV[2] == 'vectors'))`);

/** ARGV: ids. Selects the rows that have one as their own or as their fact's. A row may come twice. */
export const BY_FACT: Script = read(
  NAMING,
  `
local seqs = {}
for _, id in ipairs(ARGV) do
  seqs[#seqs + 1] = redis.call('HGET', hash, 'i' .. id) or nil
  addLinked(seqs, 'f', id)
end
return (rowsAt(usable(seqs)))`,
);
