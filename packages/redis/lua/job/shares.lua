-- `loads` ranks the workers that can take more domains by how many they hold.
local MOST_CLAIMED_AT_ONCE = 256

-- Grants the worker free domains up to its fair share. Gives the number that it should pass on.
local function balance(worker, wantsMore)
  call("ZREM", key("loads"), worker)
  local held, free = call("SCARD", key("held", worker)), call("ZCARD", key("free"))
  local share = (call("HLEN", key("holders")) + free) / call("ZCARD", key("workers"))
  local leastLoaded = call("ZRANGE", key("loads"), 0, 0, "WITHSCORES")
  local fewest = tonumber(leastLoaded[2]) or math.huge

  if wantsMore and free > 0 then
    local room = math.floor(share) - held
    -- What does not divide evenly goes to whoever has least.
    if held <= fewest then room = math.max(room, math.ceil(free / (call("ZCARD", key("loads")) + 1))) end
    room = math.max(0, math.min(room, free, MOST_CLAIMED_AT_ONCE))
    if room > 0 then
      for _, domain in ipairs(call("ZRANGE", key("free"), 0, room - 1)) do grant(worker, domain) end
    end
    held = held + room
    if room < free and leastLoaded[1] then wake(leastLoaded[1]) end
  end
  if wantsMore then call("ZADD", key("loads"), held, worker) end

  local isUnfair = free == 0 and held - fewest >= math.max(2, share / 4)
  return isUnfair and math.max(1, held - math.ceil(share)) or 0
end

