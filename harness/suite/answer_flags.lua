-- --trust, --expect, --reference and --tolerance, as the fields of a benchmark that they stand for.
local H = ...

local READERS = {}

function READERS.trust(flags, text)
  flags.trust = flags.trust or {}
  for pair in (text .. ","):gmatch("(.-),") do
    local name, value = pair:match("^%s*([%a_][%w_]*)%s*=%s*(%S.-)%s*$")
    if not name then H.refuse(nil, "--trust takes NAME=VALUE or NAME=VALUE,NAME=VALUE, not '%s'", text) end
    flags.trust[name] = value
  end
end

function READERS.expect(flags, text)
  local name, path = text:match("^%s*([%w_]+)%s*=%s*(.-)%s*$")
  if not (name and H.file_kind(path)) then
    H.refuse(nil, "--expect takes ARRAY=FILE.npy, or FILE.bin for plain bytes, not '%s'", text)
  end
  flags.expect = H.merge(flags.expect, { [name] = path })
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
    H.refuse(nil, "--tolerance takes a number, abs=NUMBER, rel=NUMBER or both, each after ARRAY: if it is for one " ..
      "array; not '%s'", text)
  end
  flags.tolerance = H.merge(flags.tolerance, { [common and "*" or name] = common or own })
end

--- The table has `trust` and `expect`, which map names to the texts typed; `reference`; and `tolerance`, by array
--- and under "*" for the rest.
---@param text string? as SuiteFile.answer_flags
---@return table
function H.read_answer_flags(text)
  local flags = {}
  for flag, value in (text or ""):gmatch("(%a+)=([^\n]*)") do READERS[flag](flags, value) end
  return flags
end

--- Lays the flags over a benchmark of a suite file, whose axes are known.
---@param b table
function H.apply_answer_flags(b)
  local flags = H.read_answer_flags(H.answer_flags)
  if flags.trust then
    b.trust = {}
    for name, text in pairs(flags.trust) do b.trust[name] = H.typed_for(b, name, text) end
  end
  for name, path in pairs(flags.expect or {}) do
    b.expect = H.merge(b.expect or { ["*"] = false }, { [name] = H.data_file(H.file_kind(path), path, true) })
  end
  b.reference, b.typed_tolerance = flags.reference or b.reference, flags.tolerance
end
