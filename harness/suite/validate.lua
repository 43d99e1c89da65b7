-- Checks of the values that a suite file gives. Each raises an error that names the line.
local errors = require "suite.errors"

local validate = {}

--- `kinds` gives the Lua types that each field may have, such as "number function".
---@param fields any
---@param kinds table<string, string>
---@param line integer?
---@return table
function validate.fields(fields, kinds, line)
  if type(fields) ~= "table" then errors.raise(line, "expected { ... }, got a %s", type(fields)) end
  for key, value in pairs(fields) do
    if type(key) ~= "string" then errors.raise(line, "every field here needs a name, as in 'name = value'") end
    if not kinds[key] then
      errors.raise(errors.line_of_field(line, key), "unknown field '%s'%s", key, errors.suggest(key, kinds))
    end
    if not kinds[key]:find(type(value)) then
      errors.raise(
        errors.line_of_field(line, key),
        "'%s' must be a %s, not a %s",
        key,
        kinds[key]:gsub(" ", " or "),
        type(value)
      )
    end
  end
  return fields
end

--- Returns valid[word], and raises an error if there is none.
---@param word any
---@param valid table
---@param what string
---@param line integer?
function validate.choice(word, valid, what, line)
  if valid[word] == nil then
    errors.raise(line, "unknown %s '%s'%s", what, tostring(word), errors.suggest(word, valid))
  end
  return valid[word]
end

--- Makes reading a missing key an error.
---@param values table
---@param what string
---@return table
function validate.strict_table(values, what)
  return setmetatable(values, {
    __index = function(_, key)
      errors.raise(errors.current_line(), "unknown %s '%s'%s", what, tostring(key), errors.suggest(key, values))
    end,
  })
end

--- Converts a number, or { x, y, z }, to a list of integers.
---@param size any
---@param what string
---@param line integer?
---@return integer[]
---@param size any
---@param what string
---@param line integer?
---@return integer[]
function validate.extents(size, what, line)
  local list, extents = type(size) == "table" and size or { size }, {}
  if #list < 1 or #list > 3 then errors.raise(line, "%s must be a number, or a list of up to three", what) end
  for i, extent in ipairs(list) do
    extents[i] = type(extent) == "number" and extent >= 0 and math.tointeger(extent)
    if not extents[i] then
      errors.raise(
        line,
        "%s must be a whole number, 0 or more, not %s%s",
        what,
        tostring(extent),
        math.type(extent) == "float" and " (// divides whole numbers)" or ""
      )
    end
  end
  return extents
end

return validate
