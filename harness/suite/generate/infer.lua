-- Infers how to launch a kernel from the names of its parameters and from its body.
local c_expression = require "suite.c_expression"
local declarations = require "suite.generate.declarations"

local infer = {}

local MEANINGS = {}
for meaning, names in pairs {
  count = "n size count length len num numel elements elems items total",
  x = "width w nx sizex dimx xdim xsize",
  y = "height h ny sizey dimy ydim ysize",
  z = "depth nz sizez dimz zdim zsize",
  columns = "cols columns",
  rows = "rows",
  side = "m k pitch stride lda ldb ldc",
} do
  for name in names:gmatch("%S+") do
    MEANINGS[name] = meaning
  end
end
local BUILTIN_PREFIXES = " CLK CL M FLT DBL HALF FP INT UINT LONG ULONG SHRT USHRT CHAR UCHAR SCHAR HUGE MAXFLOAT "
  .. "INFINITY NAN NULL ATOMIC "

--- Returns what a parameter's name suggests: count, x, y, z, columns, rows, side or nil. A name such as "filter_width"
--- gives nil, because that is not the width of the data.
---@param name string
---@return string?
function infer.meaning_of_name(name)
  name = name:match("[^.]*$"):lower():gsub("_", "")
  for _, prefix in ipairs { "", "n", "num", "numberof", "image", "img", "grid", "array" } do
    local meaning = name:sub(1, #prefix) == prefix and MEANINGS[name:sub(#prefix + 1)]
    if meaning then return meaning end
  end
end

local function note_local_array(hints, group, at)
  while group[at] and group[at] ~= ";" and group[at] ~= "=" and not group[at].open do
    at = at + 1
  end
  local extents = {}
  while group[at] and group[at].open == "[" do
    table.insert(extents, 1, c_expression.parse(declarations.flatten(group[at])) or { number = 1 })
    at = at + 1
  end
  hints.tiles[#hints.tiles + 1] = #extents > 0 and extents or nil
end

--- Notes the X of "get_group_id(0) * X + get_local_id(0)".
local function note_group_extent(hints, group, at)
  local is_idiom = group[at] == "get_group_id"
    and group[at + 2] == "*"
    and group[at + 4] == "+"
    and group[at + 5] == "get_local_id"
  local dimension = is_idiom and not group[at + 3].open and math.tointeger(tonumber(group[at + 1][1]))
  if dimension then hints.group[dimension + 1] = c_expression.parse { group[at + 3] } end
end

local function scan_body(hints, group)
  for at, item in ipairs(group) do
    local operand = group[at + 1] and group[at + 1].open == "(" and group[at + 1][1]
    if item.open then
      scan_body(hints, item)
    elseif item == "local" or item == "__local" then
      note_local_array(hints, group, at)
    elseif operand and item:find("^get_%a+_id$") then
      note_group_extent(hints, group, at)
      hints.dimensions = math.max(hints.dimensions, operand == "2" and 3 or operand == "1" and 2 or 1)
    elseif operand and item:find("^%a+_image%a+$") then
      hints.pixels[operand] = item:match("_image(%a+)$")
    end
  end
end

--- Returns the hints in a kernel's body. `dimensions` is that of its launch. `tiles` lists the extents of its own
--- __local arrays, x first. `group` has the extents that it assumes a work-group to have. `pixels` has the suffix (f,
--- i, ui or h) with which it reads or writes each image.
---@param kernel table
---@return table
function infer.from_body(kernel)
  local hints = { dimensions = 1, tiles = {}, group = {}, pixels = {} }
  scan_body(hints, kernel.body)
  return hints
end

--- Finds names that look like defines and that nothing declares: those in capitals, and any that size a tile or a
--- work-group.
---@param tokens string[]
---@param kernels table[]
---@return table<string, integer> # a first value to try for each name
function infer.undefined_names(tokens, kernels)
  local names, declared, is_in_enum = {}, {}, nil
  for at, token in ipairs(tokens) do
    local before, after = tokens[at - 1], tokens[at + 1]
    is_in_enum = token == "enum" or token ~= ";" and is_in_enum
    if token:find("^%u[%u%d_]*$") and not BUILTIN_PREFIXES:find(" " .. token:match("^%w+") .. " ", 1, true) then
      names[token] = (token:find("BLOCK") or token:find("TILE")) and 16 or 1
    end
    declared[token] = declared[token]
      or is_in_enum
      or after == "="
      or after == "("
      or after == "["
      or before == "."
      or before == "->"
      or before == "}"
      or c_expression.is_name(before) and before ~= "return" and before ~= "case"
  end
  for _, kernel in ipairs(kernels) do
    for _, parameter in ipairs(kernel) do
      declared[parameter.name], declared[parameter.type.unknown or ""] = true, true
    end
    local hints = infer.from_body(kernel)
    local shapes = { hints.group, kernel.required or {}, table.unpack(hints.tiles) }
    for _, extents in ipairs(shapes) do
      for _, extent in ipairs(extents) do
        for name in pairs(c_expression.names_in { extent or nil }) do
          names[name] = extent.name and 16 or names[name] or 4
        end
      end
    end
  end
  for name in pairs(names) do
    names[name] = not declared[name] and names[name] or nil
  end
  return names
end

return infer
