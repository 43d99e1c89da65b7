-- One configuration of a benchmark, worked out into the table that becomes a Plan (plan.h).
local H = ...

local MOST_STEPS = 1 << 16
local LAUNCH, WRITE, READ, MAP, COPY = 0, 1, 2, 3, 4
local REFERENCE_FIELDS = H.merge(H.LAUNCH_FIELDS, {
  source = "string table", code = "string", options = "string", steps = "table function",
  global_size = "number table function", args = "table function",
})

--- The latest plan of each variant, for the functions of host.lua.
H.plans = {}

local read_names

--- Whether the suite has the name as a field, as in v.pitch. An answer may then depend on that value.
local function is_read(name)
  if not read_names then
    read_names = {}
    for field in H.text:gmatch("[.[]%s*[\"']?([%a_][%w_]*)") do read_names[field] = true end
  end
  return read_names[name]
end

local function list_args(b, p)
  local given, args, by_name = H.resolve(b.args, p), {}, {}
  if type(given) ~= "table" then H.refuse_field(b, "args", "'args' must give a list") end
  for key in pairs(given) do
    if math.type(key) ~= "integer" or key > #given then H.refuse_field(b, "args", "'args' must give a plain list") end
  end
  for i = 1, #given do
    local arg = given[i]
    if type(arg) ~= "table" or not arg.role then
      H.refuse_field(b, "args", "argument %d must come from input(), output(), value() or their like", i)
    end
    if by_name[arg.name] then H.refuse(arg.line, "two arguments are named '%s'", arg.name) end
    args[i] = H.merge(arg, { index = i - 1, is_read = arg.role == H.ROLE.value and is_read(arg.name) })
    by_name[arg.name] = args[i]
  end
  for _, name in ipairs(b.guessed or {}) do
    if by_name[name] then by_name[name].is_guessed = true end
  end
  return args, by_name
end

