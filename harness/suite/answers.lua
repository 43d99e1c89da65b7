-- A suite's answer to its question, computed from one device's results.
local H = ...

-- Rows that were not measured in turns can differ this much by a clock's drift, which their intervals do not show.
local DRIFT = 1.015

-- A launch of seconds is sampled once and has no interval; it counts as beaten by this factor.
local CLEAR = 2

local function is_below(lower, higher)
  local has_intervals = lower.high == lower.high and higher.low == higher.low -- NaN is unequal to itself
  return has_intervals and lower.high * DRIFT < higher.low or not has_intervals and lower.rate * CLEAR < higher.rate
end

function H.words.question(text)
  H.question = tostring(text)
end

function H.words.answer(given)
  if type(given) ~= "function" then H.refuse(H.line(), "write answer(function(best) ... end)") end
  H.compose = given
end

--- "buffer beats image 1.4x", by the rows' headline figures; nothing where a row is missing.
---@return string?
function H.words.versus(left, left_name, right, right_name)
  if not (left and right) then return nil end
  local ratio = math.max(left.rate / right.rate, right.rate / left.rate)
  if not (is_below(left, right) or is_below(right, left)) then
    return (ratio < CLEAR and "no difference between %s and %s" or "%s and %s are too noisy to compare"):format(
      left_name, right_name)
  end
  if (left.rate < right.rate) ~= left.lower_is_better then left_name, right_name = right_name, left_name end
  local decimals = ratio < 1.5 and 2 or ratio < 20 and 1 or 0
  return ("%s beats %s %." .. decimals .. "fx"):format(left_name, right_name, ratio)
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

---@param rows table[] the configurations that have a time
---@return string?
function H.answer(rows)
  for i, row in ipairs(rows) do rows[i] = H.merge(row.size, row.config, row) end
  local function best(benchmark, filter)
    local found
    for _, row in ipairs(rows) do
      if row.benchmark == benchmark and matches(row, filter)
        and (not found or row.rate ~= found.rate and (row.rate < found.rate) == row.lower_is_better) then
        found = row
      end
    end
    return found
  end
  local clauses, kept = table.pack(H.compose(best, rows)), {}
  for i = 1, clauses.n do kept[#kept + 1] = clauses[i] and tostring(clauses[i]) or nil end
  return #kept > 0 and table.concat(kept, "; ") or nil
end
