import { hash } from "node:crypto";
import { MAX_TIME, NONE } from "../records.js";
import { UPGRADE_ENTITY } from "./upgrade.js";

// KEYS are an entity's hash and its index, a sorted set. On a single server, KEYS[3] is its tenant's directory.
//
// The hash:  stamp, epoch, seq, count, token, edits, least, guarded, restrictions; r<seq> record; l<seq> link;
//            v<seq> vector; i<memory id> seq.
// The index: s<seq>; d<domain>\0<seq>; t<domain>\0<time><seq>; c<domain>\0<case>\0<time><seq>;
//            f<fact id>\0<seq>; o<source id>\0<seq>.
//
// A link holds a memory's fact and source, and most memories have none.
//
// `least` lets a purge pass over an entity: no memory has a lower expiry, time of creation, time of storing or
// importance than its four numbers. An entity that was migrated may lack it.
//
// Redis does not undo a script that fails half way, so none may fail after its first change. Each checks its
// rights first, and none touches a key that it has emptied, which is an error while the key's slot migrates.

export interface Script {
  lua: string;
  sha: string;
  readOnly: boolean;
}

/** With the first line, Redis refuses a script when out of memory before it starts, never half way. */
export function script(flags: string, ...parts: string[]): Script {
  const lua = [flags ? `#!lua flags=${flags}` : "#!lua", ...parts].join("\n");
  return { lua, sha: hash("sha1", lua), readOnly: flags.includes("no-writes") };
}

export const IN_TIME = `
local now = redis.call('TIME')
if now[1] * 1000 + now[2] / 1000 > tonumber(ARGV[1]) then return redis.error_reply('LATE for its caller') end`;

export const WHOLE = `
if damaged then return redis.error_reply('DAMAGED entity') end`;

export const NEED = `
local function need(...)
  if not redis.acl_check_cmd(...) then error(redis.error_reply('NOPERM for a command of this change')) end
end`;

const state = (ifEarlierFormat: string): string => `
local indexType = redis.call('TYPE', index).ok
if indexType == 'hash' then
  ${ifEarlierFormat}
  indexType = redis.call('TYPE', index).ok
end
if indexType ~= 'zset' and indexType ~= 'none' then return redis.error_reply('WRONGTYPE of index') end
local stamp, epoch, lastSeq, count, token, least, restrictions =
  unpack(redis.call('HMGET', hash, 'stamp', 'epoch', 'seq', 'count', 'token', 'least', 'restrictions'))
local damaged = (stamp ~= false) ~= (indexType == 'zset')`;

const ENTITY_KEYS = `
local hash, index, directory = KEYS[1], KEYS[2], KEYS[3]
local stem = string.sub(hash, 1, -#'records' - 1)`;

/** Reads the entity's own fields. One of an earlier format is read where it is. */
export const STATE: string = ENTITY_KEYS + state("hash, index = index, stem .. 'index'");

/** As `STATE`, with `NEED`. An entity of an earlier format is migrated first. */
export const STATE_FOR_CHANGE: string = NEED + ENTITY_KEYS + UPGRADE_ENTITY + state("upgradeEntity()");

/** Spares reading a link for each row of an entity that has none. */
export const HAS_LINKS = `
local function hasLinks(index) return redis.call('ZLEXCOUNT', index, '[f', '(p') > 0 end`;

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
