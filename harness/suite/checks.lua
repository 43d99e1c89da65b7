-- Errors that name the file, the line and the nearest valid word.
-- Like its neighbours, this chunk adds to H, which holds what C gives Lua and what C calls.
local H = ...

--- The line of the suite file that is running now.
---@return integer?
function H.line()
  for level = 2, 200 do
    local frame = debug.getinfo(level, "Sl")
    if not frame then return nil end
    if frame.source == H.chunk then return frame.currentline end
  end
end

---@param line integer|function|nil a function is one of H.line_of
---@param format string
function H.refuse(line, format, ...)
  line = H.resolve(line)
  error(H.path .. (line and ":" .. line or "") .. ": " .. format:format(...), 0)
end

---@param set table
---@return string[]
function H.keys(set)
  local keys = {}
  for key in pairs(set) do
    if type(key) == "string" then keys[#keys + 1] = key end
  end
  table.sort(keys)
  return keys
end

--- One new table with the fields of all those given; later ones win.
---@return table
function H.merge(...)
  local merged = {}
  for i = 1, select("#", ...) do
    for key, value in pairs(select(i, ...) or {}) do merged[key] = value end
  end
  return merged
end

---@param word any
---@param valid table its keys are the valid words
---@return string
function H.suggest(word, valid)
  local keys = H.keys(valid)
  return #keys > 0 and ("; did you mean '%s'?"):format(H.nearest(tostring(word), keys)) or ""
end

--- Lua keeps no line for a table's field, so the text is searched from the line that opens the table.
--- That is slow, so it is put off until H.refuse needs it.
---@param start integer|function|nil
---@param field any
---@return function
function H.line_of(start, field)
  return function()
    local pattern, number = "%f[%w_]" .. tostring(field):gsub("%W", "%%%0") .. "%s*=[^=]", 0
    local from = H.resolve(start)
    for text in (H.text .. "\n"):gmatch("(.-\n)") do
      number = number + 1
      if from and number >= from and text:gsub("%-%-.*", "\n"):find(pattern) then return number end
    end
    return from
  end
end

--- `kinds` gives the Lua types that each field may have, such as "number function".
---@param fields any
---@param kinds table<string, string>
---@param line integer?
---@return table
function H.check_fields(fields, kinds, line)
  if type(fields) ~= "table" then H.refuse(line, "expected { ... }, got a %s", type(fields)) end
  for key, value in pairs(fields) do
    if type(key) ~= "string" then H.refuse(line, "every field here needs a name, as in 'name = value'") end
    if not kinds[key] then H.refuse(H.line_of(line, key), "unknown field '%s'%s", key, H.suggest(key, kinds)) end
    if not kinds[key]:find(type(value)) then
      H.refuse(H.line_of(line, key), "'%s' must be a %s, not a %s", key, kinds[key]:gsub(" ", " or "), type(value))
    end
  end
  return fields
end

---@param word any
---@param valid table
---@param what string
---@param line integer?
function H.choose(word, valid, what, line)
  if valid[word] == nil then H.refuse(line, "unknown %s '%s'%s", what, tostring(word), H.suggest(word, valid)) end
  return valid[word]
end

--- Makes reading a missing key an error.
---@param values table
---@param what string
---@return table
function H.strict(values, what)
  return setmetatable(values, { __index = function(_, key)
    H.refuse(H.line(), "unknown %s '%s'%s", what, tostring(key), H.suggest(key, values))
  end })
end

--- A field that may be given as a function.
function H.resolve(field, argument)
  if type(field) == "function" then return field(argument) end
  return field
end

--- A number, or { x, y, z }, as a list of whole numbers.
---@param size any
---@param what string
---@param line integer?
---@return integer[]
function H.extents(size, what, line)
  local list, extents = type(size) == "table" and size or { size }, {}
  if #list < 1 or #list > 3 then H.refuse(line, "%s must be a number, or a list of up to three", what) end
  for i, extent in ipairs(list) do
    extents[i] = type(extent) == "number" and extent >= 0 and math.tointeger(extent)
    if not extents[i] then
      H.refuse(line, "%s must be a whole number, 0 or more, not %s%s", what, tostring(extent),
        math.type(extent) == "float" and " (// divides whole numbers)" or "")
    end
  end
  return extents
end

--- As a float, which cannot wrap around.
---@param extents integer[]
---@return number
function H.product(extents)
  local product = 1.0
  for _, extent in ipairs(extents) do product = product * extent end
  return product
end
