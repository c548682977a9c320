import { IN_BATCHES, IN_TIME, NEED, type Script, script } from "./common.js";
import { FORMER_DIRECTORY, UPGRADE_DIRECTORY } from "./upgrade.js";

/** KEYS: a directory's two. ARGV: deadline, entity id, token. */
export const ENTER: Script = script(
  "allow-oom",
  IN_TIME,
  NEED,
  UPGRADE_DIRECTORY,
  String.raw`
upgradeDirectory(KEYS[1])
-- Moving the score makes this a change that WAIT follows, even when another writer has entered the token.
redis.call('ZADD', KEYS[1], 1, ARGV[2] .. '\0' .. ARGV[3])
redis.call('ZADD', KEYS[1], 0, ARGV[2] .. '\0' .. ARGV[3])
keepOthersOut(KEYS[1], true)`,
);

/**
 * KEYS: a directory's two. ARGV: deadline, entity id, "wait" or "", tokens to remove.
 * Replies with the entity's other members.
 */
export const LEAVE: Script = script(
  "allow-oom",
  IN_TIME,
  NEED,
  IN_BATCHES,
  UPGRADE_DIRECTORY,
  String.raw`
upgradeDirectory(KEYS[1])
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
local hasMembers = redis.call('ZCARD', KEYS[1]) > #removed
inBatches('ZREM', KEYS[1], removed)
keepOthersOut(KEYS[1], hasMembers)
return others`,
);

/** KEYS: a directory. ARGV: the bound to start from, a limit. One of an earlier format is read where it is. */
export const MEMBERS: Script = script(
  "no-writes",
  FORMER_DIRECTORY,
  `
local directory = KEYS[1]
-- The former name is not among KEYS, so that a listing need not wait while the two keys move to another node.
if redis.pcall('TYPE', formerOf(directory)).ok == 'zset' then directory = formerOf(directory) end
return redis.call('ZRANGEBYLEX', directory, ARGV[1], '+', 'LIMIT', 0, ARGV[2])`,
);

/**
 * KEYS: an entity's index. Replies with the key's type. In an earlier format that key is the entity's hash, and the
 * reply goes on with its stamp and token.
 */
export const INDEX_TYPE: Script = script(
  "no-writes",
  `
local kind = redis.call('TYPE', KEYS[1]).ok
return kind == 'hash' and { kind, unpack(redis.call('HMGET', KEYS[1], 'stamp', 'token')) } or { kind }`,
);
