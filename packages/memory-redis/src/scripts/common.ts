import { hash } from "node:crypto";
import { MAX_TIME, NONE } from "../records.js";

// KEYS are an entity's hash and index. On a single server, KEYS[3] is its tenant's directory.
//
// The hash:  stamp, epoch, seq, count, token, edits, linked, least, leastAt, guarded; r<seq> record; l<seq> link;
//            v<seq> vector; i<memory id> seq.
// The index: s<seq>; d<domain>\0<seq>; t<domain>\0<time><seq>; c<domain>\0<case>\0<time><seq>;
//            f<fact id>\0<seq>; o<source id>\0<seq>.
//
// A link holds a memory's fact and source. It lies beside the record, which a process of format 1 can therefore
// still read. Such a process leaves the link behind when it replaces or erases the record, so a link counts only
// while it has its record's stamp. `linked` is set once an entity has had a link, and is the last epoch at which
// none was left behind.
//
// `least` lets a purge pass over an entity: no memory has a lower expiry, time of creation, time of storing or
// importance than its four numbers. It counts only while `leastAt` is the entity's stamp, which a process of
// format 1 moves without knowing of either.
//
// Redis does not undo a script that fails half way, so none may fail after its first change. Each checks its
// rights first, and none touches a key that it has emptied, which is an error while the key's slot migrates.

export interface Script {
  source: string;
  sha: string;
  readOnly: boolean;
}

/** With the first line, Redis refuses a script when out of memory before it starts, never half way. */
export function script(flags: string, ...parts: string[]): Script {
  const source = [flags ? `#!lua flags=${flags}` : "#!lua", ...parts].join("\n");
  return { source, sha: hash("sha1", source), readOnly: flags.includes("no-writes") };
}

export const IN_TIME = `
local now = redis.call('TIME')
if now[1] * 1000 + now[2] / 1000 > tonumber(ARGV[1]) then return redis.error_reply('LATE for its caller') end`;

export const STATE = `
local hash, index, directory = KEYS[1], KEYS[2], KEYS[3]
local stamp, epoch, lastSeq, count, token, linked, least, leastAt =
  unpack(redis.call('HMGET', hash, 'stamp', 'epoch', 'seq', 'count', 'token', 'linked', 'least', 'leastAt'))
local damaged = (stamp ~= false) ~= (redis.call('EXISTS', index) == 1)`;

export const WHOLE = `
if damaged then return redis.error_reply('DAMAGED entity') end`;

export const NEED = `
local function need(...)
  if not redis.acl_check_cmd(...) then error(redis.error_reply('NOPERM for a command of this change')) end
end`;

// unpack() overflows at about 8,000 values.
export const IN_BATCHES = `
local function inBatches(command, key, values)
  for first = 1, #values, 1000 do
    redis.call(command, key, unpack(values, first, math.min(first + 999, #values)))
  end
end`;

export const NAMING: string = String.raw`
-- Adds to seqs the rows that link to id as their fact ('f') or as their source ('o').
local function addLinked(seqs, kind, id)
  if not linked then return end
  for _, member in ipairs(redis.call('ZRANGEBYLEX', index, '[' .. kind .. id .. '\0', '(' .. kind .. id .. '\1')) do
    seqs[#seqs + 1] = string.sub(member, -12)
  end
end`;

/** What a purge looks at in a record, in the order of `least`. */
export const DUE_FIELDS: string = `
local function dueFields(record)
  local era, time, importance, expires, stored =
    string.match(record, '^%Z*%z(.)(%Z*)%z%Z*%z%Z*%z%Z*%z(%Z*)%z(%Z*)%z(%Z*)')
  local created = tonumber(time, 16) - (era == 'm' and ${MAX_TIME} or 0)
  return tonumber(expires) or ${NONE}, created, tonumber(stored), tonumber(importance) or ${NONE}
end`;
