-- Takes in what has become of a process's tickets, and issues it another if every limit agrees.
local touched = {}

for _, report in ipairs(input.reports) do
  local ticket = report.ticket
  for _, scope in ipairs(report.scopes) do
    touched[scope] = true
    if report.sentAgoMs then markSent(scope, ticket, now - report.sentAgoMs) end
    for _, kind in ipairs({ "unsent", "flying" }) do
      if report.isOver then call("ZREM", key(kind, scope), ticket)
      else call("ZADD", key(kind, scope), "XX", now + input.ticketMs, ticket) end
    end
    if report.pauseMs and scope ~= "crawl" then raise(scope, "pausedUntilMs", now + report.pauseMs) end
  end
end

local waits = {}
for scope, rules in pairs(input.rules or {}) do
  touched[scope] = true
  -- The same ticket may be asked for again, after a broken connection.
  call("ZREM", key("unsent", scope), input.ticket)
  call("ZREM", key("flying", scope), input.ticket)
  expireTickets(scope)
  local untilMs, limit = waitFairly(scope, rules)
  if untilMs then table.insert(waits, { scope = scope, waitMs = untilMs - now, limit = limit }) end
end
for scope in pairs(#waits == 0 and input.rules or {}) do
  call("ZADD", key("unsent", scope), now + input.ticketMs, input.ticket)
  call("ZADD", key("flying", scope), now + input.ticketMs, input.ticket)
end

for scope in pairs(touched) do tidy(scope) end
return cjson.encode(waits)
