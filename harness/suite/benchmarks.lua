-- Benchmarks: their fields, their sizes and axes, and the table `p` that their functions receive.
local answer_flags = require "suite.answer_flags"
local array_data = require "suite.array_data"
local builtins = require "suite.builtins"
local context = require "suite.context"
local errors = require "suite.errors"
local literals = require "suite.literals"
local local_sizes = require "suite.local_sizes"
local tables = require "suite.tables"
local validate = require "suite.validate"

local benchmarks = {}

local MOST_AXES, MOST_VALUES, MOST_PROBLEMS = 64, 1 << 16, 10000
local FIELDS = {
  about = "string",
  source = "string table",
  code = "string",
  options = "string function",
  kernel = "string function",
  sizes = "table function",
  tune = "table function",
  params = "table function",
  local_size = "table function number string",
  global_size = "number table function",
  where = "function",
  args = "table function",
  steps = "table function",
  round_up = "boolean",
  slice = "boolean",
  expect = "table",
  verify = "function",
  reference = "string table function",
  tolerance = "number table function",
  trust = "table function",
  guessed = "table",
  doubt = "string",
  also_check = "table function",
  baseline = "table function",
  contrast = "table string",
  requires = "table string function",
  skip = "function",
  featured = "function",
  bytes = "number function",
  flops = "number function",
  items = "number function",
  item = "string",
  headline = "string",
  roof = "string boolean",
  clock = "string",
}
local HEADLINES = { time = 0, bytes = 1, flops = 2, items = 3, latency = 4 }

benchmarks.declared = {}
local by_name = {}

