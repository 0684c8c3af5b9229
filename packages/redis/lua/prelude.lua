-- Every script begins with this. KEYS[1] is a prefix with a hash tag, so every key that is built
-- on it lies in the slot that Redis Cluster has routed the script by.
local call = redis.call
local input = cjson.decode(ARGV[1])
local time = call("TIME")
local now = time[1] * 1000 + time[2] / 1000

local function key(kind, name)
  return KEYS[1] .. kind .. (name and ":" .. name or "")
end

local function fieldsOf(hash)
  local list, fields = call("HGETALL", hash), {}
  for i = 1, #list, 2 do fields[list[i]] = list[i + 1] end
  return fields
end

