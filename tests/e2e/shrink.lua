-- Gives the `benchmark` word that builtin.py puts in front of a suite. It joins these lines into one, so a comment
-- needs a line to itself.
local function resolved(field, device)
  if type(field) == "function" then return field(device) end
  return field
end

local function merged(base, changes)
  local copy = {}
  for key, value in pairs(base) do copy[key] = value end
  for key, value in pairs(changes) do copy[key] = value end
  return copy
end

--- Each combination that a suite's `sizes` stands for.
local function problems_of(sizes)
  local problems = {}
  for _, record in ipairs(#sizes > 0 and sizes or { sizes }) do
    local partial = { {} }
    for name, values in pairs(record) do
      local longer = {}
      for _, value in ipairs(type(values) == "table" and values or { values }) do
        for _, problem in ipairs(partial) do longer[#longer + 1] = merged(problem, { [name] = value }) end
      end
      partial = longer
    end
    table.move(partial, 1, #partial, #problems + 1, problems)
  end
  return problems
end

local function shrunk(name, own, disguise)
  local fields, problems = merged(own, {}), nil
  local function small(part) return disguise[part] and (disguise[part][name] or disguise[part]["*"]) end
  -- The harness asks for `tune` first, and gives the same device to every function.
  function fields.tune(device)
    for key, value in pairs(disguise.device) do device[key] = value end
    return resolved(own.tune, device)
  end
  function fields.sizes(device)
    problems = problems_of(resolved(own.sizes, device) or {})
    local sizes = small("sizes") or error("the suite's test data has no sizes for " .. name)
    -- A switch such as `exact` must stay a known name when the check that sets it is replaced.
    for _, check in ipairs(small("also_check") and resolved(own.also_check, device) or {}) do
      for key, value in pairs(check) do
        for i, size in ipairs(value == true and sizes or {}) do sizes[i] = merged({ [key] = false }, size) end
      end
    end
    return sizes
  end
  fields.where = own.where and function(p)
    local point = merged(p, { local_size = p.local_size })
    for _, problem in ipairs(problems) do
      if own.where(merged(point, problem)) then return true end
    end
    return false
  end
  -- Small sizes can take a parameter's effect away, and an axis without one is refused. So a step's label holds it.
  fields.steps = own.steps and own.params and function(p)
    local steps, total = merged(resolved(own.steps, p), {}), 0
    for key in pairs(resolved(own.params, p.device)) do total = total + (tonumber(p[key]) or 0) end
    steps[1] = merged(steps[1], { label = "first of " .. total })
    return steps
  end or own.steps
  -- The count of primes is one number, which the host always computes.
  if disguise.by_reference and own.reference and own.expect then fields.expect = { count = own.expect.count } end
  fields.also_check = small("also_check") or own.also_check
  fields.baseline = not disguise.no_baseline and own.baseline or nil
  fields.featured, fields.contrast, fields.roof = nil, nil, false
  return fields
end

return function(disguise)
  return function(name)
    return function(fields)
      if (disguise.only or name) == name then benchmark(name)(shrunk(name, fields, disguise)) end
    end
  end
end
