-- The ways in which a suite file gives an array's numbers: random(), npy(), a list, a function and so on.
local builtins = require "suite.builtins"
local cl_types = require "suite.cl_types"
local enums = require "suite.enums"
local errors = require "suite.errors"
local native = require "suite.native"
local tables = require "suite.tables"
local validate = require "suite.validate"

local array_data = {}

local LARGEST_EXACT = 2 ^ 53

local function random_range(kind, low, high, seed)
  if type(low) ~= "number" or type(high) ~= "number" or low > high or high - low >= math.huge then
    errors.raise(errors.current_line(), "%s(low, high) needs two numbers, the lower first", kind)
  end
  return { data_kind = enums.DATA[kind], low = low, high = high, seed = seed and tostring(seed) }
end

function builtins.random(low, high, seed)
  return random_range("random", low or 0, high or 1, seed)
end

function builtins.integers(low, high, seed)
  return random_range("integers", low, high, seed)
end

function builtins.nonzero(limit, seed)
  if math.type(limit) ~= "integer" or limit < 1 or limit > 1 << 30 then
    errors.raise(errors.current_line(), "nonzero(limit) needs a whole number from 1 to 2^30")
  end
  return random_range("nonzero", -limit, limit, seed)
end

local round_number = builtins.rounded

--- rounded("half", x) is the number as that type holds it; rounded("half", random(0, 1)) is such data.
function builtins.rounded(scalar, given)
  if type(given) ~= "table" or not given.high then return round_number(scalar, given) end
  validate.choice(scalar, native.scalars, "type", errors.current_line())
  return tables.merge(given, { rounding = scalar })
end

--- Returns "npy", "raw" or nil, by the file's extension.
---@param name string
---@return string?
function array_data.file_kind(name)
  return ({ npy = "npy", bin = "raw", raw = "raw" })[name:lower():match("%.(%a+)$") or ""]
end

--- Describes the data in a file.
---@param kind string "npy" or "raw"
---@param name any
---@param is_from_flag boolean? if so, the name is relative to the current folder
---@return table
function array_data.from_file(kind, name, is_from_flag)
  if type(name) ~= "string" then errors.raise(errors.current_line(), "%s needs a file name", kind) end
  local file = native.inspect_file(name, kind == "npy", is_from_flag)
  if file.error then errors.raise(errors.current_line(), "%s: %s", file.path, file.error) end
  file.data_kind = enums.DATA[kind]
  return file
end

for _, kind in ipairs { "npy", "raw" } do
  builtins[kind] = function(name)
    return array_data.from_file(kind, name)
  end
end

--- A suite's function returns a whole struct, but C asks for one number at a time.
local function per_number(kind, for_element)
  local size, last, flat = #kind.parts, nil, {}
  return function(i, ...)
    if i // size ~= last then
      last = i // size
      cl_types.flatten(kind, for_element(last, ...), flat, 1)
    end
    return flat[i % size + 1]
  end
end

--- Converts any way of giving an array's numbers to the table that read_plan.c reads.
---@param given any
---@param arg table
---@param line integer?
---@return table
---@return table
function array_data.from_given(given, arg, line)
  if type(given) == "table" and given.data_kind then return tables.merge({ seed = arg.name }, given) end
  if type(given) == "number" and given >= -LARGEST_EXACT and given <= LARGEST_EXACT then
    return { data_kind = enums.DATA.constant, low = given }
  end
  local compute = given
  if type(given) == "table" then
    local wanted = arg.count * (arg.type.fields and 1 or #arg.type.parts)
    if #given ~= wanted then
      errors.raise(line, "'%s' needs %.0f values, but its list has %d", arg.name, wanted, #given)
    end
    compute = function(i)
      return given[i + 1]
    end
  elseif type(given) == "number" then
    compute = function()
      return given
    end
  elseif type(given) ~= "function" then
    errors.raise(line, "'%s' needs data: random(), npy(), raw(), a number, a list or function(i)", arg.name)
  end
  return { data_kind = enums.DATA["function"], compute = arg.type.fields and per_number(arg.type, compute) or compute }
end

return array_data
