-- Empties the worker's inbox into its reply, with the requests that it asks for.
local FIRST_TAKEN = 2

local function fillReply(worker, reply)
  local queues = {}
  local function holds(domain) return call("HGET", key("holders"), domain) == worker end

  for subject, domain in pairs(fieldsOf(key("inbox", worker))) do
    local kind, name = subject:match("^(%a+) (.*)$")
    if kind == "queue" then
      queues[name] = queues[name] or { domain, 0 }
    elseif holds(domain) then
      if call("EXISTS", key("line", domain)) == 1 then table.insert(reply.wanted, domain) end
      if kind == "grant" then
        local notes = fieldsOf(key("domain", domain))
        table.insert(reply.granted, { domain = domain, notes = notes, tally = tallyOf(domain) })
        for _, queue in ipairs(call("SMEMBERS", key("origins", domain))) do
          queues[queue] = { domain, FIRST_TAKEN }
        end
      end
    end
  end
  call("DEL", key("inbox", worker))

  for _, order in ipairs(input.orders) do queues[order[2]] = { order[1], order[3] } end
  for queue, order in pairs(queues) do
    if holds(order[1]) then table.insert(reply.queues, take(worker, order[1], queue, order[2])) end
  end
end

