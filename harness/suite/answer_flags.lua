-- Parses --trust, --expect, --reference and --tolerance into the benchmark fields that they stand for.
local array_data = require "suite.array_data"
local errors = require "suite.errors"
local tables = require "suite.tables"

local answer_flags = {}

local READERS = {}

function READERS.trust(flags, text)
  flags.trust = flags.trust or {}
  for pair in (text .. ","):gmatch("(.-),") do
    local name, value = pair:match("^%s*([%a_][%w_]*)%s*=%s*(%S.-)%s*$")
    if not name then errors.raise(nil, "--trust takes NAME=VALUE or NAME=VALUE,NAME=VALUE, not '%s'", text) end
    flags.trust[name] = value
  end
end

function READERS.expect(flags, text)
  local name, path = text:match("^%s*([%w_]+)%s*=%s*(.-)%s*$")
  if not (name and array_data.file_kind(path)) then
    errors.raise(nil, "--expect takes ARRAY=FILE.npy, or FILE.bin for plain bytes, not '%s'", text)
  end
  flags.expect = tables.merge(flags.expect, { [name] = path })
end

function READERS.reference(flags, text)
  flags.reference = text
end

--- A relative tolerance of 1 would accept any output, so a bare number from 1 up is absolute.
local function read_tolerance(text)
  local bare, tolerance = tonumber(text), {}
  if bare then return bare >= 0 and bare < math.huge and (bare < 1 and bare or { abs = bare }) end
  for pair in (text:lower() .. ","):gmatch("(.-),") do
    local kind, number = pair:match("^%s*(%a%a%a)%a*%s*[=:](.*)$")
    number = tonumber(number)
    if not ((kind == "abs" or kind == "rel") and number and number >= 0 and number < math.huge) then return nil end
    tolerance[kind] = number
  end
  return tolerance
end

function READERS.tolerance(flags, text)
  local name, rest = text:match("^%s*([%w_]+)%s*[=:](.*)$")
  local common = read_tolerance(text)
  local own = not common and name and read_tolerance(rest)
  if not (common or own) then
    errors.raise(
      nil,
      "--tolerance takes a number, abs=NUMBER, rel=NUMBER or both, each after ARRAY: if it is for one "
        .. "array; not '%s'",
      text
    )
  end
  flags.tolerance = tables.merge(flags.tolerance, { [common and "*" or name] = common or own })
end

--- The result has `trust` and `expect`, which map names to the typed texts, and `reference`. Its `tolerance` is keyed
--- by array, with "*" for all other arrays.
---@param text string? as in SuiteFile.answer_flags
---@return table
---@param text string? as SuiteFile.answer_flags
---@return table
function answer_flags.parse(text)
  local flags = {}
  for flag, value in (text or ""):gmatch("(%a+)=([^\n]*)") do
    READERS[flag](flags, value)
  end
  return flags
end

return answer_flags
