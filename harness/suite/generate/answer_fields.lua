-- Writes the fields that say which output is right, from --trust, --expect, --reference and --tolerance.
local c_expression = require "suite.c_expression"
local errors = require "suite.errors"
local to_lua = require "suite.generate.to_lua"
local literals = require "suite.literals"
local tables = require "suite.tables"

local answer_fields = {}

local function table_lua(values, write)
  local items = {}
  for i, name in ipairs(tables.sorted_keys(values)) do
    items[i] = ("%s = %s"):format(name == "*" and '["*"]' or to_lua.key(name), write(values[name], name))
  end
  return "{ " .. table.concat(items, ", ") .. " }"
end

local function trust_lua(benchmark)
  local is_local_axis = benchmark.locals[1] == "auto" or not next(c_expression.names_in(benchmark.locals[1]))
  local axes = tables.merge(benchmark.tune, benchmark.params, { local_size = is_local_axis or nil })
  return table_lua(benchmark.job.answer.trust, function(text, name)
    if not axes[name] then
      errors.raise(nil, "--trust %s=%s: '%s' is not tuned%s", name, text, name, errors.suggest(name, axes))
    end
    return benchmark.tune[name] and to_lua.define(literals.parse_define(text))
      or to_lua.value(literals.parse_value(text))
  end)
end

local function require_result(benchmark, flag, name)
  local results = {}
  for _, line in ipairs(benchmark.lists[1].lines) do
    results[answer_fields.result_name(line) or 0] = true
  end
  if name ~= "*" and not results[name] then
    errors.raise(
      nil,
      "%s: '%s' writes no array '%s'%s",
      flag,
      benchmark.kernel.name,
      name,
      errors.suggest(name, results)
    )
  end
end

local function expect_lua(benchmark)
  local files = tables.merge(benchmark.job.answer.expect)
  for name in pairs(files) do
    require_result(benchmark, "--expect", name)
  end
  for _, line in ipairs(benchmark.lists[1].lines) do
    local name = answer_fields.result_name(line)
    if name then files[name] = files[name] or false end
  end
  return table_lua(files, function(path)
    return path and to_lua.data_file(path) or "false"
  end)
end

--- The reference gets its arguments by name if all its names match, and else all of them in order. It runs one
--- work-item for each element.
local function reference_lua(benchmark)
  local own, names = {}, {}
  for _, parameter in ipairs(benchmark.kernel) do
    own[parameter.name] = true
  end
  for i, parameter in ipairs(benchmark.job.reference) do
    names[i] = to_lua.value(parameter.name)
    if not own[parameter.name] then
      names = nil
      break
    end
  end
  if not names and #benchmark.job.reference ~= #benchmark.kernel then
    errors.raise(
      nil,
      "--reference %s: it must take the parameters of '%s' in their order, or some of them by name",
      benchmark.job.reference.name,
      benchmark.kernel.name
    )
  end
  return ("function(p) return { kernel = %q, global_size = %s%s } end"):format(
    benchmark.job.reference.name,
    to_lua.extents(benchmark.data_shape or benchmark.global),
    names and ", args = { " .. table.concat(names, ", ") .. " }" or ""
  )
end

local function tolerance_lua(benchmark)
  local by_array = benchmark.job.answer.tolerance
  local function one(given)
    return type(given) == "table" and table_lua(given, to_lua.value) or to_lua.value(given)
  end
  for name in pairs(by_array) do
    require_result(benchmark, "--tolerance", name)
  end
  return #tables.sorted_keys(by_array) == 1 and by_array["*"] and one(by_array["*"]) or table_lua(by_array, one)
end

--- Returns the name of the array that a line of `args` declares, if it is an output or an inout.
---@param line string
---@return string?
---@return string?
function answer_fields.result_name(line)
  return line:match('^inout%("([%w_]+)') or line:match('^output%("([%w_]+)')
end

--- Sets benchmark.answer, which holds the Lua source of each field that a flag gives.
---@param benchmark table
function answer_fields.write_all(benchmark)
  benchmark.answer = {}
  for field, write in pairs {
    trust = trust_lua,
    expect = expect_lua,
    reference = reference_lua,
    tolerance = tolerance_lua,
  } do
    benchmark.answer[field] = #benchmark.missing_flags == 0 and benchmark.job.answer[field] and write(benchmark) or nil
  end
end

return answer_fields
