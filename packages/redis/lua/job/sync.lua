-- All that a worker and its job have to tell each other, in one step. It renews the worker's lease.
local me = input.worker
local stored = call("HMGET", key("record"), "id", "round", "pending", "lastId", "syncedAtMs", "mercyUntilMs")
if stored[1] ~= input.jobId then return cjson.encode({ status = "gone" }) end
local job = { pending = tonumber(stored[3]), lastId = tonumber(stored[4]) }
local isCurrent = tonumber(stored[2]) == input.round

-- Steps are numbered, so one that is sent again after a broken connection is applied only once.
local last = call("HMGET", key("worker", me), "step", "reply")
local lastStep = tonumber(last[1]) or 0
if input.step == lastStep then return last[2] end
if input.step ~= lastStep + 1 then return cjson.encode({ status = "expired" }) end
call("ZADD", key("workers"), now + input.leaseMs, me)
if input.formerName then removeWorker(input.formerName, false) end

-- If no worker has synced for a while, it was the server that was away, and all get time to return.
local graceUntilMs = tonumber(stored[6]) or 0
if now - (tonumber(stored[5]) or now) > input.usualLeaseMs / 2 then graceUntilMs = now + input.usualLeaseMs / 4 end
if now >= graceUntilMs then
  for _, worker in ipairs(call("ZRANGEBYSCORE", key("workers"), "-inf", now)) do removeWorker(worker, false) end
end

local reply = { status = "ok", nowMs = now, granted = {}, wanted = {}, queues = {}, caps = {} }
if isCurrent then
  reply.queued = add(job, input.added)
  for name, text in pairs(input.notes) do writeNote(name, text) end
  for _, claim in ipairs(input.claims) do reply.caps[claim.cap] = allot(me, claim) end
end
for _, change in ipairs(input.updated) do update(me, unpack(change)) end
for _, id in ipairs(input.finished) do job.pending = job.pending - call("HDEL", key("taken", me), id) end
for _, id in ipairs(input.returned) do giveBack(me, id) end
for _, change in ipairs(input.changes) do saveDomain(me, change) end
for _, domain in ipairs(input.released) do release(me, domain) end
for _, domain in ipairs(input.asked) do ask(me, domain) end
reply.surplus = balance(me, isCurrent and input.wantsMore)
fillReply(me, reply)

call(input.isBusy and "SADD" or "SREM", key("busy"), me)
reply.othersBusy = call("SCARD", key("busy")) - (input.isBusy and 1 or 0)
if isCurrent then reply.starts, reply.pending = updateStarts(me, job.pending), job.pending end
call("HSET", key("record"), "pending", job.pending, "lastId", job.lastId, "syncedAtMs", now, "mercyUntilMs", graceUntilMs)

local text = cjson.encode(reply)
call("HSET", key("worker", me), "step", input.step, "reply", text)
return text
