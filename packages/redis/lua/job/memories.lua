-- What a domain's holders pass on to each other, and the job's notes.
local COUNTS = { "requests", "pages", "items", "refusals" }

local function tallyOf(domain)
  local fields = { "rest/" .. domain }
  for i, name in ipairs(COUNTS) do fields[i + 1] = name .. "/" .. domain end
  local values = call("HMGET", key("tallies"), unpack(fields))
  local tally = { rest = values[1] or nil }
  for i, name in ipairs(COUNTS) do tally[name] = tonumber(values[i + 1]) or 0 end
  return tally
end

-- Anybody may count, for a callback can outlast its worker's hold on the domain.
local function remember(worker, change)
  local domain = change.domain
  for name, more in pairs(change.counts) do
    call("HINCRBY", key("tallies"), name .. "/" .. domain, more)
    if name == "requests" then call("ZINCRBY", key("busiest"), more, domain) end
  end
  if not change.memory or call("HGET", key("holders"), domain) ~= worker then return end
  call("HSET", key("tallies"), "rest/" .. domain, change.rest)
  call("HDEL", key("domain", domain), "orphaned")
  for field, text in pairs(change.memory) do call("HSET", key("domain", domain), field, text) end
end

local function writeNote(shelf, name, text)
  if text then call("HSET", key("notes", shelf), name, text) else call("HDEL", key("notes", shelf), name) end
end

