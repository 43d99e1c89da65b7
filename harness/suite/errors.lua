-- Raises errors that name the suite file, the line and the nearest valid word.
local context = require "suite.context"
local native = require "suite.native"
local tables = require "suite.tables"

local errors = {}

--- Returns the line of the suite file that is running now.
---@return integer?
---@return integer?
function errors.current_line()
  for level = 2, 200 do
    local frame = debug.getinfo(level, "Sl")
    if not frame then return nil end
    if frame.source == context.chunk_name then return frame.currentline end
  end
end

--- Raises an error that starts with the suite file's path, and its line if there is one.
---@param line integer|function|nil a function is from errors.line_of_field
---@param format string
function errors.raise(line, format, ...)
  line = tables.resolve(line)
  error(context.path .. (line and ":" .. line or "") .. ": " .. format:format(...), 0)
end

--- Returns "; did you mean 'x'?", or "" if there are no valid words.
---@param word any
---@param valid table its keys are the valid words
---@return string
function errors.suggest(word, valid)
  local keys = tables.sorted_keys(valid)
  return #keys > 0 and ("; did you mean '%s'?"):format(native.nearest_word(tostring(word), keys)) or ""
end

--- Lua keeps no line for a table's field, so the text is searched from the line that opens the table.
--- That is slow, so it is put off until errors.raise needs it.
---@param start integer|function|nil
---@param field any
---@return function
function errors.line_of_field(start, field)
  return function()
    local pattern, number = "%f[%w_]" .. tostring(field):gsub("%W", "%%%0") .. "%s*=[^=]", 0
    local from = tables.resolve(start)
    for text in (context.text .. "\n"):gmatch("(.-\n)") do
      number = number + 1
      if from and number >= from and text:gsub("%-%-.*", "\n"):find(pattern) then return number end
    end
    return from
  end
end

--- Raises an error at the line of one of the benchmark's fields.
---@param benchmark table
---@param field string
function errors.raise_at_field(benchmark, field, ...)
  errors.raise(errors.line_of_field(benchmark.line, field), ...)
end

return errors
