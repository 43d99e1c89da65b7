-- The functions with which a suite file describes a kernel's arguments: input(), output(), value() and so on.
local array_data = require "suite.array_data"
local builtins = require "suite.builtins"
local cl_types = require "suite.cl_types"
local enums = require "suite.enums"
local errors = require "suite.errors"
local literals = require "suite.literals"
local native = require "suite.native"
local tables = require "suite.tables"
local validate = require "suite.validate"

local arguments = {}
---@param arg table
---@return boolean
function arguments.is_result(arg)
  return arg.role == enums.ROLE.output or arg.role == enums.ROLE.inout
end

local function new_arg(role, name, kind)
  local line = errors.current_line()
  if type(name) ~= "string" then errors.raise(line, "the first argument of %s() must be a name", role) end
  return {
    role = enums.ROLE[role],
    name = name,
    type = cl_types.lookup(kind, line),
    line = line,
    count = 1,
    shape = { 1 },
  }
end

local function shape_of_file(file, kind)
  if not file.shape then return file.bytes // kind.size end
  local shape = {}
  for i = #file.shape, 1, -1 do
    shape[#shape + 1] = file.shape[i]
  end
  if #kind.parts > 1 and shape[1] == #kind.parts and #shape > 1 then
    table.remove(shape, 1)
  elseif #kind.parts > 1 then
    return file.count // #kind.parts
  end
  return #shape >= 1 and #shape <= 3 and shape or file.count // #kind.parts
end

local function new_array(role, name, kind, shape, data, options)
  local arg = new_arg(role, name, kind)
  if type(shape) == "table" and shape.path then
    shape, data, options = shape_of_file(shape, arg.type), shape, data
  end
  if role == "scratch" and type(data) == "table" and data.memory then
    data, options = nil, data
  end
  arg.shape = validate.extents(shape, "the length of '" .. name .. "'", arg.line)
  arg.count = tables.product(arg.shape)
  options = validate.fields(options or {}, { memory = "string", unordered = "boolean" }, arg.line)
  if options.unordered and not arguments.is_result(arg) then
    errors.raise(arg.line, "only an output or an inout can be unordered")
  end
  arg.unordered = options.unordered
  arg.place = validate.choice(options.memory or "device", enums.MEMORY, "memory", arg.line)
  if arg.type.image then arg.place = arg.type.image.buffer and enums.PLACE.buffer_image or enums.PLACE.image end
  arg.normalized = arg.type.image and arg.type.image.normalized
  if data ~= nil or role == "input" or role == "inout" then
    arg.initial = array_data.from_given(data, arg, arg.line)
  end
  return arg
end

for _, role in ipairs { "input", "inout", "scratch" } do
  builtins[role] = function(...)
    return new_array(role, ...)
  end
end

function builtins.output(name, kind, shape, options)
  if options ~= nil and (type(options) ~= "table" or options.data_kind) then
    errors.raise(errors.current_line(), "an output starts with no data; use inout() for one that does")
  end
  return new_array("output", name, kind, shape, nil, options)
end

function builtins.local_array(name, kind, count)
  return new_array("local_array", name, kind, count)
end

function builtins.value(name, kind, given)
  local arg = new_arg("value", name, kind)
  arg.numbers = {}
  cl_types.flatten(arg.type, given, arg.numbers, 1)
  for i, part in ipairs(arg.type.parts) do
    local number, scalar = arg.numbers[i], native.scalars[part.scalar]
    if literals.is_huge_integer(number) then
      number = part.scalar == "ulong" and literals.parse_integer(number) or tonumber(number)
      arg.numbers[i] = number
    end
    if type(number) ~= "number" then errors.raise(arg.line, "'%s%s' needs a number", name, part.label) end
    local most = 2.0 ^ (8 * scalar.size - (scalar.signed and 1 or 0))
    local least = (scalar.signed or scalar.size == 8) and -most or 0
    if scalar.epsilon == 0 and (number % 1 ~= 0 or number < least or number >= most) then
      errors.raise(arg.line, "'%s%s' is %s, which a %s cannot hold", name, part.label, number, part.scalar)
    end
  end
  return arg
end

--- sampler("s", { linear = true, normalized = true, address = "edge" })
function builtins.sampler(name, options)
  local arg = new_arg("sampler", name, "int")
  options =
    validate.fields(options or {}, { linear = "boolean", normalized = "boolean", address = "string" }, arg.line)
  arg.linear, arg.normalized = options.linear, options.normalized
  arg.addressing = validate.choice(options.address or "edge", enums.ADDRESSING, "address", arg.line)
  if arg.addressing >= enums.ADDRESSING["repeat"] and not arg.normalized then
    errors.raise(arg.line, "'%s': OpenCL defines '%s' only for normalized coordinates", name, options.address)
  end
  return arg
end

return arguments
