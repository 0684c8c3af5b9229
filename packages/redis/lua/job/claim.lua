-- Gives an item's key to the first request of the pass that asks. That one may ask again after a takeover.
local hash = key("notes", input.name:match("^(.-)/"))
local holder = call("HGET", hash, input.name)
if holder and holder:match("^%d+") == input.claim:match("^%d+") then return cjson.encode(holder == input.claim) end
call("HSET", hash, input.name, input.claim)
return "true"
