-- Takes in what has become of a process's tickets, and issues it another if every limit agrees.
local touched = {}

for _, report in ipairs(input.reports) do
  local ticket = report.ticket
  for _, scope in ipairs(report.scopes) do
    touched[scope] = true
    if report.sentAgoMs then stamp(scope, ticket, now - report.sentAgoMs) end
    for _, kind in ipairs({ "unsent", "flying" }) do
      if report.isOver then call("ZREM", key(kind, scope), ticket)
      else call("ZADD", key(kind, scope), "XX", now + input.ticketMs, ticket) end
    end
    if report.pauseMs and scope ~= "crawl" then raise(scope, "pausedUntilMs", now + report.pauseMs) end
  end
end

local holds, ask = {}, input.ask
for _, demand in ipairs(ask and ask.demands or {}) do
  local scope = demand.scope
  touched[scope] = true
  -- The same ticket may be asked for again, after a broken connection.
  call("ZREM", key("unsent", scope), ask.ticket)
  call("ZREM", key("flying", scope), ask.ticket)
  expireTickets(scope)
  local untilMs, limit = holdInTurn(scope, demand.rules)
  if untilMs then table.insert(holds, { scope = scope, waitMs = untilMs - now, limit = limit }) end
end
for _, demand in ipairs(ask and #holds == 0 and ask.demands or {}) do
  call("ZADD", key("unsent", demand.scope), now + input.ticketMs, ask.ticket)
  call("ZADD", key("flying", demand.scope), now + input.ticketMs, ask.ticket)
end

for scope in pairs(touched) do tidy(scope) end
return cjson.encode({ holds = holds })
