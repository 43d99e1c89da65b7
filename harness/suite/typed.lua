-- Values as they are typed after a flag. What reaches a kernel keeps all its digits, and a define its spelling.
local H = ...

--- An integer literal of C without its suffix, modulo 2^64, and its approximate value. Nothing where it is none.
---@param text string
---@return integer?, number?
function H.whole_literal(text)
  local digits = text:gsub("[uUlL]+$", "")
  local base = digits:find("^0[xX]%x+$") and 16 or digits:find("^0[0-7]+$") and 8 or digits:find("^%d+$") and 10
  if not base then return nil end
  local whole, size = 0, 0.0
  for digit in digits:sub(base == 16 and 3 or 1):gmatch(".") do
    whole, size = whole * base + tonumber(digit, 16), size * base + tonumber(digit, 16)
  end
  return whole, size
end

--- base ^ power, modulo 2^64.
---@param base integer
---@param power integer 0 or more
---@return integer
function H.whole_power(base, power)
  local result = 1
  while power > 0 do result, base, power = power & 1 == 1 and result * base or result, base * base, power >> 1 end
  return result
end

--- The integer whose last 64 bits are `whole` and whose value is about `size`. Lua has no integers from 2^63 up, so
--- those are their decimal digits. Nothing where 64 bits cannot hold it.
---@param whole integer
---@param size number
---@return integer|string|nil
function H.exact(whole, size)
  local function is_near(real) return math.abs(real - size) <= 1e-9 * math.abs(size) end
  if is_near(whole + 0.0) then return whole end
  if whole >= 0 or not is_near(whole + 2.0 ^ 64) then return nil end
  local tens = (whole >> 1) // 5
  return ("%d%d"):format(tens, whole - 10 * tens)
end

local function power_of(text)
  local base, operator, power = text:match("^(%d+)%s*([<^]<?)%s*(%d+)$")
  base, power = tonumber(base), tonumber(power)
  if math.type(base) ~= "integer" or math.type(power) ~= "integer" then return nil end
  local size = operator == "^" and base ^ power or base * 2 ^ power
  return H.exact(operator == "^" and H.whole_power(base, power) or base << power, size) or size
end

--- A size or a parameter: 64, 0.5, 1e6, 2^20, 1<<20, true, or any other text.
---@param text string
---@return number|string|boolean
function H.typed(text)
  local number = power_of(text)
  if not number and (text:find("^[1-9]%d*$") or text:find("^0[xX]%x+$")) then
    number = H.exact(H.whole_literal(text))
  end
  if number then return number end
  number = tonumber(text)
  if number then return not text:find(".", 1, true) and math.tointeger(number) or number end
  if text:lower() == "true" or text:lower() == "false" then return text:lower() == "true" end
  return text
end

--- A define. It stays text unless the number would be written back in the same way; a power is worked out.
---@param text string
---@return number|string|boolean
function H.typed_define(text)
  local value = H.typed(text)
  return type(value) == "number" and not power_of(text) and H.text_of(value) ~= text and text or value
end

--- The value of a number as C spells it: 0x10, 010, 16u, 1.5f. Nothing for other text.
---@param text string
---@return number?
function H.literal_value(text)
  local sign, digits = text:match("^([-+]?)(.*)$")
  local number = H.whole_literal(digits) or digits:find("^[%d.]") and tonumber((digits:gsub("[fF]$", "")))
  if not number then return nil end
  number = not digits:find(".", 1, true) and math.tointeger(number) or number
  return sign == "-" and -number or number
end

--- Whether it is the text that H.exact gives for an integer from 2^63 up.
---@return boolean
function H.is_huge(value)
  return type(value) == "string" and value:find("^[1-9]%d+$") ~= nil and H.exact(H.whole_literal(value)) == value
end

--- The texts that a suite has marked as numbers.
H.literals = {}

--- literal("0x10") reaches the compiler as written, and is the number 16 in `p`.
function H.words.literal(text)
  if type(text) ~= "string" or not H.literal_value(text) then
    H.refuse(H.line(), 'literal() takes a number as C writes it, such as "0x10"')
  end
  H.literals[text] = true
  return text
end
