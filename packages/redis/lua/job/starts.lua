-- One worker at a time reads the start requests. Its count is saved with the requests that it adds.

-- Notes the reader's progress, appoints one if there is none, and sees whether the job is over.
local function updateStarts(worker, pending)
  local stored = call("HMGET", key("record"), "reader", "startsRead", "areStartsDone", "isFinished")
  local reader, read, isDone = stored[1], tonumber(stored[2]), stored[3] == "1"
  if input.starts and input.starts.reader == reader then
    read, isDone = input.starts.read, input.starts.isDone
    call("HSET", key("record"), "startsRead", read, "areStartsDone", isDone and 1 or 0)
  end
  if not reader and not isDone and input.isOpen then
    reader = worker
    call("HSET", key("record"), "reader", worker)
  end
  if isDone and pending == 0 and stored[4] == "0" then
    call("HSET", key("record"), "isFinished", 1)
    for _, other in ipairs(call("ZRANGE", key("workers"), 0, -1)) do wake(other) end
  end
  return { reader = reader or "", read = read, isDone = isDone }
end

