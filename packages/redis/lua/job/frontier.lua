-- A queue is a sorted set. Its score is the priority, negated, and its members are an id of fixed
-- width, a fingerprint and the request, so that equal priorities go in order of arrival.
local ID_END, KEY_END = 12, 36
local announced = {}

local function enqueue(domain, queue, score, member)
  call("ZADD", key("queue", queue), score, member)
  if announced[queue] then return end
  announced[queue] = true
  local wasEmpty = call("SADD", key("origins", domain), queue) == 1
  local holder = call("HGET", key("holders"), domain)
  if not holder then return call("ZADD", key("free"), "NX", now, domain) end
  notify(holder, "queue", queue, domain)
  if wasEmpty then wake(holder) end
end

-- Gives a "1" for each entry that was queued and a "0" for each duplicate.
local function add(job, entries)
  local queued = {}
  for i, entry in ipairs(entries) do
    local wasSeen = entry.formerKey and call("SISMEMBER", key("seen"), entry.formerKey) == 1
    local isQueued = (not wasSeen and call("SADD", key("seen"), entry.key) == 1) or not entry.unique
    queued[i] = isQueued and "1" or "0"
    if isQueued then
      job.lastId, job.pending = job.lastId + 1, job.pending + 1
      enqueue(entry.domain, entry.queue, entry.score, string.format("%012x", job.lastId) .. entry.key .. entry.request)
    end
  end
  return table.concat(queued)
end

-- Moves up to `count` requests to the worker's own hash, and describes what is left.
local function take(worker, domain, queue, count)
  local set, taken = key("queue", queue), {}
  local popped = count > 0 and call("ZPOPMIN", set, count) or {}
  for i = 1, #popped, 2 do
    local member, score = popped[i], popped[i + 1]
    call("HSET", key("taken", worker), member:sub(1, ID_END), cmsgpack.pack(domain, queue, score, member))
    taken[#taken + 1] = member
  end
  local report = { domain = domain, queue = queue, taken = taken, left = call("ZCARD", set) }
  if report.left == 0 then
    call("SREM", key("origins", domain), queue)
  else
    local best = call("ZRANGE", set, 0, 0, "WITHSCORES")
    report.bestId, report.bestScore = best[1]:sub(1, ID_END), best[2]
  end
  return report
end

local function update(worker, id, request)
  local packed = call("HGET", key("taken", worker), id)
  if not packed then return end
  local domain, queue, score, member = cmsgpack.unpack(packed)
  call("HSET", key("taken", worker), id, cmsgpack.pack(domain, queue, score, member:sub(1, KEY_END) .. request))
end

local function giveBack(worker, id)
  local packed = call("HGET", key("taken", worker), id)
  if not packed then return end
  call("HDEL", key("taken", worker), id)
  enqueue(cmsgpack.unpack(packed))
end

