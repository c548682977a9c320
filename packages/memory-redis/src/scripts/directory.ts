import { IN_BATCHES, IN_TIME, NEED, type Script, script } from "./common.js";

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
