-- Makes the job if there is none, and reopens a finished one if that is asked for.
local before = fieldsOf(key("job"))
if not before.id and input.retryFailed then return "{}" end

local function reopen(isRetrying)
  call("HINCRBY", key("job"), "round", 1)
  call("HDEL", key("job"), "reader")
  call("DEL", key("used"))
  call("HSET", key("job"), "isFinished", 0, "areStartsDone", 0, "startsRead", 0)
  call("HSET", key("job"), "isRetrying", isRetrying and 1 or 0, "roundBeganAtMs", now)
end

local isNew = not before.id or (before.isFinished == "1" and input.recrawl)
if isNew then
  call("HSET", key("job"), "id", before.id or input.newId, "passBeganAtMs", now)
  call("HSETNX", key("job"), "pending", 0)
  call("HSETNX", key("job"), "lastId", 0)
  call("HINCRBY", key("job"), "pass", 1)
  call("UNLINK", key("seen"), key("tallies"), key("busiest"), key("notes", "stats"))
  reopen(false)
elseif before.isFinished == "1" and input.retryFailed then
  reopen(true)
end

-- With nobody else at work, new limits are a decision and not a mistake.
local others = call("ZCOUNT", key("workers"), now, "+inf")
if others == 0 then call("HSET", key("job"), "limits", input.limits) end
-- Once a cap has ended the farm's run, the next run gets a full allowance.
if others == 0 and call("HEXISTS", key("used"), "isSpent") == 1 then call("DEL", key("used")) end
return cjson.encode({ job = fieldsOf(key("job")), isNew = isNew, others = others, limits = before.limits })