--- A step names arguments of the benchmark, and may add values, local arrays and samplers of its own.
local function step_args(plan, step)
  local indices = {}
  if not step.args then
    for i = 1, plan.declared do indices[i] = i - 1 end
  end
  for i, given in ipairs(step.args or {}) do
    if type(given) == "table" and (given.role or 0) >= H.ROLE.value then
      indices[i] = #plan.args
      plan.args[#plan.args + 1] = given
    elseif type(given) == "table" then
      H.refuse(step.line, "list arrays in the benchmark's 'args', and name them here")
    else
      indices[i] = H.choose(given, plan.by_name, "argument", step.line).index
    end
  end
  return indices
end

local function add_geometry(b, p, step)
  step.global = H.extents(H.resolve(step.global_size or b.global_size, p), "the global size", step.line)
  local text = H.local_text(step.local_size or p.local_size, step.line)
  step.local_text, step.kernel = text, step.kernel or H.resolve(b.kernel, p) or b.name
  if type(step.kernel) ~= "string" then H.refuse_field(b, "kernel", "'kernel' must give a name") end
  if step.slice == nil then step.slice = b.slice end
  if text == "auto" then return end
  step.local_extents = H.local_extents(text)
  if #step.local_extents ~= #step.global then
    H.refuse_field(b, "local_size", "the local size %s and the global size %s differ in dimensions; a list of 2-D " ..
      "local sizes is written { { 16, 16 }, { 32, 4 } }", text, table.concat(step.global, "x"))
  end
  if step.round_up or step.round_up == nil and b.round_up then
    for i, extent in ipairs(step.local_extents) do step.global[i] = (step.global[i] + extent - 1) // extent * extent end
  end
end

local function check_transfer(plan, step)
  local to, from = plan.args[step.indices[1] + 1], plan.args[step.indices[2] + 1]
  local function on_host(arg) return arg.place == 2 or arg.place == 3 end
  local function in_buffer(arg) return arg.role <= H.ROLE.scratch and arg.place <= 1 end
  local fits = step.step == WRITE and in_buffer(to) and on_host(from)
    or (step.step == READ or step.step == MAP) and on_host(to) and in_buffer(from)
    or step.step == COPY and in_buffer(to) and in_buffer(from)
  if not fits then
    H.refuse(step.line, '%s(destination, source) cannot move \'%s\' to \'%s\'; an array is on the host with ' ..
      '{ memory = "host" } or "pinned"', step.name, from.name, to.name)
  end
end

local function list_steps(b, p, plan, given)
  if type(given) ~= "table" or #given == 0 or #given > MOST_STEPS then
    H.refuse_field(b, "steps", "'steps' must give a list of 1 to %d steps", MOST_STEPS)
  end
  local steps = {}
  for i, step in ipairs(given) do
    if type(step) ~= "table" then H.refuse_field(b, "steps", "step %d must come from launch{} or its like", i) end
    if not step.step then step = H.merge(H.check_fields(step, H.LAUNCH_FIELDS, b.line), { step = LAUNCH }) end
    step = H.merge({ line = b.line }, step)
    step.indices = step_args(plan, step)
    if step.step == LAUNCH then
      add_geometry(b, p, step)
      plan.skip = plan.skip or H.launch_limit(step)
    elseif step.step <= COPY then
      check_transfer(plan, step)
    elseif b.clock ~= "host" then
      H.refuse(step.line, 'a build has no event to time; add clock = "host"')
    end
    steps[i] = step
  end
  return steps
end

local function options_of(b, p, config)
  local options = {}
  for _, axis in ipairs(b.axes) do
    local value = axis.forces_build and config[axis.name]
    if value then options[#options + 1] = ("-D%s=%s"):format(axis.name, value == true and 1 or H.text_of(value)) end
  end
  local extra = H.resolve(b.options, p) or ""
  if type(extra) ~= "string" then H.refuse_field(b, "options", "'options' must give a string") end
  options[#options + 1] = extra ~= "" and extra or nil
  return table.concat(options, " ")
end

local function program_of(fields, options)
  return { files = type(fields.source) == "table" and fields.source or { fields.source }, code = fields.code,
           options = options }
end

local function reference_of(b, p, plan)
  local given = H.resolve(b.reference, p)
  if not given then return nil end
  local line = H.line_of(b.line, "reference")
  given = H.check_fields(type(given) == "string" and { kernel = given } or given, REFERENCE_FIELDS, line)
  local reference = (given.source or given.code) and program_of(given, given.options or "") or H.merge(plan.routine)
  local launch = H.merge({ step = LAUNCH, line = line, local_size = "auto", round_up = given.round_up }, given)
  launch.args = H.resolve(given.args, p)
  for _, arg in ipairs(plan.args) do
    if H.is_result(arg) then launch.global_size = launch.global_size or arg.shape end
  end
  reference.steps = list_steps(b, p, plan, H.resolve(given.steps, p) or { launch })
  if not (given.source or given.code or b.steps or type(b.kernel) == "function") and next(b.tune_names)
    and reference.steps[1].kernel == plan.routine.steps[1].kernel then
    H.refuse(line, "the reference is the kernel that is tuned; name another, or trust one of its configurations")
  end
  return reference
end

local function add_expectations(b, p, plan)
  local has_result = false
  for name in pairs(b.expect or {}) do
    if name ~= "*" and not (plan.by_name[name] and H.is_result(plan.by_name[name])) then
      H.refuse_field(b, "expect", "'expect' names '%s', which is no output or inout%s", tostring(name),
        plan.by_name[name] and "" or H.suggest(name, plan.by_name))
    end
  end
  for _, arg in ipairs(plan.args) do
    if H.is_result(arg) then
      local expected = b.expect and b.expect[arg.name]
      if b.expect and expected == nil then expected = b.expect["*"] end
      if b.expect and expected == nil and not (b.verify or b.reference or b.trust) then
        H.refuse_field(b, "expect", "nothing checks '%s': add it to 'expect', or make it scratch()", arg.name)
      end
      has_result = true
      arg.expected = expected and H.data_of(expected, arg, b.line) or nil
      arg.tolerance = H.tolerance_of(b, p, plan, arg)
    end
  end
  if not has_result and (b.expect or b.verify or b.reference or b.trust) then
    H.refuse_field(b, "args", "there is no output() or inout() to check")
  end
end

local function variant_name(record)
  local words = {}
  for i, key in ipairs(H.keys(record)) do words[i] = key .. "=" .. tostring(record[key]) end
  return table.concat(words, " ")
end

--- The suite's reason to skip, and whether it asked about the device for it.
local function skip_of(b, p)
  local asks_device = false
  local watched = setmetatable({}, { __pairs = function() return pairs(p) end, __index = function(_, key)
    asks_device = asks_device or key == "device"
    return p[key]
  end })
  return b.skip(watched) or nil, asks_device
end

function H.plan(name, size, config, variant)
  local b = H.benchmark(name)
  size = H.merge(size, b.variants[variant])
  local p = H.point(b, size, config)
  local plan = { benchmark = b, p = p, sizes = H.point(b, size), variant_count = #b.variants + 1,
                 variant_name = variant_name(b.variants[variant] or {}), local_size = H.local_text(p.local_size) }
  H.plans[variant] = plan
  if b.skip then plan.skip, plan.lacks_feature = skip_of(b, p) end
  if plan.skip then
    plan.skip = plan.skip == true and "the suite skips it" or tostring(plan.skip)
    return plan
  end
  plan.args, plan.by_name = list_args(b, p)
  plan.declared, plan.routine = #plan.args, program_of(b, options_of(b, p, config))
  plan.routine.steps = list_steps(b, p, plan, b.steps and H.resolve(b.steps, p) or { { step = LAUNCH } })
  plan.routine.probe, plan.layout = H.layout_probe(plan.args)
  plan.reference = reference_of(b, p, plan)
  local lack = H.missing_feature(plan.args)
  plan.skip, plan.lacks_feature = lack or H.args_limit(plan.args, b.expect ~= nil) or plan.skip, lack ~= nil
  if not plan.skip then add_expectations(b, p, plan) end
  if b.steps and b.global_size then
    plan.global_size = table.concat(H.extents(H.resolve(b.global_size, p), "the global size", b.line), "x")
  end
  for _, step in ipairs(plan.routine.steps) do
    plan.global_size = plan.global_size or step.global and table.concat(step.global, "x")
  end
  plan.has_trust = b.trust ~= nil
  plan.has_own_steps, plan.has_verify, plan.host_clock = b.steps ~= nil, b.verify ~= nil, b.clock == "host"
  return plan
end
