-- The types of OpenCL C, laid out by its rules. A type lists its numbers as `parts`; C sees nothing deeper.
local builtins = require "suite.builtins"
local errors = require "suite.errors"
local native = require "suite.native"
local tables = require "suite.tables"
local validate = require "suite.validate"

local cl_types = {}

local MOST_PARTS = 1 << 16
local LANES = { [""] = 1, ["2"] = 2, ["3"] = 3, ["4"] = 4, ["8"] = 8, ["16"] = 16 }

local builtin_types = {}
for name, scalar in pairs(native.scalars) do
  for suffix, lanes in pairs(LANES) do
    local size, parts = scalar.size * (lanes == 3 and 4 or lanes), {}
    for lane = 1, lanes do
      parts[lane] = { scalar = name, offset = (lane - 1) * scalar.size, label = "" }
    end
    builtin_types[name .. suffix] = { name = name .. suffix, size = size, align = size, parts = parts, lanes = lanes }
  end
end

--- Returns the type with that name, or `given` itself if it is already a type.
---@param given string|table
---@param line integer?
---@return table
function cl_types.lookup(given, line)
  if type(given) == "table" and given.parts then return given end
  return validate.choice(given, builtin_types, "type", line)
end

--- Returns the size of a scalar or vector type.
---@param name string?
---@return integer?
---@return integer?
function cl_types.size_bytes(name)
  return builtin_types[name] and builtin_types[name].size
end

---@return integer
local function round_up(offset, align)
  return (offset + align - 1) // align * align
end

local function add_parts(parts, field)
  for element = 0, (field.count or 1) - 1 do
    for lane, part in ipairs(field.type.parts) do
      parts[#parts + 1] = {
        scalar = part.scalar,
        offset = field.offset + element * field.type.size + part.offset,
        label = "."
          .. field.name
          .. (field.count and "[" .. element .. "]" or "")
          .. ((field.type.lanes or 1) > 1 and (".s%x"):format(lane - 1) or part.label),
      }
    end
  end
end

--- struct("Body", { { "position", "float4" }, { "weights", "float", 3 } }, { packed = true })
function builtins.struct(name, fields, options)
  local line = errors.current_line()
  if type(name) ~= "string" or not name:find("^[%a_][%w_ ]*$") or type(fields) ~= "table" or #fields == 0 then
    errors.raise(line, 'write struct("Name", { { "field", "float" }, ... })')
  end
  options = validate.fields(options or {}, { packed = "boolean", align = "number" }, line)
  local struct = {
    name = name,
    size = 0,
    align = validate.extents(options.align or 1, "align", line)[1],
    parts = {},
    fields = {},
  }
  for i, given in ipairs(fields) do
    if type(given) ~= "table" or not tostring(given[1]):find("^[%a_][%w_]*$") then
      errors.raise(line, 'field %d of %s must be { "name", "type" } or { "name", "type", count }', i, name)
    end
    local field = { name = given[1], type = cl_types.lookup(given[2], line) }
    field.count = given[3] and validate.extents(given[3], "a field's count", line)[1]
    if #struct.parts + (field.count or 1.0) * #field.type.parts > MOST_PARTS or field.count == 0 then
      errors.raise(line, "a struct holds from 1 to %d numbers", MOST_PARTS)
    end
    local align = options.packed and 1 or field.type.align
    field.offset = round_up(struct.size, align)
    struct.size = field.offset + field.type.size * (field.count or 1)
    struct.align = math.max(struct.align, align)
    struct.fields[i], struct.fields[field.name] = field, field
    add_parts(struct.parts, field)
  end
  struct.size = round_up(struct.size, struct.align)
  return struct
end

--- image("uchar4", { normalized = true }); `buffer = true` makes a 1-D image over a buffer.
function builtins.image(pixel, options)
  local line = errors.current_line()
  options = validate.fields(options or {}, { normalized = "boolean", buffer = "boolean" }, line)
  local kind = cl_types.lookup(pixel, line)
  local scalar = native.scalars[kind.parts[1].scalar]
  if not (kind.lanes == 1 or kind.lanes == 2 or kind.lanes == 4) or scalar.size == 8 then
    errors.raise(line, "a pixel must have 1, 2 or 4 numbers of up to 32 bits, so it cannot be a '%s'", kind.name)
  end
  if options.normalized and (scalar.epsilon > 0 or scalar.size > 2) then
    errors.raise(line, "only 8- and 16-bit integer pixels can be normalized")
  end
  return tables.merge(kind, { image = options })
