-- Parses the values that are typed after a flag. A number keeps all its digits, and a define keeps its spelling.
local builtins = require "suite.builtins"
local errors = require "suite.errors"
local native = require "suite.native"

local literals = {}

--- Parses an integer literal of C. Returns its value modulo 2^64 and its approximate true value, or nil.
---@param text string
---@return integer?, number?
---@param text string
---@return integer?, number?
function literals.parse_integer(text)
  local digits = text:gsub("[uUlL]+$", "")
  local base = digits:find("^0[xX]%x+$") and 16 or digits:find("^0[0-7]+$") and 8 or digits:find("^%d+$") and 10
  if not base then return nil end
  local whole, approximate = 0, 0.0
  for digit in digits:sub(base == 16 and 3 or 1):gmatch(".") do
    whole, approximate = whole * base + tonumber(digit, 16), approximate * base + tonumber(digit, 16)
  end
  return whole, approximate
end

--- base ^ power, modulo 2^64.
---@param base integer
---@param power integer 0 or more
---@return integer
function literals.integer_power(base, power)
  local result = 1
  while power > 0 do
    result, base, power = power & 1 == 1 and result * base or result, base * base, power >> 1
  end
  return result
end

--- Returns the integer whose low 64 bits are `whole` and whose value is about `approximate`. Lua has no integers from
--- 2^63 up, so those are returned as decimal digits. Returns nil if 64 bits cannot hold it.
---@param whole integer
---@param approximate number
---@return integer|string|nil
---@param whole integer
---@param size number
---@return integer|string|nil
function literals.exact_integer(whole, approximate)
  local function is_near(real)
    return math.abs(real - approximate) <= 1e-9 * math.abs(approximate)
  end
  if is_near(whole + 0.0) then return whole end
  if whole >= 0 or not is_near(whole + 2.0 ^ 64) then return nil end
  local tens = (whole >> 1) // 5
  return ("%d%d"):format(tens, whole - 10 * tens)
end

local function parse_power(text)
  local base, operator, power = text:match("^(%d+)%s*([<^]<?)%s*(%d+)$")
  base, power = tonumber(base), tonumber(power)
  if math.type(base) ~= "integer" or math.type(power) ~= "integer" then return nil end
  local approximate = operator == "^" and base ^ power or base * 2 ^ power
  return literals.exact_integer(operator == "^" and literals.integer_power(base, power) or base << power, approximate)
    or approximate
end

--- Parses a size or a parameter: 64, 0.5, 1e6, 2^20, 1<<20, true, or any other text.
---@param text string
---@return number|string|boolean
function literals.parse_value(text)
  local number = parse_power(text)
  if not number and (text:find("^[1-9]%d*$") or text:find("^0[xX]%x+$")) then
    number = literals.exact_integer(literals.parse_integer(text))
  end
  if number then return number end
  number = tonumber(text)
  if number then return not text:find(".", 1, true) and math.tointeger(number) or number end
  if text:lower() == "true" or text:lower() == "false" then return text:lower() == "true" end
  return text
end

--- Parses a define. It stays text unless its number prints the same way, or it is a power such as 2^10.
---@param text string
---@return number|string|boolean
function literals.parse_define(text)
  local value = literals.parse_value(text)
  return type(value) == "number" and not parse_power(text) and native.value_text(value) ~= text and text or value
end

--- Parses a number as C spells it: 0x10, 010, 16u, 1.5f. Returns nil for other text.
---@param text string
---@return number?
function literals.parse_c_number(text)
  local sign, digits = text:match("^([-+]?)(.*)$")
  local number = literals.parse_integer(digits) or digits:find("^[%d.]") and tonumber((digits:gsub("[fF]$", "")))
  if not number then return nil end
  number = not digits:find(".", 1, true) and math.tointeger(number) or number
  return sign == "-" and -number or number
end

--- Whether it is the text that exact_integer gives for an integer from 2^63 up.
---@param value any
---@return boolean
function literals.is_huge_integer(value)
  return type(value) == "string"
    and value:find("^[1-9]%d+$") ~= nil
    and literals.exact_integer(literals.parse_integer(value)) == value
end

--- The texts that a suite has marked as numbers.
literals.marked_as_numbers = {}

--- literal("0x10") reaches the compiler as written, and is the number 16 in `p`.
function builtins.literal(text)
  if type(text) ~= "string" or not literals.parse_c_number(text) then
    errors.raise(errors.current_line(), 'literal() takes a number as C writes it, such as "0x10"')
  end
  literals.marked_as_numbers[text] = true
  return text
end

--- Raises an error unless the value that --set gives to `name` is a number.
---@param name string
---@param value any
function literals.require_number(name, value)
  if type(value) ~= "number" and not literals.is_huge_integer(value) then
    errors.raise(nil, "--set %s=%s: '%s' takes numbers, such as 1024, 2^20 or 1e6", name, tostring(value), name)
  end
end

return literals
