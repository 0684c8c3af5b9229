-- Each worker has an inbox: a hash that others write to, and that it empties at its next sync.

-- Has a worker sync now. If the Redis user may not publish, it syncs at its next heartbeat.
local function wake(worker)
  if worker ~= input.worker then redis.pcall("PUBLISH", key("nudge", worker), "") end
end

-- `kind` is "grant" or "want", of a domain, or "queue", of an origin whose queue has changed.
local function notify(worker, kind, name, domain)
  call("HSET", key("inbox", worker), kind .. " " .. name, domain)
end

