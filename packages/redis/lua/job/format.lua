-- Raise it when an older version would misread what this one writes, in a key, a request or a note.
local FORMAT = 2

-- `job` holds the job's format. In format 1 it was the record itself, and the workers of that time
-- check no number: what keeps them out of a later job is that they find no hash there.
local isFormat1 = call("TYPE", key("job")).ok == "hash"
local format = isFormat1 and 1 or tonumber(call("GET", key("job"))) or FORMAT
if format > FORMAT then return cjson.encode({ newerFormat = format }) end
local recordKey = isFormat1 and key("job") or key("record")

local function raiseFormat()
  if isFormat1 then call("RENAME", key("job"), key("record")) end
  recordKey = key("record")
  call("SET", key("job"), FORMAT)
end

