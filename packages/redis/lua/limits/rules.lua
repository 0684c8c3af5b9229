-- Each process holds its own limits against everybody's sends.
-- Nothing tells when a slot is freed, so a process that waits for one asks again this often.
local POLL_MS = 25
-- How long a send is saved for the process that was refused first.
local RESERVED_MS = 100

local function windowOpensAt(scope, rule, unsent)
  local room = rule.requests - unsent
  if room <= 0 then return now + rule.perMs end
  local oldest = call("ZREVRANGE", key("sent", scope), room - 1, room - 1, "WITHSCORES")[2]
  return oldest and oldest + rule.perMs + rule.marginMs or 0
end

local function bucketOpensAt(scope, rule, unsent)
  local refillMs = rule.perMs / rule.requests
  local field = "bucket/" .. refillMs
  call("HSETNX", key("terms", scope), field, 0)
  local fullAtMs = math.max(now, call("HGET", key("terms", scope), field) + rule.marginMs)
  return fullAtMs + (unsent + 1 - rule.burst) * refillMs
end

local function opensAt(scope, rule, unsent)
  if rule.cap then return call("ZCARD", key("flying", scope)) >= rule.cap and now + POLL_MS or 0 end
  if rule.burst then return bucketOpensAt(scope, rule, unsent) end
  raise(scope, "keptMs", rule.perMs + rule.marginMs)
  return windowOpensAt(scope, rule, unsent)
end

-- The latest of the rules' times and that rule's name, or nothing if all agree to a send now.
local function waitFor(scope, rules)
  local unsent = call("ZCARD", key("unsent", scope))
  local untilMs, limit = tonumber(call("HGET", key("terms", scope), "pausedUntilMs")) or 0, "Retry-After"
  for _, rule in ipairs(rules) do
    local atMs = opensAt(scope, rule, unsent)
    if atMs > untilMs then untilMs, limit = atMs, rule.name end
  end
  if untilMs > now then return untilMs, limit end
end

-- As `waitFor`, but processes that compete take turns, or the nearest to the server would always win.
local function waitFairly(scope, rules)
  local untilMs, limit = waitFor(scope, rules)
  if #rules == 0 then return untilMs, limit end
  local first = call("HMGET", key("terms", scope), "next", "nextAtMs")
  local dueAtMs = tonumber(first[2]) or 0
  if first[1] ~= input.process and now < dueAtMs + RESERVED_MS then
    if not untilMs and now >= dueAtMs - POLL_MS then return now + POLL_MS, rules[1].name end
  elseif untilMs then
    call("HSET", key("terms", scope), "next", input.process, "nextAtMs", untilMs)
  else
    call("HDEL", key("terms", scope), "next", "nextAtMs")
  end
  return untilMs, limit
end

