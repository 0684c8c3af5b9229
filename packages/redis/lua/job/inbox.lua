-- How workers hear of each other's doings: a hash that each empties at its next sync.

-- Only saves the wait for a heartbeat, so it is no matter if the user may not publish.
local function nudge(worker)
  if worker ~= input.worker then redis.pcall("PUBLISH", key("nudge", worker), "") end
end

-- `kind` is "grant" or "want", of a domain, or "queue", of an origin whose queue has changed.
local function tell(worker, kind, name, domain)
  call("HSET", key("inbox", worker), kind .. " " .. name, domain)
end

