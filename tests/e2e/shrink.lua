-- A replacement for `benchmark` that shrinks a suite to test sizes. builtin.py joins these lines into one and puts it
-- in front of the suite, so a comment must have a line to itself.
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

local function shrink_benchmark(name, own, overrides)
  local fields, problems = merged(own, {}), nil
  local function override_of(part) return overrides[part] and (overrides[part][name] or overrides[part]["*"]) end
  -- The harness asks for `tune` first, and gives the same device to every function.
  function fields.tune(device)
    for key, value in pairs(overrides.device) do device[key] = value end
    return resolved(own.tune, device)
  end
  function fields.sizes(device)
    problems = problems_of(resolved(own.sizes, device) or {})
    local sizes = override_of("sizes") or error("the suite's test data has no sizes for " .. name)
    -- A switch such as `exact` must stay a known name when the check that sets it is replaced.
    for _, check in ipairs(override_of("also_check") and resolved(own.also_check, device) or {}) do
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
  -- Small sizes can leave a parameter without effect, which is an error. So a step's label depends on it.
  fields.steps = own.steps and own.params and function(p)
    local steps, total = merged(resolved(own.steps, p), {}), 0
    for key in pairs(resolved(own.params, p.device)) do total = total + (tonumber(p[key]) or 0) end
    steps[1] = merged(steps[1], { label = "first of " .. total })
    return steps
  end or own.steps
  -- The count of primes is one number, which the host always computes.
  if overrides.by_reference and own.reference and own.expect then fields.expect = { count = own.expect.count } end
  fields.also_check = override_of("also_check") or own.also_check
  fields.baseline = not overrides.no_baseline and own.baseline or nil
  fields.featured, fields.contrast, fields.roof = nil, nil, false
  return fields
end

return function(overrides)
  return function(name)
    return function(fields)
      if (overrides.only or name) == name then benchmark(name)(shrink_benchmark(name, fields, overrides)) end
    end
  end
end
