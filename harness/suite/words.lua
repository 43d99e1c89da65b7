-- What a suite file calls to describe arguments, data and steps. The numbers here are the enums of plan.h.
local H = ...
local words = H.words

H.DATA = { constant = 1, random = 2, integers = 3, nonzero = 4, ["function"] = 5, npy = 6, raw = 7 }
H.ROLE = { input = 0, output = 1, inout = 2, scratch = 3, value = 4, local_array = 5, sampler = 6 }
local PLACE = { device = 0, shared = 1, host = 2, pinned = 3 }
local IMAGE, BUFFER_IMAGE = 4, 5
local ADDRESSING = { none = 0, edge = 1, border = 2, ["repeat"] = 3, mirror = 4 }
local STEP = { launch = 0, write = 1, read = 2, map = 3, copy = 4, build = 5 }
local LARGEST_EXACT = 2 ^ 53

function H.is_result(arg)
  return arg.role == H.ROLE.output or arg.role == H.ROLE.inout
end

local function range(kind, low, high, seed)
  if type(low) ~= "number" or type(high) ~= "number" or low > high or high - low >= math.huge then
    H.refuse(H.line(), "%s(low, high) needs two numbers, the lower first", kind)
  end
  return { data = H.DATA[kind], low = low, high = high, seed = seed and tostring(seed) }
end

function words.random(low, high, seed)
  return range("random", low or 0, high or 1, seed)
end

function words.integers(low, high, seed)
  return range("integers", low, high, seed)
end

function words.nonzero(limit, seed)
  if math.type(limit) ~= "integer" or limit < 1 or limit > 1 << 30 then
    H.refuse(H.line(), "nonzero(limit) needs a whole number from 1 to 2^30")
  end
  return range("nonzero", -limit, limit, seed)
end

local round_number = words.rounded

--- rounded("half", x) is the number as that type holds it; rounded("half", random(0, 1)) is such data.
function words.rounded(scalar, given)
  if type(given) ~= "table" or not given.high then return round_number(scalar, given) end
  H.choose(scalar, H.scalars, "type", H.line())
  return H.merge(given, { rounding = scalar })
end

--- "npy", "raw" or nothing, by the end of a file's name.
function H.file_kind(name)
  return ({ npy = "npy", bin = "raw", raw = "raw" })[name:lower():match("%.(%a+)$") or ""]
end

--- `is_typed`: the name comes from a flag, and so starts at the current folder.
function H.data_file(kind, name, is_typed)
  if type(name) ~= "string" then H.refuse(H.line(), "%s needs a file name", kind) end
  local file = H.inspect(name, kind == "npy", is_typed)
  if file.fault then H.refuse(H.line(), "%s: %s", file.path, file.fault) end
  file.data = H.DATA[kind]
  return file
end

for _, kind in ipairs { "npy", "raw" } do
  words[kind] = function(name) return H.data_file(kind, name) end
end

--- A struct's function answers for one element; C asks for one number.
local function by_number(kind, for_element)
  local size, last, flat = #kind.parts, nil, {}
  return function(i, ...)
    if i // size ~= last then
      last = i // size
      H.flatten(kind, for_element(last, ...), flat, 1)
    end
    return flat[i % size + 1]
  end
end

