-- The record of the sends to one domain, or of all sends. A ticket stands for one send:
--   unsent   tickets not yet on the wire, by when they expire; they count as being sent now
--   flying   tickets not yet answered, by when they expire
--   sent     tickets by the time of their send
--   terms    a pause, how long sends are kept, who is next, and when each token bucket is full
local LEAST_KEPT_MS = 60000

local function bucketRefillMs(field)
  return tonumber(field:match("^bucket/(.+)$") or "")
end

local function markSent(scope, ticket, atMs)
  if call("ZREM", key("unsent", scope), ticket) == 0 then return end
  call("ZADD", key("sent", scope), atMs, ticket)
  for field, fullAtMs in pairs(fieldsOf(key("terms", scope))) do
    local refillMs = bucketRefillMs(field)
    if refillMs then call("HSET", key("terms", scope), field, math.max(tonumber(fullAtMs), atMs) + refillMs) end
  end
end

-- Nobody knows whether a dead process made its sends, so they count as made at the last moment.
local function expireTickets(scope)
  local expired = call("ZRANGEBYSCORE", key("unsent", scope), "-inf", now, "WITHSCORES")
  for i = 1, #expired, 2 do markSent(scope, expired[i], tonumber(expired[i + 1])) end
  call("ZREMRANGEBYSCORE", key("flying", scope), "-inf", now)
end

local function raise(scope, field, value)
  if value > (tonumber(call("HGET", key("terms", scope), field)) or -1) then
    call("HSET", key("terms", scope), field, value)
  end
end

-- Drops the sends that no limit looks back to, and has the keys expire once they hold nobody back.
local function tidy(scope)
  local terms = fieldsOf(key("terms", scope))
  local keptMs = math.max(LEAST_KEPT_MS, tonumber(terms.keptMs) or 0)
  call("ZREMRANGEBYSCORE", key("sent", scope), "-inf", now - keptMs)
  local untilMs = now + keptMs
  for field, value in pairs(terms) do
    if field == "pausedUntilMs" or bucketRefillMs(field) then untilMs = math.max(untilMs, tonumber(value)) end
  end
  for _, kind in ipairs({ "unsent", "flying", "sent", "terms" }) do
    call("PEXPIREAT", key(kind, scope), string.format("%.0f", untilMs + input.ticketMs))
  end
end

