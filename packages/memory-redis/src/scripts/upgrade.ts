// Lua that brings keys of formats 1 and 2 up to format 3. Opening a store runs it on every key. Each change runs it
// on the keys that it needs too, since a restored backup can bring earlier keys back under an open store.
//
// The scripts of earlier releases never look at the store's format. What stops them is the type of a key: each key
// that they use before a change now holds another type, so Redis refuses their commands.
//
// | Key                      | Formats 1 and 2   | Format 3                                 |
// | ------------------------ | ----------------- | ---------------------------------------- |
// | {TENANT:ENTITY}:memories | The entity's hash | Its index. The hash is `:records`.       |
// | {TENANT:ENTITY}:holds    | A hash            | A sorted set                             |
// | {TENANT}:entities        | The directory     | A string. The directory is `:directory`. |
// | store                    | A hash            | A string of JSON                         |

/** Needs `NEED`, and `hash`, `index` and `stem` as `STATE_FOR_CHANGE` has them. Call it if `index` holds a hash. */
export const UPGRADE_ENTITY = `
local function upgradeEntity()
  local formerHash, formerIndex = index, stem .. 'index'
  need('RENAME', formerHash, hash)
  need('HDEL', formerHash, '')
  need('ZREM', formerIndex, '')
  -- Naming a key that never exists makes this fail now, and not half way, if the slot is migrating.
  local hasIndex = redis.call('EXISTS', formerIndex, stem .. 'none') == 1
  if redis.call('HEXISTS', hash, 'stamp') == 1 then error(redis.error_reply('DAMAGED entity')) end
  local stamp, epoch, linksSoundAt, leastSoundAt =
    unpack(redis.call('HMGET', formerHash, 'stamp', 'epoch', 'linked', 'leastAt'))

  -- Release 0.1.0 could change an entity of format 2. It left links behind, and did not lower least.
  if linksSoundAt and linksSoundAt ~= epoch then
    for _, member in ipairs(redis.call('ZRANGEBYLEX', formerIndex, '[f', '(p')) do
      local seq = string.sub(member, -12)
      local link, record = unpack(redis.call('HMGET', formerHash, 'l' .. seq, 'r' .. seq))
      if not (link and record and string.match(link, '^%Z*') == string.match(record, '^%Z*')) then
        redis.call('HDEL', formerHash, 'l' .. seq)
        redis.call('ZREM', formerIndex, member)
      end
    end
  end
  if leastSoundAt ~= stamp then redis.call('HDEL', formerHash, 'least') end
  redis.call('HDEL', formerHash, 'linked', 'leastAt')

  redis.call('RENAME', formerHash, hash)
  if hasIndex then redis.call('RENAME', formerIndex, index) end
end`;

/** Gives the members of an entity's holds, whichever format the key has. */
export const HOLD_MEMBERS: string = String.raw`
local function holdMembers(key)
  if redis.call('TYPE', key).ok ~= 'hash' then return redis.call('ZRANGE', key, 0, -1) end
  local stored, members = redis.call('HGETALL', key), {}
  for i = 1, #stored, 2 do members[#members + 1] = stored[i] .. '\0' .. stored[i + 1] end
  return members
end`;

/** Needs `NEED` and `HOLD_MEMBERS`. */
export const UPGRADE_HOLDS = `
local function upgradeHolds(key)
  if redis.call('TYPE', key).ok ~= 'hash' then return end
  -- Built aside, so that the holds are never gone, whatever fails.
  local draft = key .. ':draft'
  need('RENAME', draft, key)
  for _, member in ipairs(holdMembers(key)) do redis.call('ZADD', draft, 0, member) end
  redis.call('RENAME', draft, key)
end`;

/** Gives the name that a tenant's directory had in formats 1 and 2. */
export const FORMER_DIRECTORY = `
local function formerOf(directory) return string.sub(directory, 1, -#'directory' - 1) .. 'entities' end`;

/**
 * Needs `NEED`. Call `upgradeDirectory` before the script's first change, and `keepOthersOut` after the directory's.
 * The string under the former name lasts as long as the directory, so that an erased tenant leaves no key.
 */
export const UPGRADE_DIRECTORY: string = `${FORMER_DIRECTORY}
local function upgradeDirectory(directory)
  local former = formerOf(directory)
  need('SET', former, '')
  need('UNLINK', former)
  if redis.call('TYPE', former).ok ~= 'zset' then return end
  if redis.call('EXISTS', directory) == 0 then
    redis.call('RENAME', former, directory)
  else
    redis.call('ZUNIONSTORE', directory, 2, directory, former)
  end
  redis.call('SET', former, 'format 3')
end
local function keepOthersOut(directory, hasMembers)
  if hasMembers then redis.call('SET', formerOf(directory), 'format 3') else redis.call('UNLINK', formerOf(directory)) end
end`;
