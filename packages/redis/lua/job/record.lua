-- The job's own hash, as the engine's `JobRecord`. Nothing, if there is no job.
local function readRecord()
  local job = fieldsOf(recordKey)
  if not job.id then return nil end
  local pass = { number = tonumber(job.pass), isFinished = job.isFinished == "1", isRetrying = job.isRetrying == "1" }
  pass.hasVariants = job.passWithVariants == job.pass
  local record = { id = job.id, pass = pass, areStartsDone = job.areStartsDone == "1" }
  for _, name in ipairs({ "round", "pending", "passBeganAtMs", "roundBeganAtMs" }) do record[name] = tonumber(job[name]) end
  return record
end

