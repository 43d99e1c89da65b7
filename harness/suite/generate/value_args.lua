-- Writes the types of a kernel's parameters, and the parameters that are passed by value.
local c_expression = require "suite.c_expression"
local errors = require "suite.errors"
local formulas = require "suite.generate.formulas"
local infer = require "suite.generate.infer"
local notices = require "suite.generate.notices"
local symbols = require "suite.generate.symbols"
local to_lua = require "suite.generate.to_lua"
local native = require "suite.native"

local value_args = {}

local MOST_DEPTH = 16
local DIMENSIONS = { x = 1, y = 2, z = 3, columns = 1, rows = 2 }

local function fields_lua(benchmark, kind, depth)
  local fields = {}
  for i, field in ipairs(kind.fields) do
    local counts, inner =
      field.type.counts or {}, not field.type.is_pointer and value_args.type_to_lua(benchmark, field.type, depth + 1)
    if not inner or #counts > 1 or counts[1] == false then return nil end
    fields[i] = ("  { %q, %s%s },\n"):format(field.name, inner, counts[1] and ", " .. counts[1] or "")
  end
  return table.concat(fields)
end

--- Returns Lua source for the type, or nil if it cannot be worked out. A struct's declaration is added to job.structs.
---@param benchmark table
---@param kind table
---@param depth integer?
---@return string?
function value_args.type_to_lua(benchmark, kind, depth)
  if kind.name then return native.scalars[kind.name:match("^%a+")] and ("%q"):format(kind.name) end
  local layout = kind.fields
  if not layout or #layout == 0 or layout.has_unknown_layout or layout.align == false or (depth or 0) > MOST_DEPTH then
    return nil
  end
  local fields, name = fields_lua(benchmark, kind, depth or 0), kind.struct or "unnamed"
  if not fields then return nil end
  local options = { layout.is_packed and "packed = true" or nil }
  options[#options + 1] = layout.align and "align = " .. layout.align
  local text = ("struct(%q, {\n%s}%s)"):format(
    name,
    fields,
    #options > 0 and ", { " .. table.concat(options, ", ") .. " }" or ""
  )
  local structs = benchmark.job.structs
  if not structs[text] then
    structs[text] = ("%s_%d"):format(name:match("[%w_]*$"), #structs + 1)
    structs[#structs + 1] = ("local %s = %s\n"):format(structs[text], text)
  end
  return structs[text]
end

--- Infers an integer's value from its name. Rows and columns may run along either dimension, so they are inferred only
--- for a square.
local function inferred(benchmark, name)
  local meaning, data_shape = infer.meaning_of_name(name), benchmark.data_shape or {}
  if meaning == "count" then return #data_shape == 1 and data_shape[1] or nil end
  if #data_shape < 2 or not DIMENSIONS[meaning] then return nil end
  local is_clear = #meaning == 1 or symbols.holds_everywhere(benchmark, data_shape, function(x, y)
    return x == y
  end)
  return is_clear and data_shape[DIMENSIONS[meaning]] or nil
end

local function given_numbers(benchmark, path, count, is_real)
  local text, texts = benchmark.job.args[path], {}
  local flag, pieces = ("--arg %s=%s"):format(path, text), formulas.split(text, ",")
  if #pieces ~= 1 and #pieces ~= count then
    errors.raise(
      nil,
      "%s: '%s' takes %s",
      flag,
      path,
      count > 1 and count .. " numbers, or one for all" or "one number"
    )
  end
  for i, piece in ipairs(pieces) do
    texts[i] = to_lua.number(symbols.read_formula(benchmark, piece, flag), is_real)
  end
  return #texts == 1 and texts[1] or "{ " .. table.concat(texts, ", ") .. " }"
end

local function numbers_lua(benchmark, path, kind)
  local scalar, lanes = kind.name:match("^(%a+)(%d*)$")
  local count, is_real =
    (tonumber(lanes) or 1) * (kind.counts and kind.counts[1] or 1), native.scalars[scalar].epsilon > 0
  local is_whole = count == 1 and not is_real
  benchmark.job.used[path] = true
  if count == 1 and benchmark.given[path] then
    benchmark.integer_args[path] = is_whole and { name = path } or nil
    return to_lua.field(path)
  elseif benchmark.job.args[path] then
    local text = given_numbers(benchmark, path, count, is_real)
    benchmark.integer_args[path] = is_whole and symbols.read_formula(benchmark, benchmark.job.args[path], "--arg")
      or nil
    return text
  end
  local tree = is_whole and inferred(benchmark, path)
  if tree then
    benchmark.inferred[path] = ("%s=%s"):format(path, to_lua.number(tree):gsub("p%.", ""))
    return to_lua.number(tree)
  elseif not benchmark.job.may_guess then
    notices.add_missing_flag(
      benchmark,
      ("'%s %s'"):format(kind.name, path),
      ("--arg %s=%s"):format(path, count > 1 and "X,Y,..." or "NUMBER")
    )
  end
  benchmark.is_guessed = true
  return is_whole
      and infer.meaning_of_name(path)
      and benchmark.data_shape
      and #benchmark.data_shape > 1
      and to_lua.number(benchmark.data_shape[1])
    or (path:lower():find("offset") and "0" or "1")
end

local function value_lua(benchmark, path, kind)
  if not kind.fields then return numbers_lua(benchmark, path, kind) end
  local fields = {}
  for i, field in ipairs(kind.fields) do
    fields[i] = ("%s = %s"):format(to_lua.key(field.name), value_lua(benchmark, path .. "." .. field.name, field.type))
  end
  local text = "{ " .. table.concat(fields, ", ") .. " }"
  return kind.counts and "{ " .. text:rep(kind.counts[1], ", ") .. " }" or text
end

--- Returns the line of `args` for a parameter that is passed by value.
---@param benchmark table
---@param parameter table
---@return string
function value_args.value_line(benchmark, parameter)
  local kind = value_args.type_to_lua(benchmark, parameter.type)
  if not kind then value_args.raise_unknown_type(benchmark, parameter) end
  if parameter.type.fields and benchmark.job.args[parameter.name] then
    errors.raise(
      nil,
      "'%s' is a struct; give each field, as in --arg %s.%s=NUMBER",
      parameter.name,
      parameter.name,
      parameter.type.fields[1].name
    )
  end
  benchmark.is_guessed = false
  local value = value_lua(benchmark, parameter.name, parameter.type)
  return ("value(%q, %s, %s),%s"):format(parameter.name, kind, value, benchmark.is_guessed and "  -- a guess" or "")
end

--- Raises an error for a parameter of unknown type. A missing define may be the cause, so that is asked for first.
---@param benchmark table
---@param parameter table
function value_args.raise_unknown_type(benchmark, parameter)
  for _, missing in ipairs(benchmark.missing_flags) do
    if missing.flag:find("^%-%-set") then notices.raise_missing_flags(benchmark) end
  end
  local kind = parameter.type
  local name, missing_include =
    kind.unknown or kind.struct or kind.name, kind.unknown and benchmark.job.source.missing_include
  errors.raise(
    nil,
    "cannot work out the type of '%s' (%s). %s",
    parameter.name,
    name,
    missing_include and ("The #include %s was not found; add its folder with -I DIR."):format(missing_include)
      or c_expression.is_name(kind.unknown) and ("If a define gives it, add that, as in -D %s=float."):format(name)
      or kind.is_pointer and ("Give it as bytes: --arg %s=uchar:LENGTH"):format(parameter.name)
      or "Describe it in a suite file, with struct()."
  )
end

return value_args
