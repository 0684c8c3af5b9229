-- `maxPages` and `maxItems`. A worker is rationed units ahead of their use, so the cap is exact.
local SPARE, PLENTY = 32, 256

local function ration(worker, claim)
  local rations = key("rations", claim.cap)
  local used = call("HINCRBY", key("used"), claim.cap, claim.used)
  call("HINCRBY", rations, worker, 0 - (claim.used + claim.returned))
  local free = claim.limit - used
  for _, units in ipairs(call("HVALS", rations)) do free = free - units end

  -- Near the end, nobody may keep a unit that another worker could use.
  local isScarce = free < PLENTY
  local spare = (not isScarce and claim.spare < SPARE / 2) and SPARE or 0
  local granted = math.max(0, math.min(free, claim.wanted + spare))
  call("HINCRBY", rations, worker, granted)
  if used >= claim.limit then call("HSET", key("used"), "isSpent", 1) end
  return { granted = granted, isScarce = isScarce, isSpent = used >= claim.limit }
end

