// An entity's hash has the field `restrictions` while it has memories and a hold restricts it, so that a read needs
// no other key. It holds <domain>\0<case>\0 for each such hold, with "" for any domain or case.

/** Gives that field from the members of the entity's holds, or "". */
export const RESTRICTIONS_IN: string = `
local function restrictionsIn(holds)
  local places = {}
  for _, hold in ipairs(holds) do places[#places + 1] = string.match(hold, '^%Z*%z(%Z*%z%Z*%z)%Z*%z%Z*%z') end
  return table.concat(places)
end`;

/** Decides as core's `restrictionsOn` does. `restrictions` is the field, or false. */
export const IS_RESTRICTED: string = `
local function isRestricted(restrictions, record)
  if not restrictions then return false end
  local domain, case = string.match(record, '^%Z*%z%Z*%z(%Z*)%z%Z*%z(%Z*)')
  for heldDomain, heldCase in string.gmatch(restrictions, '(%Z*)%z(%Z*)%z') do
    if (heldDomain == '' or heldDomain == domain) and (heldCase == '' or heldCase == case) then return true end
  end
  return false
end`;
