-- Only a domain's holder may send to it. A domain with requests queued is either held or free.

local function grant(worker, domain)
  call("ZREM", key("free"), domain)
  call("HSET", key("holders"), domain, worker)
  call("SADD", key("held", worker), domain)
  notify(worker, "grant", domain, domain)
  wake(worker)
end

-- A worker has something to send to a domain that it does not hold.
local function ask(worker, domain)
  local holder = call("HGET", key("holders"), domain)
  if not holder then return grant(worker, domain) end
  if holder == worker then return end
  call("ZADD", key("line", domain), "NX", now, worker)
  notify(holder, "want", domain, domain)
  wake(holder)
end

-- Passes a domain to the first living worker that waits for it, or else sets it free.
local function release(worker, domain)
  if call("SREM", key("held", worker), domain) == 0 then return end
  call("HDEL", key("holders"), domain)
  repeat
    local waiter = call("ZPOPMIN", key("line", domain))[1]
    if waiter and call("ZSCORE", key("workers"), waiter) then return grant(waiter, domain) end
  until not waiter
  if call("EXISTS", key("origins", domain)) == 1 then call("ZADD", key("free"), now, domain) end
end

-- Takes back all that a worker holds. Unless it left in good order, it may have made sends that
-- it never reported, and the next holders are told so.
local function removeWorker(worker, isOrderly)
  call("ZREM", key("workers"), worker)
  call("ZREM", key("loads"), worker)
  call("SREM", key("busy"), worker)
  for _, cap in ipairs({ "maxPages", "maxItems" }) do call("HDEL", key("rations", cap), worker) end
  for _, id in ipairs(call("HKEYS", key("taken", worker))) do giveBack(worker, id) end
  for _, domain in ipairs(call("SMEMBERS", key("held", worker))) do
    if not isOrderly then call("HSET", key("domain", domain), "orphaned", "1") end
    release(worker, domain)
  end
  call("DEL", key("worker", worker), key("inbox", worker))
  if call("HGET", key("record"), "reader") == worker then call("HDEL", key("record"), "reader") end
end

