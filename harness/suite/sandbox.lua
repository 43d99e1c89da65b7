-- Runs a suite file as data: it sees the suite's words and Lua's pure functions, and nothing that reaches outside.
local H = ...

local PURE = { "assert", "error", "ipairs", "next", "pairs", "select", "tonumber", "tostring", "type", "rawequal" }
local OUTSIDE = { io = true, os = true, require = true, dofile = true, loadfile = true, load = true, debug = true,
                  package = true }

local function environment()
  local globals = H.merge(H.words)
  for _, name in ipairs(PURE) do globals[name] = _G[name] end
  globals.string, globals.table, globals.math = H.merge(string), H.merge(table), H.merge(math)
  globals.string.dump, globals.math.randomseed = nil, nil
  globals.math.random = function()
    H.refuse(H.line(), "math.random would differ from run to run; use random(low, high) or noise(i)")
  end
  return setmetatable(globals, { __index = function(_, name)
    if OUTSIDE[name] then
      H.refuse(H.line(), "'%s' is not available: a suite file is data, and cannot open files or start programs", name)
    end
    H.refuse(H.line(), "unknown name '%s'%s", tostring(name), H.suggest(name, globals))
  end })
end

function H.load(device)
  if device then
    local extensions = " " .. device.extensions .. " "
    function device.has(extension) return extensions:find(" " .. tostring(extension) .. " ", 1, true) ~= nil end
    device.lanes = math.max(4, math.min(16, device.float_vector_width))
    device.line_lanes = math.min(16, 2 * device.lanes)
    H.device = H.strict(device, "device property")
  end
  local chunk, fault = load(H.text, H.chunk, "t", environment())
  if not chunk then
    local is_foreign = fault:find("near '<\\[12]%d%d>'")
    error(fault .. (is_foreign and ", which is not ASCII: perhaps a pasted no-break space or curly quote" or ""), 0)
  end
  chunk()
  if #H.benchmarks == 0 then H.refuse(nil, 'there is no benchmark "name" { ... } in it') end
  return { question = H.question, compose = H.compose, benchmarks = H.benchmarks }
end
