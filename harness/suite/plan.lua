-- Works out one configuration of a benchmark as a table, which read_plan.c turns into a Plan (plan.h).
local arguments = require "suite.arguments"
local array_data = require "suite.array_data"
local benchmarks = require "suite.benchmarks"
local cl_types = require "suite.cl_types"
local context = require "suite.context"
local device_limits = require "suite.device_limits"
local enums = require "suite.enums"
local errors = require "suite.errors"
local local_sizes = require "suite.local_sizes"
local native = require "suite.native"
local step_words = require "suite.steps"
local tables = require "suite.tables"
local tolerances = require "suite.tolerances"
local validate = require "suite.validate"

local planner = {}

local MOST_STEPS = 1 << 16
local REFERENCE_FIELDS = tables.merge(step_words.LAUNCH_FIELDS, {
  source = "string table",
  code = "string",
  options = "string",
  steps = "table function",
  global_size = "number table function",
  args = "table function",
})

--- The latest plan of each variant, for the functions of callbacks.lua.
planner.latest = {}

local read_names

--- Whether the suite's text uses the name as a field, as in v.pitch. If so, an answer may depend on that value.
local function is_read(name)
  if not read_names then
    read_names = {}
    for field in context.text:gmatch("[.[]%s*[\"']?([%a_][%w_]*)") do
      read_names[field] = true
    end
  end
  return read_names[name]
end

local function list_args(benchmark, p)
  local given, args, by_name = tables.resolve(benchmark.args, p), {}, {}
  if type(given) ~= "table" then errors.raise_at_field(benchmark, "args", "'args' must give a list") end
  for key in pairs(given) do
    if math.type(key) ~= "integer" or key > #given then
      errors.raise_at_field(benchmark, "args", "'args' must give a plain list")
    end
  end
  for i = 1, #given do
    local arg = given[i]
    if type(arg) ~= "table" or not arg.role then
      errors.raise_at_field(
        benchmark,
        "args",
        "argument %d must come from input(), output(), value() or their like",
        i
      )
    end
    if by_name[arg.name] then errors.raise(arg.line, "two arguments are named '%s'", arg.name) end
    args[i] = tables.merge(arg, { index = i - 1, is_read = arg.role == enums.ROLE.value and is_read(arg.name) })
    by_name[arg.name] = args[i]
  end
  for _, name in ipairs(benchmark.guessed or {}) do
    if by_name[name] then by_name[name].is_guessed = true end
  end
  return args, by_name
end

