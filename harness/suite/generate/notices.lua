-- What the generator tells the user: notices on what it assumed, and the flags that it still needs.
local errors = require "suite.errors"

local notices = {}

---@param benchmark table
---@param format string
function notices.add_remark(benchmark, format, ...)
  table.insert(benchmark.job.notices, format:format(...))
end

--- Notes a flag that is needed, so that one message can ask for all of them.
---@param benchmark table
---@param what string what the flag would give
---@param flag string
function notices.add_missing_flag(benchmark, what, flag)
  if not benchmark.missing_flags[flag] then table.insert(benchmark.missing_flags, { what = what, flag = flag }) end
  benchmark.missing_flags[flag] = true
end

--- Raises an error that lists the missing flags, if there are any.
---@param benchmark table
function notices.raise_missing_flags(benchmark)
  local descriptions, flags = {}, {}
  for i, missing in ipairs(benchmark.missing_flags) do
    descriptions[i], flags[i] = missing.what, missing.flag
  end
  if #flags > 0 then
    errors.raise(
      nil,
      "kernel '%s' needs %s. Add:\n  %s",
      benchmark.kernel.name,
      table.concat(descriptions, ", "),
      table.concat(flags, " ")
    )
  end
end

return notices
