-- Makes the job if there is none, and reopens a finished one if that is asked for.
local before = fieldsOf(recordKey)
if not before.id and input.retryFailed then return "{}" end

local function reopen(isRetrying)
  call("HINCRBY", key("record"), "round", 1)
  call("HDEL", key("record"), "reader")
  call("DEL", key("used"))
  call("HSET", key("record"), "isFinished", 0, "areStartsDone", 0, "startsRead", 0)
  call("HSET", key("record"), "isRetrying", isRetrying and 1 or 0, "roundBeganAtMs", now)
end

local others = call("ZCOUNT", key("workers"), now, "+inf")
local isNew = not before.id or (before.isFinished == "1" and input.recrawl)

-- Nothing is touched until the caller has seen whose job it is, and has decided on just that state.
if not isNew and before.owner then
  local openedAtMs = tonumber(before.openedAtMs) or 0
  local isBeingJoined = openedAtMs > (tonumber(before.syncedAtMs) or 0) and now < openedAtMs + input.leaseMs
  local found = { owner = before.owner, isFinished = before.isFinished == "1", isInUse = others > 0 or isBeingJoined }
  for name, value in pairs(found) do
    if not input.found or input.found[name] ~= value then return cjson.encode({ found = found }) end
  end
end

raiseFormat()
if isNew then
  call("HSET", key("record"), "id", before.id or input.newId, "passBeganAtMs", now, "owner", input.owner)
  call("HSETNX", key("record"), "pending", 0)
  call("HSETNX", key("record"), "lastId", 0)
  call("HSET", key("record"), "passWithVariants", call("HINCRBY", key("record"), "pass", 1))
  call("UNLINK", key("seen"), key("tallies"), key("busiest"), key("notes", "stats"))
  reopen(false)
elseif before.isFinished == "1" and input.retryFailed then
  reopen(true)
elseif input.addsStarts then
  call("HSET", key("record"), "owner", input.owner, "areStartsDone", 0, "startsRead", 0, "isRetrying", 0)
  call("HDEL", key("record"), "reader")
end
call("HSET", key("record"), "openedAtMs", now)

-- With nobody else at work, new limits are a decision and not a mistake.
if others == 0 then call("HSET", key("record"), "limits", input.limits) end
-- Once a cap has ended the farm's run, the next run gets the full cap again.
if others == 0 and call("HEXISTS", key("used"), "isSpent") == 1 then call("DEL", key("used")) end
return cjson.encode({ job = readRecord(), isNew = isNew, others = others, limits = before.limits })