--- A step names arguments of the benchmark, and may add values, local arrays and samplers of its own.
local function step_args(plan, step)
  local indices = {}
  if not step.args then
    for i = 1, plan.declared do
      indices[i] = i - 1
    end
  end
  for i, given in ipairs(step.args or {}) do
    if type(given) == "table" and (given.role or 0) >= enums.ROLE.value then
      indices[i] = #plan.args
      plan.args[#plan.args + 1] = given
    elseif type(given) == "table" then
      errors.raise(step.line, "list arrays in the benchmark's 'args', and name them here")
    else
      indices[i] = validate.choice(given, plan.by_name, "argument", step.line).index
    end
  end
  return indices
end

local function add_geometry(benchmark, p, step)
  step.global =
    validate.extents(tables.resolve(step.global_size or benchmark.global_size, p), "the global size", step.line)
  local text = local_sizes.to_text(step.local_size or p.local_size, step.line)
  step.local_text, step.kernel = text, step.kernel or tables.resolve(benchmark.kernel, p) or benchmark.name
  if type(step.kernel) ~= "string" then errors.raise_at_field(benchmark, "kernel", "'kernel' must give a name") end
  if step.slice == nil then step.slice = benchmark.slice end
  if text == "auto" then return end
  step.local_extents = local_sizes.to_extents(text)
  if #step.local_extents ~= #step.global then
    errors.raise_at_field(
      benchmark,
      "local_size",
      "the local size %s and the global size %s differ in dimensions; a list of 2-D "
        .. "local sizes is written { { 16, 16 }, { 32, 4 } }",
      text,
      table.concat(step.global, "x")
    )
  end
  if step.round_up or step.round_up == nil and benchmark.round_up then
    for i, extent in ipairs(step.local_extents) do
      step.global[i] = (step.global[i] + extent - 1) // extent * extent
    end
  end
end

local function check_transfer(plan, step)
  local to, from = plan.args[step.indices[1] + 1], plan.args[step.indices[2] + 1]
  local function on_host(arg)
    return arg.place == enums.PLACE.host or arg.place == enums.PLACE.pinned
  end
  local function in_buffer(arg)
    return arg.role <= enums.ROLE.scratch and arg.place <= enums.PLACE.shared
  end
  local fits = step.step_kind == enums.STEP.write and in_buffer(to) and on_host(from)
    or (step.step_kind == enums.STEP.read or step.step_kind == enums.STEP.map) and on_host(to) and in_buffer(from)
    or step.step_kind == enums.STEP.copy and in_buffer(to) and in_buffer(from)
  if not fits then
    errors.raise(
      step.line,
      "%s(destination, source) cannot move '%s' to '%s'; an array is on the host with "
        .. '{ memory = "host" } or "pinned"',
      step.name,
      from.name,
      to.name
    )
  end
end

local function list_steps(benchmark, p, plan, given)
  if type(given) ~= "table" or #given == 0 or #given > MOST_STEPS then
    errors.raise_at_field(benchmark, "steps", "'steps' must give a list of 1 to %d steps", MOST_STEPS)
  end
  local steps = {}
  for i, step in ipairs(given) do
    if type(step) ~= "table" then
      errors.raise_at_field(benchmark, "steps", "step %d must come from launch{} or its like", i)
    end
    if not step.step_kind then
      step = tables.merge(
        validate.fields(step, step_words.LAUNCH_FIELDS, benchmark.line),
        { step_kind = enums.STEP.launch }
      )
    end
    step = tables.merge({ line = benchmark.line }, step)
    step.indices = step_args(plan, step)
    if step.step_kind == enums.STEP.launch then
      add_geometry(benchmark, p, step)
      plan.skip = plan.skip or device_limits.check_launch(step)
    elseif step.step_kind <= enums.STEP.copy then
      check_transfer(plan, step)
    elseif benchmark.clock ~= "host" then
      errors.raise(step.line, 'a build has no event to time; add clock = "host"')
    end
    steps[i] = step
  end
  return steps
end

local function build_options(benchmark, p, config)
  local options = {}
  for _, axis in ipairs(benchmark.axes) do
    local value = axis.forces_build and config[axis.name]
    if value then
      options[#options + 1] = ("-D%s=%s"):format(axis.name, value == true and 1 or native.value_text(value))
    end
  end
  local extra = tables.resolve(benchmark.options, p) or ""
  if type(extra) ~= "string" then errors.raise_at_field(benchmark, "options", "'options' must give a string") end
  options[#options + 1] = extra ~= "" and extra or nil
  return table.concat(options, " ")
end

local function new_program(fields, options)
  return {
    files = type(fields.source) == "table" and fields.source or { fields.source },
    code = fields.code,
    options = options,
  }
end

local function make_reference(benchmark, p, plan)
  local given = tables.resolve(benchmark.reference, p)
  if not given then return nil end
  local line = errors.line_of_field(benchmark.line, "reference")
  given = validate.fields(type(given) == "string" and { kernel = given } or given, REFERENCE_FIELDS, line)
  local reference = (given.source or given.code) and new_program(given, given.options or "")
    or tables.merge(plan.routine)
  local launch =
    tables.merge({ step_kind = enums.STEP.launch, line = line, local_size = "auto", round_up = given.round_up }, given)
  launch.args = tables.resolve(given.args, p)
  for _, arg in ipairs(plan.args) do
    if arguments.is_result(arg) then launch.global_size = launch.global_size or arg.shape end
  end
  reference.steps = list_steps(benchmark, p, plan, tables.resolve(given.steps, p) or { launch })
  if
    not (given.source or given.code or benchmark.steps or type(benchmark.kernel) == "function")
    and next(benchmark.tune_names)
    and reference.steps[1].kernel == plan.routine.steps[1].kernel
  then
    errors.raise(line, "the reference is the kernel that is tuned; name another, or trust one of its configurations")
  end
  return reference
end

local function add_expectations(benchmark, p, plan)
  local has_result = false
  for name in pairs(benchmark.expect or {}) do
    if name ~= "*" and not (plan.by_name[name] and arguments.is_result(plan.by_name[name])) then
      errors.raise_at_field(
        benchmark,
        "expect",
        "'expect' names '%s', which is no output or inout%s",
        tostring(name),
        plan.by_name[name] and "" or errors.suggest(name, plan.by_name)
      )
    end
  end
  for _, arg in ipairs(plan.args) do
    if arguments.is_result(arg) then
      local expected = benchmark.expect and benchmark.expect[arg.name]
      if benchmark.expect and expected == nil then expected = benchmark.expect["*"] end
      if benchmark.expect and expected == nil and not (benchmark.verify or benchmark.reference or benchmark.trust) then
        errors.raise_at_field(
          benchmark,
          "expect",
          "nothing checks '%s': add it to 'expect', or make it scratch()",
          arg.name
        )
      end
      has_result = true
      arg.expected = expected and array_data.from_given(expected, arg, benchmark.line) or nil
      arg.tolerance = tolerances.for_result(benchmark, p, plan, arg)
    end
  end
  if not has_result and (benchmark.expect or benchmark.verify or benchmark.reference or benchmark.trust) then
    errors.raise_at_field(benchmark, "args", "there is no output() or inout() to check")
  end
end

local function variant_name(record)
  local words = {}
  for i, key in ipairs(tables.sorted_keys(record)) do
    words[i] = key .. "=" .. tostring(record[key])
  end
  return table.concat(words, " ")
end

--- Returns the suite's reason to skip, and whether its `skip` function looked at the device.
local function call_skip(benchmark, p)
  local asks_device = false
  local watched = setmetatable({}, {
    __pairs = function()
      return pairs(p)
    end,
    __index = function(_, key)
      asks_device = asks_device or key == "device"
      return p[key]
    end,
  })
  return benchmark.skip(watched) or nil, asks_device
end

---@param name string
---@param size table
---@param config table
---@param variant integer 0, or a position in `also_check`
---@return table
function planner.make(name, size, config, variant)
  local benchmark = benchmarks.get(name)
  size = tables.merge(size, benchmark.variants[variant])
  local p = benchmarks.make_parameters(benchmark, size, config)
  local plan = {
    benchmark = benchmark,
    p = p,
    sizes = benchmarks.make_parameters(benchmark, size),
    variant_count = #benchmark.variants + 1,
    variant_name = variant_name(benchmark.variants[variant] or {}),
    local_size = local_sizes.to_text(p.local_size),
  }
  planner.latest[variant] = plan
  if benchmark.skip then
    plan.skip, plan.lacks_feature = call_skip(benchmark, p)
  end
  if plan.skip then
    plan.skip = plan.skip == true and "the suite skips it" or tostring(plan.skip)
    return plan
  end
  plan.args, plan.by_name = list_args(benchmark, p)
  plan.declared, plan.routine = #plan.args, new_program(benchmark, build_options(benchmark, p, config))
  plan.routine.steps = list_steps(
    benchmark,
    p,
    plan,
    benchmark.steps and tables.resolve(benchmark.steps, p) or { { step_kind = enums.STEP.launch } }
  )
  plan.routine.probe, plan.layout = cl_types.layout_probe(plan.args)
  plan.reference = make_reference(benchmark, p, plan)
  local missing_feature = device_limits.missing_feature(plan.args)
  plan.skip, plan.lacks_feature =
    missing_feature or device_limits.check_args(plan.args, benchmark.expect ~= nil) or plan.skip,
    missing_feature ~= nil
  if not plan.skip then add_expectations(benchmark, p, plan) end
  if benchmark.steps and benchmark.global_size then
    plan.global_size =
      table.concat(validate.extents(tables.resolve(benchmark.global_size, p), "the global size", benchmark.line), "x")
  end
  for _, step in ipairs(plan.routine.steps) do
    plan.global_size = plan.global_size or step.global and table.concat(step.global, "x")
  end
  plan.has_trust = benchmark.trust ~= nil
  plan.has_own_steps, plan.has_verify, plan.host_clock =
    benchmark.steps ~= nil, benchmark.verify ~= nil, benchmark.clock == "host"
  return plan
end

return planner
