-- Writes a note unless this pass has already, and gives the text that stands.
local hash = key("notes", input.name:match("^(.-)/") or "")
local pass, text = (call("HGET", hash, input.name) or ""):match("^(%d+) (.*)$")
if pass == input.pass then return cjson.encode(text) end
call("HSET", hash, input.name, input.pass .. " " .. input.text)
return cjson.encode(input.text)
