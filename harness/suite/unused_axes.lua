-- Rejects an axis that changes neither the program nor its launch, because its "gain" would be noise. An axis passes if
-- the check cannot tell.
local benchmarks = require "suite.benchmarks"
local builtins = require "suite.builtins"
local errors = require "suite.errors"
local native = require "suite.native"
local planner = require "suite.plan"
local preprocessor = require "suite.preprocessor"
local tables = require "suite.tables"

local unused_axes = {}

local MOST_POINTS, MOST_SECONDS, MOST_SOURCE_BYTES, INPUT_PROBES = 256, 2, 1 << 20, 16

--- Returns configurations that `where` allows, with their sizes: all of them, or an even spread.
local function sample_points(benchmark, sizes, axes)
  local points, configs = {}, tables.combinations(axes, tables.sorted_keys(axes))
  local count = #sizes * #configs
  for step = 0, math.min(count, MOST_POINTS) - 1 do
    local index = count > MOST_POINTS and step * 7919 % count or step
    local size, config = sizes[index % #sizes + 1], configs[index // #sizes + 1]
    points[#points + 1] = benchmarks.allows(benchmark.name, size, config) and { size = size, config = config } or nil
  end
  return points
end

local function add_text(pieces, value)
  if type(value) ~= "table" then
    pieces[#pieces + 1] = type(value) == "function" and "function" or tostring(value)
    return
  end
  for _, item in ipairs(value) do
    add_text(pieces, item)
  end
  for _, key in ipairs(tables.sorted_keys(value)) do
    if key ~= "line" then add_text(pieces, { key, value[key] }) end
  end
end

--- Returns a text of everything that the plan gives to the device, except the define of `name` itself.
local function launch_text(plan, name)
  local pieces = {}
  if plan.skip then return nil end
  add_text(pieces, { plan.args, plan.routine.steps, (plan.routine.options:gsub("%-D" .. name .. "=%S* ?", "", 1)) })
  for _, arg in ipairs(plan.args) do
    for probe = 1, arg.initial and arg.initial.compute and INPUT_PROBES or 0 do
      add_text(pieces, arg.initial.compute(math.floor(builtins.noise(probe) * arg.count), plan.p))
    end
  end
  return table.concat(pieces, " ")
end

--- The first of each group of points that differ only in `name`.
local function one_of_each_group(points, name)
  local kept, is_seen = {}, {}
  for _, point in ipairs(points) do
    local pieces = {}
    add_text(pieces, { point.size, tables.merge(point.config, { [name] = false }) })
    local group = table.concat(pieces, " ")
    if not is_seen[group] then kept[#kept + 1] = point end
    is_seen[group] = true
  end
  return kept
end

local function changes_launch(benchmark, points, name, values)
  local deadline, has_pair = os.clock() + MOST_SECONDS, false
  for _, point in ipairs(one_of_each_group(points, name)) do
    local first
    for _, value in ipairs(values) do
      local config = tables.merge(point.config, { [name] = value })
      local text = benchmarks.allows(benchmark.name, point.size, config)
        and launch_text(planner.make(benchmark.name, point.size, config, 0), name)
      if text and first then
        if text ~= first then return true end
        has_pair = true
      end
      if os.clock() > deadline then return true end
      first = first or text
    end
  end
  return not has_pair
end

--- Whether the ## operator could build the name from words of the source.
local function may_be_pasted(source, name)
  for cut = 1, source.has_pasting and #name - 1 or 0 do
    if source.words[name:sub(1, cut)] or source.words[name:sub(cut + 1)] then return true end
  end
  return false
end

--- Returns why the define cannot affect that plan's program, or nil.
local function why_unused_in_plan(source, plan, config, name)
  local others, count = plan.routine.options:gsub("%-D%s*" .. name .. "%f[^%w_]", "")
  if count > (config[name] and 1 or 0) then return "the build options define it too" end
  if others:find("%f[%w_]" .. name .. "%f[^%w_]") or may_be_pasted(source, name) then return nil end
  if not source.words[name] then return "the source does not have that name" .. errors.suggest(name, source.words) end
  if not source.defined[name] then return nil end
  local defines = tables.merge(preprocessor.defines_in_options(plan.routine.options), { [name] = "1" })
  return preprocessor.preprocess(source, defines).redefined[name]
      and ("the source defines it too. Put that #define between '#ifndef %s' and '#endif'"):format(name)
    or nil
end

local function why_define_is_unused(benchmark, points, name, sources)
  local reason, deadline = nil, os.clock() + MOST_SECONDS
  for _, point in ipairs(points) do
    local plan = planner.make(benchmark.name, point.size, point.config, 0)
    if not plan.skip then
      local text = native.source_text(plan.routine)
      if not text or #text > MOST_SOURCE_BYTES then return nil end
      sources[text] = sources[text] or preprocessor.read_source(text)
      reason = why_unused_in_plan(sources[text], plan, point.config, name)
      if not reason or os.clock() > deadline then break end
    end
  end
  return reason
end

local function why_axis_is_unused(benchmark, points, name, values, sources)
  local reason = not benchmark.tune_names[name] and "no size, argument or step depends on it"
    or why_define_is_unused(benchmark, points, name, sources)
  return reason and not changes_launch(benchmark, points, name, values) and reason or nil
end

--- Raises an error if an axis of the benchmark has no effect.
---@param name string
---@param sets table as for benchmarks.definition
function unused_axes.reject(name, sets)
  local benchmark, definition, axes, sources = benchmarks.get(name), benchmarks.definition(name, sets), {}, {}
  for _, axis in ipairs(definition.axes) do
    axes[axis.name] = axis
  end
  local points = sample_points(benchmark, definition.sizes, axes)
  -- A size that --set chose may be too small for an axis that matters at the suite's own sizes.
  local own_points = definition.resized and sample_points(benchmark, benchmark.problems, axes) or {}
  table.move(own_points, 1, #own_points, #points + 1, points)
  for _, axis in ipairs(definition.axes) do
    -- An error in the suite's functions is reported later, when the run reaches it.
    local is_decided, reason =
      pcall(why_axis_is_unused, benchmark, #axis > 1 and points or {}, axis.name, axis, sources)
    if is_decided and reason then
      errors.raise_at_field(
        benchmark,
        axis.name,
        "the axis '%s' of '%s' would have no effect, since %s",
        axis.name,
        benchmark.name,
        reason
      )
    end
  end
end

return unused_axes
