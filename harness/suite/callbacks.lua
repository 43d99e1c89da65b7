-- Prepares the arguments of the suite's own functions: those that make inputs, `expect` and `verify`.
local cl_types = require "suite.cl_types"
local context = require "suite.context"
local enums = require "suite.enums"
local errors = require "suite.errors"
local planner = require "suite.plan"
local validate = require "suite.validate"

local callbacks = {}

--- A view from C is a flat array of numbers. A suite sees a value as itself, and indexes an array of structs by struct.
local function wrap_view(arg, view)
  if arg.role == enums.ROLE.value then return (cl_types.unflatten(arg.type, view, 0)) end
  if not arg.type.fields then return view end
  return setmetatable({}, {
    __index = function(_, i)
      return (cl_types.unflatten(arg.type, view, i * #arg.type.parts))
    end,
    __len = function()
      return #view // #arg.type.parts
    end,
  })
end

local function views_by_name(plan, views, what)
  local by_name = {}
  for i = 1, plan.declared do
    if views[i] then by_name[plan.args[i].name] = wrap_view(plan.args[i], views[i]) end
  end
  return validate.strict_table(by_name, what)
end

--- Returns the function that makes an input, and the argument that it takes after the index.
---@param variant integer
---@param index integer of the argument, from 0
---@return function, table
function callbacks.input_function(variant, index)
  local plan = planner.latest[variant]
  return plan.args[index + 1].initial.compute, plan.p
end

--- Returns the `expect` function of a result, and the two arguments that it takes after the index.
---@param variant integer
---@param index integer of the argument, from 0
---@param inputs table
---@return function, table, table
function callbacks.expect_function(variant, index, inputs)
  local plan = planner.latest[variant]
  return plan.args[index + 1].expected.compute, views_by_name(plan, inputs, "input"), plan.sizes
end

--- Calls the benchmark's `verify`.
---@param variant integer
---@param inputs table
---@param outputs table
---@return table # `error` if the outputs are wrong, and the `metrics` that the suite measured
function callbacks.verify(variant, inputs, outputs)
  local plan = planner.latest[variant]
  local right, detail =
    plan.benchmark.verify(views_by_name(plan, outputs, "output"), views_by_name(plan, inputs, "input"), plan.p)
  if right ~= true and right ~= false and not (right == nil and detail) then
    errors.raise_at_field(plan.benchmark, "verify", "'verify' must return true, or false and a message")
  end
  if right then return { metrics = type(detail) == "table" and detail or {} } end
  return { error = tostring(detail or "'verify' returned false"), metrics = {} }
end

-- A tracer (trace_record.h) equals no number and is the key of no table. Code that has none of these words either
-- cannot tell a tracer from a number, or raises an error.
local BRANCHING = { "==", "~=" }
for word in ("if and or not while until type tostring rawequal next pairs"):gmatch("%a+") do
  BRANCHING[#BRANCHING + 1] = "%f[%w_]" .. word .. "%f[^%w_]"
end

local function has_no_branches(frame)
  if frame.what == "C" then return true end
  local number = 0
  for text in (context.text .. "\n"):gmatch("(.-)\n") do
    number = number + 1
    for _, pattern in ipairs(number >= frame.linedefined and number <= frame.lastlinedefined and BRANCHING or {}) do
      if text:gsub("%-%-[^[].*", ""):find(pattern) then return false end
    end
  end
  return frame.source == context.chunk_name and number >= frame.lastlinedefined
end

--- Returns the function's result, or nil if it or any function that it calls might branch on a tracer.
---@param compute function
---@return any
function callbacks.call_unless_branching(compute, ...)
  local seen, thread = {}, coroutine.create(compute)
  debug.sethook(thread, function(event)
    local frame = event ~= "count" and debug.getinfo(2, "Sf")
    if not (frame and (seen[frame.func] or has_no_branches(frame))) then error("this function cannot be traced") end
    seen[frame.func] = true
  end, "c", 100000)
  local is_done, result = coroutine.resume(thread, ...)
  return is_done and result or nil
end

return callbacks