--- Any way of giving an array's numbers, as C reads it.
---@return table
function H.data_of(given, arg, line)
  if type(given) == "table" and given.data then return H.merge({ seed = arg.name }, given) end
  if type(given) == "number" and given >= -LARGEST_EXACT and given <= LARGEST_EXACT then
    return { data = H.DATA.constant, low = given }
  end
  local compute = given
  if type(given) == "table" then
    local wanted = arg.count * (arg.type.fields and 1 or #arg.type.parts)
    if #given ~= wanted then H.refuse(line, "'%s' needs %.0f values, but its list has %d", arg.name, wanted, #given) end
    compute = function(i) return given[i + 1] end
  elseif type(given) == "number" then
    compute = function() return given end
  elseif type(given) ~= "function" then
    H.refuse(line, "'%s' needs data: random(), npy(), raw(), a number, a list or function(i)", arg.name)
  end
  return { data = H.DATA["function"], compute = arg.type.fields and by_number(arg.type, compute) or compute }
end

local function new_arg(role, name, kind)
  local line = H.line()
  if type(name) ~= "string" then H.refuse(line, "the first thing that %s() takes is a name", role) end
  return { role = H.ROLE[role], name = name, type = H.type_of(kind, line), line = line, count = 1, shape = { 1 } }
end

local function shape_of_file(file, kind)
  if not file.shape then return file.bytes // kind.size end
  local shape = {}
  for i = #file.shape, 1, -1 do shape[#shape + 1] = file.shape[i] end
  if #kind.parts > 1 and shape[1] == #kind.parts and #shape > 1 then
    table.remove(shape, 1)
  elseif #kind.parts > 1 then
    return file.count // #kind.parts
  end
  return #shape >= 1 and #shape <= 3 and shape or file.count // #kind.parts
end

local function array(role, name, kind, shape, data, options)
  local arg = new_arg(role, name, kind)
  if type(shape) == "table" and shape.path then shape, data, options = shape_of_file(shape, arg.type), shape, data end
  if role == "scratch" and type(data) == "table" and data.memory then data, options = nil, data end
  arg.shape = H.extents(shape, "the length of '" .. name .. "'", arg.line)
  arg.count = H.product(arg.shape)
  options = H.check_fields(options or {}, { memory = "string", unordered = "boolean" }, arg.line)
  if options.unordered and not H.is_result(arg) then H.refuse(arg.line, "only an output or inout is unordered") end
  arg.unordered = options.unordered
  arg.place = H.choose(options.memory or "device", PLACE, "memory", arg.line)
  if arg.type.image then arg.place = arg.type.image.buffer and BUFFER_IMAGE or IMAGE end
  arg.normalized = arg.type.image and arg.type.image.normalized
  if data ~= nil or role == "input" or role == "inout" then arg.initial = H.data_of(data, arg, arg.line) end
  return arg
end

for _, role in ipairs { "input", "inout", "scratch" } do
  words[role] = function(...) return array(role, ...) end
end

function words.output(name, kind, shape, options)
  if options ~= nil and (type(options) ~= "table" or options.data) then
    H.refuse(H.line(), "an output starts with no data; use inout() for one that does")
  end
  return array("output", name, kind, shape, nil, options)
end

function words.local_array(name, kind, count)
  return array("local_array", name, kind, count)
end

function words.value(name, kind, given)
  local arg = new_arg("value", name, kind)
  arg.numbers = {}
  H.flatten(arg.type, given, arg.numbers, 1)
  for i, part in ipairs(arg.type.parts) do
    local number, facts = arg.numbers[i], H.scalars[part.scalar]
    if H.is_huge(number) then
      number = part.scalar == "ulong" and H.whole_literal(number) or tonumber(number)
      arg.numbers[i] = number
    end
    if type(number) ~= "number" then H.refuse(arg.line, "'%s%s' needs a number", name, part.label) end
    local most = 2.0 ^ (8 * facts.size - (facts.signed and 1 or 0))
    local least = (facts.signed or facts.size == 8) and -most or 0
    if facts.epsilon == 0 and (number % 1 ~= 0 or number < least or number >= most) then
      H.refuse(arg.line, "'%s%s' is %s, which a %s cannot hold", name, part.label, number, part.scalar)
    end
  end
  return arg
end

--- sampler("s", { linear = true, normalized = true, address = "edge" })
function words.sampler(name, options)
  local arg = new_arg("sampler", name, "int")
  options = H.check_fields(options or {}, { linear = "boolean", normalized = "boolean", address = "string" }, arg.line)
  arg.linear, arg.normalized = options.linear, options.normalized
  arg.addressing = H.choose(options.address or "edge", ADDRESSING, "address", arg.line)
  if arg.addressing >= ADDRESSING["repeat"] and not arg.normalized then
    H.refuse(arg.line, "'%s': OpenCL defines '%s' only for normalized coordinates", name, options.address)
  end
  return arg
end

H.LAUNCH_FIELDS = {
  kernel = "string", args = "table", global_size = "number table", local_size = "number table string",
  name = "string", round_up = "boolean", slice = "boolean",
}

function words.launch(fields)
  local line = H.line()
  return H.merge(H.check_fields(fields, H.LAUNCH_FIELDS, line), { step = STEP.launch, line = line })
end

for _, kind in ipairs { "write", "read", "map", "copy" } do
  words[kind] = function(destination, source)
    if type(destination) ~= "string" or type(source) ~= "string" then
      H.refuse(H.line(), "%s(destination, source) takes the names of two arrays", kind)
    end
    return { step = STEP[kind], name = kind, args = { destination, source }, line = H.line() }
  end
end

function words.build()
  return { step = STEP.build, name = "build", args = {}, line = H.line() }
end

--- Marks an axis whose values depend on the device; as `local_size`, a bare function would be one of `p`.
function words.per_device(choose)
  return { per_device = choose }
end

--- Values for each class of device, as an axis or as the local sizes. Quick effort takes the first alone.
function words.by_class(values)
  local kinds = { cpu = "table", integrated = "table", discrete = "table", other = "table" }
  H.check_fields(values, kinds, H.line())
  return words.per_device(function(device)
    local chosen = values[device.class] or values.other or {}
    return device.effort == "quick" and { chosen[1] } or chosen
  end)
end

function words.ceil_div(a, b)
  return (a + b - 1) // b
end
