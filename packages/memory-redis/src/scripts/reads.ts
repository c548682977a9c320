import { HAS_LINKS, NAMING, type Script, STATE, script, WHOLE } from "./common.js";

/**
 * Each read replies with stamp, epoch, the letters of the fields read for each row, every seq selected, and
 * those fields in batches. The batches stop at about 8 MiB: a page of the largest memories is 2 GiB, which
 * would hold the server up for longer than any timeout.
 */
const ROWS = `
local function rowsAt(seqs, withVectors)
  local batches, bytes, read, withLinks = {}, 0, 0, #seqs > 0 and hasLinks(index)
  while read < #seqs and bytes <= 8388608 do
    local fields, f, last = {}, 0, math.min(read + 16, #seqs)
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

const read = (...parts: string[]): Script => script("no-writes", STATE, WHOLE, HAS_LINKS, ROWS, ...parts);

/** ARGV: seqs. */
export const FETCH: Script = read("return (rowsAt(ARGV))");

/**
 * ARGV: from, to, limit, "reverse" or "", "vectors" or "", the caller's epoch or "". The reply goes on with the member to
 * continue from, if the rows were too large to send in full, and the log of edits, if the caller's epoch is over.
 */
export const RANGE: Script = read(`
local command = ARGV[4] == 'reverse' and 'ZREVRANGEBYLEX' or 'ZRANGEBYLEX'
local members = redis.call(command, index, ARGV[1], ARGV[2], 'LIMIT', 0, ARGV[3])
local seqs = {}
for i, member in ipairs(members) do seqs[i] = string.sub(member, -12) end
local reply, read = rowsAt(seqs, ARGV[5] == 'vectors')
reply[6] = read < #seqs and members[read]
reply[7] = ARGV[6] ~= '' and ARGV[6] ~= epoch and redis.call('HGET', hash, 'edits')
return reply`);

/** ARGV: memory id, "vectors" or "". */
export const BY_ID: Script = read(
  "return (rowsAt({ redis.call('HGET', hash, 'i' .. ARGV[1]) or nil }, ARGV[2] == 'vectors'))",
);

/** ARGV: ids. Selects the rows that have one as their own or as their fact's. A row may come twice. */
export const BY_FACT: Script = read(
  NAMING,
  `
local seqs = {}
for _, id in ipairs(ARGV) do
  seqs[#seqs + 1] = redis.call('HGET', hash, 'i' .. id) or nil
  addLinked(seqs, 'f', id)
end
return (rowsAt(seqs))`,
);
