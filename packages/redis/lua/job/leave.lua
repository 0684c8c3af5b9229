-- A worker hands back all that it holds, so that nobody has to wait for its lease to run out.
if call("HGET", key("record"), "id") == input.jobId then
  removeWorker(input.worker, true)
  for _, other in ipairs(call("ZRANGE", key("workers"), 0, -1)) do wake(other) end
end
return "{}"
