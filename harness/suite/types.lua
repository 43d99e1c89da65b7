-- The types of OpenCL C, laid out by its rules. A type lists its numbers as `parts`; C sees nothing deeper.
local H = ...

local MOST_PARTS = 1 << 16
local LANES = { [""] = 1, ["2"] = 2, ["3"] = 3, ["4"] = 4, ["8"] = 8, ["16"] = 16 }

local plain = {}
for name, facts in pairs(H.scalars) do
  for suffix, lanes in pairs(LANES) do
    local size, parts = facts.size * (lanes == 3 and 4 or lanes), {}
    for lane = 1, lanes do parts[lane] = { scalar = name, offset = (lane - 1) * facts.size, label = "" } end
    plain[name .. suffix] = { name = name .. suffix, size = size, align = size, parts = parts, lanes = lanes }
  end
end

---@param given string|table
---@param line integer?
---@return table
function H.type_of(given, line)
  if type(given) == "table" and given.parts then return given end
  return H.choose(given, plain, "type", line)
end

--- Of a scalar or a vector, by name.
---@return integer?
function H.type_bytes(name)
  return plain[name] and plain[name].size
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
        label = "." .. field.name .. (field.count and "[" .. element .. "]" or "") ..
          ((field.type.lanes or 1) > 1 and (".s%x"):format(lane - 1) or part.label),
      }
    end
  end
end

--- struct("Body", { { "position", "float4" }, { "weights", "float", 3 } }, { packed = true })
function H.words.struct(name, fields, options)
  local line = H.line()
  if type(name) ~= "string" or not name:find("^[%a_][%w_ ]*$") or type(fields) ~= "table" or #fields == 0 then
    H.refuse(line, 'write struct("Name", { { "field", "float" }, ... })')
  end
  options = H.check_fields(options or {}, { packed = "boolean", align = "number" }, line)
  local struct = { name = name, size = 0, align = H.extents(options.align or 1, "align", line)[1], parts = {},
                   fields = {} }
  for i, given in ipairs(fields) do
    if type(given) ~= "table" or not tostring(given[1]):find("^[%a_][%w_]*$") then
      H.refuse(line, 'field %d of %s must be { "name", "type" } or { "name", "type", count }', i, name)
    end
    local field = { name = given[1], type = H.type_of(given[2], line) }
    field.count = given[3] and H.extents(given[3], "a field's count", line)[1]
    if #struct.parts + (field.count or 1.0) * #field.type.parts > MOST_PARTS or field.count == 0 then
      H.refuse(line, "a struct holds from 1 to %d numbers", MOST_PARTS)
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
function H.words.image(pixel, options)
  local line = H.line()
  options = H.check_fields(options or {}, { normalized = "boolean", buffer = "boolean" }, line)
  local kind = H.type_of(pixel, line)
  local facts = H.scalars[kind.parts[1].scalar]
  if not (kind.lanes == 1 or kind.lanes == 2 or kind.lanes == 4) or facts.size == 8 then
    H.refuse(line, "a pixel has 1, 2 or 4 numbers of up to 32 bits; '%s' has not", kind.name)
  end
  if options.normalized and (facts.epsilon > 0 or facts.size > 2) then
    H.refuse(line, "only 8- and 16-bit integer pixels can be normalized")
  end
  return H.merge(kind, { image = options })
end

--- Writes a value's numbers into `flat` from position `at`. What is not given stays nil; one number fills all.
---@return integer at the next position
function H.flatten(kind, value, flat, at, count)
  if type(value) ~= "table" then
    local size = #kind.parts * (count or 1)
    for i = at, at + size - 1 do flat[i] = value end
    return at + size
  elseif count then
    for i = 1, count do at = H.flatten(kind, value[i], flat, at) end
  elseif kind.fields then
    for key in pairs(value) do
      if type(key) ~= "string" then H.refuse(H.line(), "give the fields of %s by name", kind.name) end
      H.choose(key, kind.fields, "field of " .. kind.name, H.line())
    end
    for _, field in ipairs(kind.fields) do at = H.flatten(field.type, value[field.name], flat, at, field.count) end
  else
    at = H.flatten(plain.char, value, flat, at, kind.lanes)
  end
  return at
end

--- The inverse: the value that starts at `flat[at]`, and the next position.
function H.unflatten(kind, flat, at, count)
  if not count and kind.lanes == 1 then return flat[at], at + 1 end
  local value = {}
  if count then
    for i = 1, count do value[i], at = H.unflatten(kind, flat, at) end
  elseif kind.fields then
    for _, field in ipairs(kind.fields) do value[field.name], at = H.unflatten(field.type, flat, at, field.count) end
  else
    value, at = H.unflatten(plain.char, flat, at, kind.lanes)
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
      add("whether " .. name .. " is floating-point", H.scalars[field.type.parts[1].scalar].epsilon > 0 and 1 or 0,
        ("(%s = 1, %s / 2 != 0)"):format(number, number))
    end
  end
end

--- A kernel that reports how the device lays out the structs among `args`, and the figures that it should give.
---@return string source
---@return table[] facts
function H.layout_probe(args)
  local lines, facts, seen = {}, {}, {}
  local function add(what, expected, expression)
    lines[#lines + 1] = ("  facts[%d] = (uint)(%s);"):format(#facts, expression)
    facts[#facts + 1] = { what = what, expected = expected }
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
  if #facts == 0 then return "", facts end
  return '\n#line 1 "the check of the suite\'s struct()"\n#undef s\n#undef facts\n' ..
    "__kernel void clsweep_layout(__global uint *facts) {\n" .. table.concat(lines, "\n") .. "\n}\n", facts
end
