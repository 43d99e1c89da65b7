-- Runs a suite file as data. It sees the builtins and Lua's pure functions, and nothing that reaches files or programs.
local benchmarks = require "suite.benchmarks"
local builtins = require "suite.builtins"
local conclusion = require "suite.conclusion"
local context = require "suite.context"
local errors = require "suite.errors"
local tables = require "suite.tables"
local validate = require "suite.validate"

local sandbox = {}

-- Each of these modules adds its part of the suite language to `builtins`.
require "suite.arguments"
require "suite.array_data"
require "suite.cl_types"
require "suite.literals"
require "suite.steps"

local PURE = { "assert", "error", "ipairs", "next", "pairs", "select", "tonumber", "tostring", "type", "rawequal" }
local OUTSIDE = {
  io = true,
  os = true,
  require = true,
  dofile = true,
  loadfile = true,
  load = true,
  debug = true,
  package = true,
}

local function environment()
  local globals = tables.merge(builtins)
  for _, name in ipairs(PURE) do
    globals[name] = _G[name]
  end
  globals.string, globals.table, globals.math = tables.merge(string), tables.merge(table), tables.merge(math)
  globals.string.dump, globals.math.randomseed = nil, nil
  globals.math.random = function()
    errors.raise(errors.current_line(), "math.random would differ from run to run; use random(low, high) or noise(i)")
  end
  return setmetatable(globals, {
    __index = function(_, name)
      if OUTSIDE[name] then
        errors.raise(
          errors.current_line(),
          "'%s' is not available: a suite file is data, and cannot open files or start programs",
          name
        )
      end
      errors.raise(errors.current_line(), "unknown name '%s'%s", tostring(name), errors.suggest(name, globals))
    end,
  })
end

--- Runs the suite file, and returns what it declares.
---@param device table? nil if only the suite's contents are wanted
---@return table
function sandbox.load_suite(device)
  if device then
    local extensions = " " .. device.extensions .. " "
    function device.has(extension)
      return extensions:find(" " .. tostring(extension) .. " ", 1, true) ~= nil
    end
    device.lanes = math.max(4, math.min(16, device.float_vector_width))
    device.line_lanes = math.min(16, 2 * device.lanes)
    context.device = validate.strict_table(device, "device property")
  end
  local chunk, syntax_error = load(context.text, context.chunk_name, "t", environment())
  if not chunk then
    local is_non_ascii = syntax_error:find("near '<\\[12]%d%d>'")
    error(
      syntax_error .. (is_non_ascii and ", which is not ASCII: perhaps a pasted no-break space or curly quote" or ""),
      0
    )
  end
  chunk()
  if #benchmarks.declared == 0 then
    errors.raise(nil, 'the file declares no benchmark; write benchmark "name" { ... }')
  end
  return {
    question = conclusion.question,
    has_conclusion = conclusion.answer_function ~= nil,
    benchmarks = benchmarks.declared,
  }
end

return sandbox
