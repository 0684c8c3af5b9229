-- `maxPages` and `maxItems`. A worker is given units ahead of their use, so the cap is exact.
-- It keeps SPARE at hand, to save round trips, while at least PLENTY are left.
local SPARE, PLENTY = 32, 256

local function allot(worker, claim)
  local given = key("rations", claim.cap)
  local used = call("HINCRBY", key("used"), claim.cap, claim.used)
  call("HINCRBY", given, worker, 0 - (claim.used + claim.returned))
  local free = claim.limit - used
  for _, units in ipairs(call("HVALS", given)) do free = free - units end

  -- Near the end, nobody may keep a unit that another worker could use.
  local isScarce = free < PLENTY
  local spare = (not isScarce and claim.spare < SPARE / 2) and SPARE or 0
  local granted = math.max(0, math.min(free, claim.wanted + spare))
  call("HINCRBY", given, worker, granted)
  if used >= claim.limit then call("HSET", key("used"), "isSpent", 1) end
  return { granted = granted, isScarce = isScarce, isSpent = used >= claim.limit }
end

