-- Small functions on tables.

local tables = {}

--- Returns the keys that are strings, in order.
---@param set table
---@return string[]
function tables.sorted_keys(set)
  local keys = {}
  for key in pairs(set) do
    if type(key) == "string" then keys[#keys + 1] = key end
  end
  table.sort(keys)
  return keys
end

--- Returns a new table with the fields of all those given. Later ones win, and nil is ignored.
---@param ... table?
---@return table
---@return table
function tables.merge(...)
  local merged = {}
  for i = 1, select("#", ...) do
    for key, value in pairs(select(i, ...) or {}) do
      merged[key] = value
    end
  end
  return merged
end

--- Returns the value of a field that may be given as a function of `argument`.
---@param field any
---@param argument any
---@return any
function tables.resolve(field, argument)
  if type(field) == "function" then return field(argument) end
  return field
end

--- Returns the product as a float, which cannot wrap around.
---@param extents integer[]
---@return number
---@param extents integer[]
---@return number
function tables.product(extents)
  local product = 1.0
  for _, extent in ipairs(extents) do
    product = product * extent
  end
  return product
end

local MOST_COMBINATIONS = 4096

--- Returns every combination of the named axes' values, or an even spread if there are too many. The other axes keep
--- their first value.
---@param axes table<string, any[]>
---@param names string[]
---@return table[]
function tables.combinations(axes, names)
  local points, count = {}, 1.0
  for _, name in ipairs(names) do
    count = count * #axes[name]
  end
  for step = 0, math.min(count, MOST_COMBINATIONS) - 1 do
    local point, index = {}, count > MOST_COMBINATIONS and (count - 1) * step // (MOST_COMBINATIONS - 1) or step
    for name, values in pairs(axes) do
      point[name] = values[1]
    end
    for _, name in ipairs(names) do
      point[name], index = axes[name][math.tointeger(index % #axes[name]) + 1], index // #axes[name]
    end
    points[#points + 1] = point
  end
  return points
end

return tables
