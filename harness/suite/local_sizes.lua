-- Local sizes as text: "auto", "64" or "16x16".
local errors = require "suite.errors"
local tables = require "suite.tables"
local validate = require "suite.validate"

local local_sizes = {}

--- Returns "auto", "64" or "16x16" for any way of writing a local size.
---@param size string|number|table|nil
---@param line integer|function|nil
---@return string
---@return string
function local_sizes.to_text(size, line)
  if size == nil or tostring(size):lower() == "auto" or size == "NULL" then return "auto" end
  if type(size) == "string" then
    local text = size
    size = {}
    for piece in (text .. "x"):gmatch("(.-)[xX]") do
      size[#size + 1] = tonumber(piece) or text
    end
  end
  local extents = validate.extents(size, "a local size", line)
  if tables.product(extents) == 0 then
    errors.raise(line, 'a local size is at least 1; "auto" leaves it to the driver')
  end
  return table.concat(extents, "x")
end

--- Returns the numbers in such a text. The list is empty for "auto".
---@param text string
---@return integer[]
---@return integer[]
function local_sizes.to_extents(text)
  local extents = {}
  for piece in text:gmatch("%d+") do
    extents[#extents + 1] = tonumber(piece)
  end
  return extents
end

--- Returns the size as `p` holds it: "auto", a number, or a list of numbers.
---@param text string
---@return string|integer|integer[]
function local_sizes.to_value(text)
  if text == "auto" then return text end
  local extents = local_sizes.to_extents(text)
  return #extents == 1 and extents[1] or extents
end

return local_sizes
