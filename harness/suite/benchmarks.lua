-- Benchmarks: their fields, their sizes and axes, and the table `p` that their functions see.
local H = ...

local MOST_AXES, MOST_VALUES, MOST_PROBLEMS = 64, 1 << 16, 10000
local FIELDS = {
  about = "string", source = "string table", code = "string", options = "string function",
  kernel = "string function", sizes = "table function", tune = "table function", params = "table function",
  local_size = "table function number string", global_size = "number table function", where = "function",
  args = "table function", steps = "table function", round_up = "boolean", slice = "boolean",
  expect = "table", verify = "function", reference = "string table function", tolerance = "number table function",
  trust = "table function", guessed = "table", doubt = "string",
  also_check = "table function", baseline = "table function", contrast = "table string",
  requires = "table string function", skip = "function", featured = "function",
  bytes = "number function", flops = "number function", items = "number function", item = "string",
  headline = "string", roof = "string boolean", clock = "string",
}
local HEADLINES = { time = 0, bytes = 1, flops = 2, items = 3, latency = 4 }

H.benchmarks = {}
local by_name = {}

function H.words.benchmark(name)
  local line = H.line()
  if type(name) ~= "string" or name == "" then H.refuse(line, 'write benchmark "name" { ... }') end
  return function(fields)
    local b = H.merge(H.check_fields(fields, FIELDS, line), { name = name, line = line })
    if by_name[name] then H.refuse(line, "there is already a benchmark '%s'", name) end
    if not b.args then H.refuse(line, "benchmark '%s' needs 'args'", name) end
    if not b.steps and not (b.source or b.code) then H.refuse(line, "benchmark '%s' needs 'source'", name) end
    if not b.steps and not b.global_size then H.refuse(line, "benchmark '%s' needs 'global_size' or 'steps'", name) end
    if b.headline then H.choose(b.headline, HEADLINES, "headline", H.line_of(line, "headline")) end
    if b.clock then H.choose(b.clock, { event = true, host = true }, "clock", H.line_of(line, "clock")) end
    by_name[name], H.benchmarks[#H.benchmarks + 1] = b, b
  end
end

--- Refuses at the line of one of the benchmark's fields.
function H.refuse_field(b, field, ...)
  H.refuse(H.line_of(b.line, field), ...)
end

--- "auto", "64" or "16x16", from any way of writing it.
---@return string
function H.local_text(size, line)
  if size == nil or tostring(size):lower() == "auto" or size == "NULL" then return "auto" end
  if type(size) == "string" then
    local text = size
    size = {}
    for piece in (text .. "x"):gmatch("(.-)[xX]") do size[#size + 1] = tonumber(piece) or text end
  end
  local extents = H.extents(size, "a local size", line)
  if H.product(extents) == 0 then H.refuse(line, 'a local size is at least 1; "auto" leaves it to the driver') end
  return table.concat(extents, "x")
end

--- The numbers of such a text, unless it is "auto".
---@return integer[]
function H.local_extents(text)
  local extents = {}
  for piece in text:gmatch("%d+") do extents[#extents + 1] = tonumber(piece) end
  return extents
end

local function local_value(text)
  if text == "auto" then return text end
  local extents = H.local_extents(text)
  return #extents == 1 and extents[1] or extents
end

local function check_value(b, name, value, is_define)
  local kind = type(value)
  if kind ~= "number" and kind ~= "string" and kind ~= "boolean" or kind == "number" and value - value ~= 0 then
    H.refuse_field(b, name, "each value of '%s' must be a finite number, a string or a boolean", name)
  elseif is_define and kind == "string" and not value:find("^[^%s%c\"'\\]+$") then
    H.refuse_field(b, name, "'%s' reaches the compiler as a define, so '%s' cannot hold blanks or quotes", name, value)
  end
end

local function new_axis(b, name, given, is_define)
  if type(name) ~= "string" or not name:find("^[%a_][%w_]*$") or name == "device" then
    H.refuse(b.line, "'%s' cannot name an axis; write NAME = { values }", tostring(name))
  end
  if type(given) == "table" and given.per_device then given = given.per_device(H.device) end
  local axis, seen = { name = name, forces_build = is_define }, {}
  for _, value in ipairs(type(given) == "table" and given or { given }) do
    if name == "local_size" then value = H.local_text(value, H.line_of(b.line, name)) end
    check_value(b, name, value, is_define)
    if not seen[value] then seen[value], axis[#axis + 1] = true, value end
  end
  axis.has = seen
  if #axis == 0 or #axis > MOST_VALUES then H.refuse_field(b, name, "'%s' needs 1 to %d values", name, MOST_VALUES) end
  return axis
end

local function resolve_table(b, field)
  local value = H.resolve(b[field], H.device) or {}
  if type(value) ~= "table" then H.refuse_field(b, field, "'%s' must give a table", field) end
  return value
end

local function declared_axes(b)
  local axes = {}
  for _, field in ipairs { "tune", "params" } do
    local given = resolve_table(b, field)
    if #given > 0 then H.refuse_field(b, field, "write %s = { NAME = { values } }", field) end
    for _, name in ipairs(H.keys(given)) do axes[#axes + 1] = new_axis(b, name, given[name], field == "tune") end
  end
  local sizes = b.local_size or "auto"
  if type(sizes) ~= "function" then axes[#axes + 1] = new_axis(b, "local_size", sizes, false) end
  if #axes > MOST_AXES then H.refuse(b.line, "a benchmark has at most %d axes", MOST_AXES) end
  return axes
end

local function crossed(b, records, axis)
  local product, seen = {}, {}
  if #records * #axis > MOST_PROBLEMS then H.refuse(b.line, "a benchmark has at most %d sizes", MOST_PROBLEMS) end
  for _, record in ipairs(records) do
    for _, value in ipairs(axis) do
      local combined, key = H.merge(record, { [axis.name] = value }), {}
      for i, name in ipairs(H.keys(combined)) do key[i] = ("%s=%q"):format(name, combined[name]) end
      key = table.concat(key, ",")
      if not seen[key] then seen[key], product[#product + 1] = true, combined end
    end
  end
  return product
end

local function declared_sizes(b)
  local given, sizes = resolve_table(b, "sizes"), {}
  for _, record in ipairs(#given > 0 and given or { given }) do
    if type(record) ~= "table" or #record > 0 then
      H.refuse_field(b, "sizes", "write sizes = { n = { values } }, or a list of records")
    end
    local records = { {} }
    for _, name in ipairs(H.keys(record)) do records = crossed(b, records, new_axis(b, name, record[name], false)) end
    table.move(records, 1, #records, #sizes + 1, sizes)
  end
  return sizes
end

--- The benchmark, with what follows from the device worked out once.
function H.benchmark(name)
  local b = assert(by_name[name], "no such benchmark")
  if not b.axes then
    b.axes, b.problems, b.variants = declared_axes(b), declared_sizes(b), resolve_table(b, "also_check")
    b.size_names, b.axis_names, b.tune_names = {}, {}, {}
    for _, records in ipairs { b.problems, b.variants } do
      for _, record in ipairs(records) do
        if type(record) ~= "table" then H.refuse_field(b, "also_check", "write also_check = { { n = 1 } }") end
        for key in pairs(record) do b.size_names[key] = true end
      end
    end
    for _, axis in ipairs(b.axes) do
      if b.axis_names[axis.name] or b.size_names[axis.name] then
        H.refuse(b.line, "'%s' is named twice among sizes, tune and params", axis.name)
      end
      b.axis_names[axis.name], b.tune_names[axis.name] = axis, axis.forces_build or nil
    end
    H.apply_answer_flags(b)
  end
  return b
end

--- The table `p`. Without `config` it holds the sizes alone.
---@return table
function H.point(b, size, config)
  local p = H.merge(size, config)
  for name in pairs(config and b.tune_names or {}) do
    local text = p[name]
    if type(text) == "string" and (H.literals[text] or not b.axis_names[name].has[text]) then
      p[name] = H.literal_value(text) or text
    end
  end
  p.device = H.device
  p.local_size = p.local_size and local_value(H.local_text(p.local_size))
  return setmetatable(p, { __index = function(_, key)
    if b.size_names[key] then return nil end
    if key == "local_size" and config and type(b.local_size) == "function" then
      p.local_size = local_value(H.local_text(b.local_size(p), b.line))
      return p.local_size
    elseif not config and (b.axis_names[key] or key == "local_size") then
      H.refuse(H.line(), "'%s' is a tuning value, and this function sees the sizes only: all configurations must do " ..
        "the same job. Where the output differs by configuration, use 'verify'", key)
    end
    H.refuse(H.line(), "unknown size or axis '%s'%s", tostring(key), H.suggest(key, H.merge(b.size_names, p)))
  end })
end

function H.allows(name, size, config)
  local b = H.benchmark(name)
  return not b.where or b.where(H.point(b, size, config)) and true or false
end

--- The value of a size or an axis as typed after a flag. Text that the axis has itself stays text in `p`.
function H.typed_for(b, name, text)
  if not b.tune_names[name] then return H.typed(text) end
  return b.axis_names[name].has[text] and text or H.typed_define(text)
end

function H.require_number(name, value)
  if type(value) ~= "number" and not H.is_huge(value) then
    H.refuse(nil, "--set %s=%s: '%s' takes numbers, such as 1024, 2^20 or 1e6", name, tostring(value), name)
  end
end

local function overridden(b, sets, name)
  if not sets[name] then return nil end
  local values = {}
  for i, text in ipairs(sets[name]) do values[i] = H.typed_for(b, name, text) end
  return new_axis({}, name, values, b.tune_names[name])
end

local function require_numbers(b, axis)
  for _, size in ipairs(b.problems) do
    if type(size[axis.name]) ~= "number" then return end
  end
  for _, value in ipairs(axis) do H.require_number(axis.name, value) end
end

local function unmet_requirement(b)
  if type(b.requires) == "function" then
    local met, reason = b.requires(H.device)
    return not met and tostring(reason or "the suite's 'requires' is not met") or nil
  end
  for _, extension in ipairs(type(b.requires) == "table" and b.requires or { b.requires }) do
    if not H.device.has(extension) then return "the device lacks " .. tostring(extension) end
  end
end

--- The values of `baseline` or `trust`.
local function stated_values(b, field)
  local values = H.merge(resolve_table(b, field))
  local line = H.line_of(b.line, field)
  if #values > 0 or field == "trust" and b.trust and not next(values) then
    H.refuse(line, "write %s = { NAME = value }", field)
  end
  for name, value in pairs(values) do
    local axis = H.choose(name, b.axis_names, field == "trust" and "axis to trust" or "axis", line)
    values[name] = new_axis(b, name, { value }, axis.forces_build)[1]
  end
  return values
end

--- What there is to measure. `sets` maps a name to the texts that replace its values.
function H.outline(name, sets)
  local b = H.benchmark(name)
  local outline = { sizes = b.problems, axes = {}, names = H.keys(H.merge(b.size_names, b.axis_names)) }
  for _, key in ipairs(H.keys(b.size_names)) do
    local axis = overridden(b, sets, key)
    if axis then
      require_numbers(b, axis)
      outline.sizes, outline.resized = crossed(b, outline.sizes, axis), true
    end
  end
  local configurations = 1.0
  for i, axis in ipairs(b.axes) do
    outline.axes[i] = overridden(b, sets, axis.name) or axis
    configurations = configurations * #outline.axes[i]
  end
  if configurations >= 2 ^ 63 then H.refuse(b.line, "a benchmark has at most 2^63 configurations") end
  outline.contrast = type(b.contrast) == "table" and b.contrast or { b.contrast }
  for _, key in ipairs(outline.contrast) do H.choose(key, b.axis_names, "axis", H.line_of(b.line, "contrast")) end
  outline.baseline, outline.skip = stated_values(b, "baseline"), unmet_requirement(b)
  outline.trust, outline.doubt = stated_values(b, "trust"), b.doubt
  return outline
end

--- Judged at the size with the most flops, so that all of a benchmark's sizes are known by one figure.
local function is_arithmetic(b)
  if b.is_arithmetic == nil then
    local most = 0
    b.is_arithmetic = false
    for _, size in ipairs(b.problems) do
      local flops, bytes = H.resolve(b.flops, H.point(b, size)), H.resolve(b.bytes, H.point(b, size))
      if type(flops) == "number" and flops > most then most, b.is_arithmetic = flops, flops > (tonumber(bytes) or 0) end
    end
  end
  return b.is_arithmetic
end

--- The work that a problem counts, and the figure that it is known by.
function H.describe(name, size)
  local b = H.benchmark(name)
  local p = H.point(b, size)
  local facts = { about = b.about, clock = b.clock or "event", item = b.items and (b.item or "item") }
  for _, field in ipairs { "bytes", "flops", "items" } do
    local count = H.resolve(b[field], p)
    if count ~= nil and not (type(count) == "number" and count >= 0 and count < math.huge) then
      H.refuse_field(b, field, "'%s' must give a number, 0 or more, not %s", field, tostring(count))
    end
    facts[field] = count ~= 0 and count or nil
  end
  local headline = b.headline or facts.items and "items" or is_arithmetic(b) and "flops" or "bytes"
  facts.headline = HEADLINES[facts[headline == "latency" and "items" or headline] and headline or "time"]
  facts.roof = b.roof == nil and (facts.flops and "peak/fp32" or "") or b.roof or nil
  facts.featured = not b.featured or b.featured(p) and true or false
  return facts
end
