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
local function saveDomain(worker, change)
  local domain = change.domain
  for name, more in pairs(change.counts) do
    call("HINCRBY", key("tallies"), name .. "/" .. domain, more)
    if name == "requests" then call("ZINCRBY", key("busiest"), more, domain) end
  end
  if not change.notes or call("HGET", key("holders"), domain) ~= worker then return end
  call("HSET", key("tallies"), "rest/" .. domain, change.rest)
  call("HDEL", key("domain", domain), "orphaned")
  for field, text in pairs(change.notes) do call("HSET", key("domain", domain), field, text) end
end

-- Each kind of note, such as "failed/", has a hash of its own.
local function writeNote(name, text)
  local hash = key("notes", name:match("^(.-)/") or "")
  if text then call("HSET", hash, name, text) else call("HDEL", hash, name) end
end

