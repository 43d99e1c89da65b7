-- The steps that a suite file can list: launch, write, read, map, copy and build.
local builtins = require "suite.builtins"
local enums = require "suite.enums"
local errors = require "suite.errors"
local tables = require "suite.tables"
local validate = require "suite.validate"

local step_words = {}

step_words.LAUNCH_FIELDS = {
  kernel = "string",
  args = "table",
  global_size = "number table",
  local_size = "number table string",
  name = "string",
  round_up = "boolean",
  slice = "boolean",
}

function builtins.launch(fields)
  local line = errors.current_line()
  return tables.merge(
    validate.fields(fields, step_words.LAUNCH_FIELDS, line),
    { step_kind = enums.STEP.launch, line = line }
  )
end

for _, kind in ipairs { "write", "read", "map", "copy" } do
  builtins[kind] = function(destination, source)
    if type(destination) ~= "string" or type(source) ~= "string" then
      errors.raise(errors.current_line(), "%s(destination, source) takes the names of two arrays", kind)
    end
    return { step_kind = enums.STEP[kind], name = kind, args = { destination, source }, line = errors.current_line() }
  end
end

function builtins.build()
  return { step_kind = enums.STEP.build, name = "build", args = {}, line = errors.current_line() }
end

return step_words
