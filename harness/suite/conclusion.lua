-- The text that concludes a suite's run: the answer to its question, computed from one device's results.
local builtins = require "suite.builtins"
local errors = require "suite.errors"
local tables = require "suite.tables"

local conclusion = {}

-- Rows that were not measured alternately can differ this much through clock drift, which their intervals do not show.
local DRIFT_FACTOR = 1.015

-- A launch that takes seconds is sampled once and has no interval. It counts as different only beyond this factor.
local CLEAR_FACTOR = 2

local function has_clearly_lower_rate(lower, higher)
  local has_intervals = lower.high == lower.high and higher.low == higher.low -- NaN is unequal to itself
  return has_intervals and lower.high * DRIFT_FACTOR < higher.low
    or not has_intervals and lower.rate * CLEAR_FACTOR < higher.rate
end

function builtins.question(text)
  conclusion.question = tostring(text)
end

function builtins.answer(given)
  if type(given) ~= "function" then errors.raise(errors.current_line(), "write answer(function(best) ... end)") end
  conclusion.answer_function = given
end

--- Compares two rows by their headline figures, as in "a buffer is 1.40 times as fast as an image". Returns nil if a
--- row is missing.
---@param left table?
---@param left_name string
---@param right table?
---@param right_name string
---@return string?
---@return string?
function builtins.versus(left, left_name, right, right_name)
  if not (left and right) then return nil end
  local ratio = math.max(left.rate / right.rate, right.rate / left.rate)
  if not (has_clearly_lower_rate(left, right) or has_clearly_lower_rate(right, left)) then
    return (
      ratio < CLEAR_FACTOR and "there is no measurable difference between %s and %s"
      or "%s and %s are too noisy to compare"
    ):format(left_name, right_name)
  end
  if (left.rate < right.rate) ~= left.lower_is_better then
    left_name, right_name = right_name, left_name
  end
  local decimals = ratio < 1.5 and 2 or ratio < 20 and 1 or 0
  return ("%s is %." .. decimals .. "f times as fast as %s"):format(left_name, ratio, right_name)
end

local function matches(row, filter)
  if type(filter) == "function" then return filter(row) end
  local names_size = false
  for key, value in pairs(filter or {}) do
    if row[key] ~= value then return false end
    names_size = names_size or row.size[key] ~= nil or key == "cache"
  end
  return names_size or row.is_featured
end

--- Calls the suite's answer function, and joins the clauses that it returns.
---@param rows table[] the configurations that have a time
---@return string?
function conclusion.write(rows)
  for i, row in ipairs(rows) do
    rows[i] = tables.merge(row.size, row.config, row)
  end
  local function best(benchmark, filter)
    local found
    for _, row in ipairs(rows) do
      if
        row.benchmark == benchmark
        and matches(row, filter)
        and (not found or row.rate ~= found.rate and (row.rate < found.rate) == row.lower_is_better)
      then
        found = row
      end
    end
    return found
  end
  local clauses, kept = table.pack(conclusion.answer_function(best, rows)), {}
  for i = 1, clauses.n do
    kept[#kept + 1] = clauses[i] and tostring(clauses[i]) or nil
  end
  return #kept > 0 and table.concat(kept, "; ") or nil
end

return conclusion
