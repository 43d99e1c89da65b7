-- Hands the suite's own functions their arguments: inputs to make, answers to expect and outputs to verify.
local H = ...

--- C's views count numbers. A value reads as itself, and an array of structs counts structs.
local function shaped(arg, view)
  if arg.role == H.ROLE.value then return (H.unflatten(arg.type, view, 0)) end
  if not arg.type.fields then return view end
  return setmetatable({}, {
    __index = function(_, i) return (H.unflatten(arg.type, view, i * #arg.type.parts)) end,
    __len = function() return #view // #arg.type.parts end,
  })
end

local function named(plan, views, what)
  local by_name = {}
  for i = 1, plan.declared do
    if views[i] then by_name[plan.args[i].name] = shaped(plan.args[i], views[i]) end
  end
  return H.strict(by_name, what)
end

--- These two return a function, and what it takes after the index.
function H.input_function(variant, index)
  local plan = H.plans[variant]
  return plan.args[index + 1].initial.compute, plan.p
end

function H.expect_function(variant, index, inputs)
  local plan = H.plans[variant]
  return plan.args[index + 1].expected.compute, named(plan, inputs, "input"), plan.sizes
end

---@return table # `fault` where the outputs are wrong, and the `metrics` that the suite measured
function H.verify(variant, inputs, outputs)
  local plan = H.plans[variant]
  local right, detail = plan.benchmark.verify(named(plan, outputs, "output"), named(plan, inputs, "input"), plan.p)
  if right ~= true and right ~= false and not (right == nil and detail) then
    H.refuse_field(plan.benchmark, "verify", "'verify' must return true, or false and a message")
  end
  if right then return { metrics = type(detail) == "table" and detail or {} } end
  return { fault = tostring(detail or "'verify' returned false"), metrics = {} }
end
