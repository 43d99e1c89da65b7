-- What the names of a kernel's parameters, and its body, suggest about launching it.
local H = ...
local D = H.draft

local MEANINGS = {}
for meaning, names in pairs {
  count = "n size count length len num numel elements elems items total",
  x = "width w nx sizex dimx xdim xsize", y = "height h ny sizey dimy ydim ysize", z = "depth nz sizez dimz zdim zsize",
  columns = "cols columns", rows = "rows", side = "m k pitch stride lda ldb ldc",
} do
  for name in names:gmatch("%S+") do MEANINGS[name] = meaning end
end
local BUILTIN_PREFIXES = " CLK CL M FLT DBL HALF FP INT UINT LONG ULONG SHRT USHRT CHAR UCHAR SCHAR HUGE MAXFLOAT " ..
  "INFINITY NAN NULL ATOMIC "

--- count, x, y, z, columns, rows, side or nil. "filter_width" means nothing, since it is not the image's.
function D.meaning(name)
  name = name:match("[^.]*$"):lower():gsub("_", "")
  for _, prefix in ipairs { "", "n", "num", "numberof", "image", "img", "grid", "array" } do
    local meaning = name:sub(1, #prefix) == prefix and MEANINGS[name:sub(#prefix + 1)]
    if meaning then return meaning end
  end
end

local function note_local_array(clues, group, at)
  while group[at] and group[at] ~= ";" and group[at] ~= "=" and not group[at].open do at = at + 1 end
  local extents = {}
  while group[at] and group[at].open == "[" do
    table.insert(extents, 1, D.parse(D.flat(group[at])) or { number = 1 })
    at = at + 1
  end
  clues.tiles[#clues.tiles + 1] = #extents > 0 and extents or nil
end

--- The X of "get_group_id(0) * X + get_local_id(0)".
local function note_group_extent(clues, group, at)
  local is_idiom = group[at] == "get_group_id" and group[at + 2] == "*" and group[at + 4] == "+"
    and group[at + 5] == "get_local_id"
  local dimension = is_idiom and not group[at + 3].open and math.tointeger(tonumber(group[at + 1][1]))
  if dimension then clues.group[dimension + 1] = D.parse { group[at + 3] } end
end

local function scan(clues, group)
  for at, item in ipairs(group) do
    local operand = group[at + 1] and group[at + 1].open == "(" and group[at + 1][1]
    if item.open then
      scan(clues, item)
    elseif item == "local" or item == "__local" then
      note_local_array(clues, group, at)
    elseif operand and item:find("^get_%a+_id$") then
      note_group_extent(clues, group, at)
      clues.dimensions = math.max(clues.dimensions, operand == "2" and 3 or operand == "1" and 2 or 1)
    elseif operand and item:find("^%a+_image%a+$") then
      clues.pixels[operand] = item:match("_image(%a+)$")
    end
  end
end

--- `dimensions` of its launch; `tiles`, the extents of its own __local arrays, x first; `group`, the extents
--- that it takes a work-group to have; `pixels`, the f, i, ui or h with which it reads or writes each image.
function D.clues(kernel)
  local clues = { dimensions = 1, tiles = {}, group = {}, pixels = {} }
  scan(clues, kernel.body)
  return clues
end

--- Names that look like defines, and that nothing declares: those in capitals, and any that size a tile or a group.
--- Each comes with a value to start from.
function D.undefined_names(tokens, kernels)
  local names, declared, enum_depth = {}, {}, nil
  for at, token in ipairs(tokens) do
    local before, after = tokens[at - 1], tokens[at + 1]
    enum_depth = token == "enum" or token ~= ";" and enum_depth
    if token:find("^%u[%u%d_]*$") and not BUILTIN_PREFIXES:find(" " .. token:match("^%w+") .. " ", 1, true) then
      names[token] = (token:find("BLOCK") or token:find("TILE")) and 16 or 1
    end
    declared[token] = declared[token] or enum_depth or after == "=" or after == "(" or after == "[" or before == "."
      or before == "->" or before == "}" or D.is_name(before) and before ~= "return" and before ~= "case"
  end
  for _, kernel in ipairs(kernels) do
    for _, parameter in ipairs(kernel) do
      declared[parameter.name], declared[parameter.type.unknown or ""] = true, true
    end
    local clues = D.clues(kernel)
    local shapes = { clues.group, kernel.required or {}, table.unpack(clues.tiles) }
    for _, extents in ipairs(shapes) do
      for _, extent in ipairs(extents) do
        for name in pairs(D.names_in { extent or nil }) do names[name] = extent.name and 16 or names[name] or 4 end
      end
    end
  end
  for name in pairs(names) do names[name] = not declared[name] and names[name] or nil end
  return names
end