end

--- Writes a value's numbers into `flat`, from position `at`. Numbers that are not given stay nil. A single number fills
--- a whole vector, struct or array.
---@param kind table the type
---@param value any
---@param flat table
---@param at integer
---@param count integer? if the value is an array
---@return integer # the next position
---@return integer at the next position
function cl_types.flatten(kind, value, flat, at, count)
  if type(value) ~= "table" then
    local size = #kind.parts * (count or 1)
    for i = at, at + size - 1 do
      flat[i] = value
    end
    return at + size
  elseif count then
    for i = 1, count do
      at = cl_types.flatten(kind, value[i], flat, at)
    end
  elseif kind.fields then
    for key in pairs(value) do
      if type(key) ~= "string" then errors.raise(errors.current_line(), "give the fields of %s by name", kind.name) end
      validate.choice(key, kind.fields, "field of " .. kind.name, errors.current_line())
    end
    for _, field in ipairs(kind.fields) do
      at = cl_types.flatten(field.type, value[field.name], flat, at, field.count)
    end
  else
    at = cl_types.flatten(builtin_types.char, value, flat, at, kind.lanes)
  end
  return at
end

--- The inverse of flatten. Returns the value that starts at `flat[at]`, and the next position.
---@param kind table
---@param flat table
---@param at integer
---@param count integer?
---@return any, integer
function cl_types.unflatten(kind, flat, at, count)
  if not count and kind.lanes == 1 then return flat[at], at + 1 end
  local value = {}
  if count then
    for i = 1, count do
      value[i], at = cl_types.unflatten(kind, flat, at)
    end
  elseif kind.fields then
    for _, field in ipairs(kind.fields) do
      value[field.name], at = cl_types.unflatten(field.type, flat, at, field.count)
    end
  else
    value, at = cl_types.unflatten(builtin_types.char, flat, at, kind.lanes)
  end
  return value, at
end

local function probe_fields(kind, path, title, base, add)
  for _, field in ipairs(kind.fields) do
    local member, name = path .. "." .. field.name, title .. "." .. field.name
    local first = member .. (field.count and "[0]" or "")
    add("the offset of " .. name, base + field.offset, ("(char *)&%s - (char *)&s"):format(member))
    add("the size of " .. name, field.type.size * (field.count or 1), ("sizeof(%s)"):format(member))
    if field.type.fields then
      probe_fields(field.type, first, name, base + field.offset, add)
    elseif field.type.parts[1].scalar ~= "half" then
      local number = first .. (field.type.lanes > 1 and ".s0" or "")
      add(
        "whether " .. name .. " is floating-point",
        native.scalars[field.type.parts[1].scalar].epsilon > 0 and 1 or 0,
        ("(%s = 1, %s / 2 != 0)"):format(number, number)
      )
    end
  end
end

--- Returns a kernel that reports how the device lays out the structs among `args`, and the numbers that it should give.
---@param args table[]
---@return string source
---@return table[] checks
---@return string source
---@return table[] facts
function cl_types.layout_probe(args)
  local lines, checks, seen = {}, {}, {}
  local function add(what, expected, expression)
    lines[#lines + 1] = ("  facts[%d] = (uint)(%s);"):format(#checks, expression)
    checks[#checks + 1] = { what = what, expected = expected }
  end
  for _, arg in ipairs(args) do
    local kind = arg.type
    if kind.fields and not seen[kind.name] then
      seen[kind.name] = true
      lines[#lines + 1] = ("{ %s s;"):format(kind.name)
      probe_fields(kind, "s", kind.name, 0, add)
      add("the size of " .. kind.name, kind.size, "sizeof(s)")
      lines[#lines + 1] = "}"
    end
  end
  if #checks == 0 then return "", checks end
  return '\n#line 1 "the check of the suite\'s struct()"\n#undef s\n#undef facts\n'
    .. "__kernel void clsweep_layout(__global uint *facts) {\n"
    .. table.concat(lines, "\n")
    .. "\n}\n",
    checks
end

return cl_types