function builtins.benchmark(name)
  local line = errors.current_line()
  if type(name) ~= "string" or name == "" then errors.raise(line, 'write benchmark "name" { ... }') end
  return function(fields)
    local benchmark = tables.merge(validate.fields(fields, FIELDS, line), { name = name, line = line })
    if by_name[name] then errors.raise(line, "there is already a benchmark '%s'", name) end
    if not benchmark.args then errors.raise(line, "benchmark '%s' needs 'args'", name) end
    if not benchmark.steps and not (benchmark.source or benchmark.code) then
      errors.raise(line, "benchmark '%s' needs 'source'", name)
    end
    if not benchmark.steps and not benchmark.global_size then
      errors.raise(line, "benchmark '%s' needs 'global_size' or 'steps'", name)
    end
    if benchmark.headline then
      validate.choice(benchmark.headline, HEADLINES, "headline", errors.line_of_field(line, "headline"))
    end
    if benchmark.clock then
      validate.choice(benchmark.clock, { event = true, host = true }, "clock", errors.line_of_field(line, "clock"))
    end
    by_name[name], benchmarks.declared[#benchmarks.declared + 1] = benchmark, benchmark
  end
end

local function check_value(benchmark, name, value, is_define)
  local kind = type(value)
  if kind ~= "number" and kind ~= "string" and kind ~= "boolean" or kind == "number" and value - value ~= 0 then
    errors.raise_at_field(benchmark, name, "each value of '%s' must be a finite number, a string or a boolean", name)
  elseif is_define and kind == "string" and not value:find("^[^%s%c\"'\\]+$") then
    errors.raise_at_field(
      benchmark,
      name,
      "'%s' reaches the compiler as a define, so '%s' cannot hold blanks or quotes",
      name,
      value
    )
  end
end

local function new_axis(benchmark, name, given, is_define)
  if type(name) ~= "string" or not name:find("^[%a_][%w_]*$") or name == "device" then
    errors.raise(benchmark.line, "'%s' cannot name an axis; write NAME = { values }", tostring(name))
  end
  if type(given) == "table" and given.per_device then given = given.per_device(context.device) end
  local axis, seen = { name = name, forces_build = is_define }, {}
  for _, value in ipairs(type(given) == "table" and given or { given }) do
    if name == "local_size" then value = local_sizes.to_text(value, errors.line_of_field(benchmark.line, name)) end
    check_value(benchmark, name, value, is_define)
    if not seen[value] then
      seen[value], axis[#axis + 1] = true, value
    end
  end
  axis.has = seen
  if #axis == 0 or #axis > MOST_VALUES then
    errors.raise_at_field(benchmark, name, "'%s' needs 1 to %d values", name, MOST_VALUES)
  end
  return axis
end

local function resolve_table(benchmark, field)
  local value = tables.resolve(benchmark[field], context.device) or {}
  if type(value) ~= "table" then errors.raise_at_field(benchmark, field, "'%s' must give a table", field) end
  return value
end

local function declared_axes(benchmark)
  local axes = {}
  for _, field in ipairs { "tune", "params" } do
    local given = resolve_table(benchmark, field)
    if #given > 0 then errors.raise_at_field(benchmark, field, "write %s = { NAME = { values } }", field) end
    for _, name in ipairs(tables.sorted_keys(given)) do
      axes[#axes + 1] = new_axis(benchmark, name, given[name], field == "tune")
    end
  end
  local sizes = benchmark.local_size or "auto"
  if type(sizes) ~= "function" then axes[#axes + 1] = new_axis(benchmark, "local_size", sizes, false) end
  if #axes > MOST_AXES then errors.raise(benchmark.line, "a benchmark has at most %d axes", MOST_AXES) end
  return axes
end

--- Returns each distinct combination of a record with a value of the axis.
local function cross_with_axis(benchmark, records, axis)
  local product, seen = {}, {}
  if #records * #axis > MOST_PROBLEMS then
    errors.raise(benchmark.line, "a benchmark has at most %d sizes", MOST_PROBLEMS)
  end
  for _, record in ipairs(records) do
    for _, value in ipairs(axis) do
      local combined, key = tables.merge(record, { [axis.name] = value }), {}
      for i, name in ipairs(tables.sorted_keys(combined)) do
        key[i] = ("%s=%q"):format(name, combined[name])
      end
      key = table.concat(key, ",")
      if not seen[key] then
        seen[key], product[#product + 1] = true, combined
      end
    end
  end
  return product
end

local function declared_sizes(benchmark)
  local given, sizes = resolve_table(benchmark, "sizes"), {}
  for _, record in ipairs(#given > 0 and given or { given }) do
    if type(record) ~= "table" or #record > 0 then
      errors.raise_at_field(benchmark, "sizes", "write sizes = { n = { values } }, or a list of records")
    end
    local records = { {} }
    for _, name in ipairs(tables.sorted_keys(record)) do
      records = cross_with_axis(benchmark, records, new_axis(benchmark, name, record[name], false))
    end
    table.move(records, 1, #records, #sizes + 1, sizes)
  end
  return sizes
end

--- Parses the value of a size or an axis as typed after a flag. A text that the axis itself lists stays text in `p`.
local function parse_flag_value(benchmark, name, text)
  if not benchmark.tune_names[name] then return literals.parse_value(text) end
  return benchmark.axis_names[name].has[text] and text or literals.parse_define(text)
end

--- Applies --trust and the other answer flags to a benchmark whose axes are known.
local function apply_answer_flags(benchmark)
  local flags = answer_flags.parse(context.answer_flags)
  if flags.trust then
    benchmark.trust = {}
    for name, text in pairs(flags.trust) do
      benchmark.trust[name] = parse_flag_value(benchmark, name, text)
    end
  end
  for name, path in pairs(flags.expect or {}) do
    benchmark.expect = tables.merge(
      benchmark.expect or { ["*"] = false },
      { [name] = array_data.from_file(array_data.file_kind(path), path, true) }
    )
  end
  benchmark.reference, benchmark.typed_tolerance = flags.reference or benchmark.reference, flags.tolerance
end

--- Returns the benchmark. The first call works out its axes and sizes for the device.
---@param name string
---@return table
function benchmarks.get(name)
  local benchmark = assert(by_name[name], "no such benchmark")
  if not benchmark.axes then
    benchmark.axes, benchmark.problems, benchmark.variants =
      declared_axes(benchmark), declared_sizes(benchmark), resolve_table(benchmark, "also_check")
    benchmark.size_names, benchmark.axis_names, benchmark.tune_names = {}, {}, {}
    for _, records in ipairs { benchmark.problems, benchmark.variants } do
      for _, record in ipairs(records) do
        if type(record) ~= "table" then
          errors.raise_at_field(benchmark, "also_check", "write also_check = { { n = 1 } }")
        end
        for key in pairs(record) do
          benchmark.size_names[key] = true
        end
      end
    end
    for _, axis in ipairs(benchmark.axes) do
      if benchmark.axis_names[axis.name] or benchmark.size_names[axis.name] then
        errors.raise(benchmark.line, "'%s' is named twice among sizes, tune and params", axis.name)
      end
      benchmark.axis_names[axis.name], benchmark.tune_names[axis.name] = axis, axis.forces_build or nil
    end
    apply_answer_flags(benchmark)
  end
  return benchmark
end

--- Returns the table `p`. Without `config` it holds only the sizes.
---@param benchmark table
---@param size table
---@param config table?
---@return table
---@return table
function benchmarks.make_parameters(benchmark, size, config)
  local p = tables.merge(size, config)
  for name in pairs(config and benchmark.tune_names or {}) do
    local text = p[name]
    if type(text) == "string" and (literals.marked_as_numbers[text] or not benchmark.axis_names[name].has[text]) then
      p[name] = literals.parse_c_number(text) or text
    end
  end
  p.device = context.device
  p.local_size = p.local_size and local_sizes.to_value(local_sizes.to_text(p.local_size))
  return setmetatable(p, {
    __index = function(_, key)
      if benchmark.size_names[key] then return nil end
      if key == "local_size" and config and type(benchmark.local_size) == "function" then
        p.local_size = local_sizes.to_value(local_sizes.to_text(benchmark.local_size(p), benchmark.line))
        return p.local_size
      elseif not config and (benchmark.axis_names[key] or key == "local_size") then
        errors.raise(
          errors.current_line(),
          "'%s' is a tuning value, and this function sees the sizes only: all configurations must do "
            .. "the same job. Where the output differs by configuration, use 'verify'",
          key
        )
      end
      errors.raise(
        errors.current_line(),
        "unknown size or axis '%s'%s",
        tostring(key),
        errors.suggest(key, tables.merge(benchmark.size_names, p))
      )
    end,
  })
end

--- Whether the benchmark's `where` allows the configuration at this size.
---@param name string
---@param size table
---@param config table
---@return boolean
function benchmarks.allows(name, size, config)
  local benchmark = benchmarks.get(name)
  return not benchmark.where or benchmark.where(benchmarks.make_parameters(benchmark, size, config)) and true or false
end

--- Returns the axis with the values that --set gives it, or nil.
local function axis_from_set(benchmark, sets, name)
  if not sets[name] then return nil end
  local values = {}
  for i, text in ipairs(sets[name]) do
    values[i] = parse_flag_value(benchmark, name, text)
  end
  return new_axis({}, name, values, benchmark.tune_names[name])
end

local function require_numbers(benchmark, axis)
  for _, size in ipairs(benchmark.problems) do
    if type(size[axis.name]) ~= "number" then return end
  end
  for _, value in ipairs(axis) do
    literals.require_number(axis.name, value)
  end
end

local function unmet_requirement(benchmark)
  if type(benchmark.requires) == "function" then
    local met, reason = benchmark.requires(context.device)
    return not met and tostring(reason or "the suite's 'requires' is not met") or nil
  end
  for _, extension in ipairs(type(benchmark.requires) == "table" and benchmark.requires or { benchmark.requires }) do
    if not context.device.has(extension) then return "the device lacks " .. tostring(extension) end
  end
end

--- The values of `baseline` or `trust`.
local function stated_values(benchmark, field)
  local values = tables.merge(resolve_table(benchmark, field))
  local line = errors.line_of_field(benchmark.line, field)
  if #values > 0 or field == "trust" and benchmark.trust and not next(values) then
    errors.raise(line, "write %s = { NAME = value }", field)
  end
  for name, value in pairs(values) do
    local axis = validate.choice(name, benchmark.axis_names, field == "trust" and "axis to trust" or "axis", line)
    values[name] = new_axis(benchmark, name, { value }, axis.forces_build)[1]
  end
  return values
end

--- Returns the sizes and axes to measure, for suite_benchmark_definition in suite.h.
---@param name string
---@param sets table<string, string[]> the texts that replace a name's values
---@return table
function benchmarks.definition(name, sets)
  local benchmark = benchmarks.get(name)
  local definition = {
    sizes = benchmark.problems,
    axes = {},
    names = tables.sorted_keys(tables.merge(benchmark.size_names, benchmark.axis_names)),
  }
  for _, key in ipairs(tables.sorted_keys(benchmark.size_names)) do
    local axis = axis_from_set(benchmark, sets, key)
    if axis then
      require_numbers(benchmark, axis)
      definition.sizes, definition.resized = cross_with_axis(benchmark, definition.sizes, axis), true
    end
  end
  local configurations = 1.0
  for i, axis in ipairs(benchmark.axes) do
    definition.axes[i] = axis_from_set(benchmark, sets, axis.name) or axis
    configurations = configurations * #definition.axes[i]
  end
  if configurations >= 2 ^ 63 then errors.raise(benchmark.line, "a benchmark has at most 2^63 configurations") end
  definition.contrast = type(benchmark.contrast) == "table" and benchmark.contrast or { benchmark.contrast }
  for _, key in ipairs(definition.contrast) do
    validate.choice(key, benchmark.axis_names, "axis", errors.line_of_field(benchmark.line, "contrast"))
  end
  definition.baseline, definition.skip = stated_values(benchmark, "baseline"), unmet_requirement(benchmark)
  definition.trust, definition.doubt = stated_values(benchmark, "trust"), benchmark.doubt
  return definition
end

--- Whether flops outnumber bytes. It is judged at the size with the most flops, so that all sizes share one unit.
local function is_arithmetic(benchmark)
  if benchmark.is_arithmetic == nil then
    local most = 0
    benchmark.is_arithmetic = false
    for _, size in ipairs(benchmark.problems) do
      local flops, bytes =
        tables.resolve(benchmark.flops, benchmarks.make_parameters(benchmark, size)),
        tables.resolve(benchmark.bytes, benchmarks.make_parameters(benchmark, size))
      if type(flops) == "number" and flops > most then
        most, benchmark.is_arithmetic = flops, flops > (tonumber(bytes) or 0)
      end
    end
  end
  return benchmark.is_arithmetic
end

--- Returns the work of one problem, and which figure is its headline.
---@param name string
---@param size table
---@return table
function benchmarks.describe_problem(name, size)
  local benchmark = benchmarks.get(name)
  local p = benchmarks.make_parameters(benchmark, size)
  local problem = {
    about = benchmark.about,
    clock = benchmark.clock or "event",
    item = benchmark.items and (benchmark.item or "item"),
  }
  for _, field in ipairs { "bytes", "flops", "items" } do
    local count = tables.resolve(benchmark[field], p)
    if count ~= nil and not (type(count) == "number" and count >= 0 and count < math.huge) then
      errors.raise_at_field(benchmark, field, "'%s' must give a number, 0 or more, not %s", field, tostring(count))
    end
    problem[field] = count ~= 0 and count or nil
  end
  local headline = benchmark.headline or problem.items and "items" or is_arithmetic(benchmark) and "flops" or "bytes"
  problem.headline = HEADLINES[problem[headline == "latency" and "items" or headline] and headline or "time"]
  problem.roof = benchmark.roof == nil and (problem.flops and "peak/fp32" or "") or benchmark.roof or nil
  problem.featured = not benchmark.featured or benchmark.featured(p) and true or false
  return problem
end

--- Marks an axis whose values depend on the device. As `local_size`, a bare function would be called with `p`.
function builtins.per_device(choose)
  return { per_device = choose }
end

--- Gives an axis, or the local sizes, different values for each class of device. Quick effort uses only the first.
function builtins.by_class(values)
  local kinds = { cpu = "table", integrated = "table", discrete = "table", other = "table" }
  validate.fields(values, kinds, errors.current_line())
  return builtins.per_device(function(device)
    local chosen = values[device.class] or values.other or {}
    return device.effort == "quick" and { chosen[1] } or chosen
  end)
end

function builtins.ceil_div(dividend, divisor)
  return (dividend + divisor - 1) // divisor
end

return benchmarks
