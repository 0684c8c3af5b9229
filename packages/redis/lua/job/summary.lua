-- Describes the job, and changes nothing.
local MOST_DOMAINS, MOST_ORIGINS = 1000, 20
local summary = { job = readRecord(), runs = call("HVALS", key("notes", "stats")), workers = {}, domains = {} }
summary.silent = call("ZCOUNT", key("workers"), "-inf", now)

for _, worker in ipairs(call("ZRANGEBYSCORE", key("workers"), now, "+inf")) do
  table.insert(summary.workers, { name = worker, domains = call("SCARD", key("held", worker)) })
end
for _, domain in ipairs(call("ZREVRANGE", key("busiest"), 0, MOST_DOMAINS - 1)) do
  local queued = 0
  for _, queue in ipairs(call("SRANDMEMBER", key("origins", domain), MOST_ORIGINS)) do
    queued = queued + call("ZCARD", key("queue", queue))
  end
  table.insert(summary.domains, { domain = domain, tally = tallyOf(domain), queued = queued })
end
return cjson.encode(summary)
