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

-- A stand-in for the index is equal to no number and is in no table. Code without these words cannot tell, or else
-- fails.
local BRANCHING = { "==", "~=" }
for word in ("if and or not while until type tostring rawequal next pairs"):gmatch("%a+") do
  BRANCHING[#BRANCHING + 1] = "%f[%w_]" .. word .. "%f[^%w_]"
end

local function is_straight(frame)
  if frame.what == "C" then return true end
  local number = 0
  for text in (H.text .. "\n"):gmatch("(.-)\n") do
    number = number + 1
    for _, pattern in ipairs(number >= frame.linedefined and number <= frame.lastlinedefined and BRANCHING or {}) do
      if text:gsub("%-%-[^[].*", ""):find(pattern) then return false end
    end
  end
  return frame.source == H.chunk and number >= frame.lastlinedefined
end

--- The function's result, or nothing where it, or any that it calls, might branch on a stand-in.
function H.call_straight(compute, ...)
  local seen, thread = {}, coroutine.create(compute)
  debug.sethook(thread, function(event)
    local frame = event ~= "count" and debug.getinfo(2, "Sf")
    if not (frame and (seen[frame.func] or is_straight(frame))) then error("no formula") end
    seen[frame.func] = true
  end, "c", 100000)
  local is_done, result = coroutine.resume(thread, ...)
  return is_done and result or nil
end
