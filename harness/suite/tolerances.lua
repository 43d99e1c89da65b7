-- How far each output may be from its answer; the table becomes a Tolerance (plan.h).
local enums = require "suite.enums"
local native = require "suite.native"
local tables = require "suite.tables"
local validate = require "suite.validate"

local tolerances = {}

local FIELDS = { abs = "number", rel = "number" }
-- With fewer numbers than this, their differences show no pattern that tells a fault from rounding.
local FEW_NUMBERS = 12

--- Returns the operations behind each number of a result. Without `flops`, each number of the largest input counts as
--- one.
local function count_terms(benchmark, plan, arg)
  local largest = 1
  for _, other in ipairs(plan.args) do
    if other.role == enums.ROLE.input then largest = math.max(largest, other.count * #other.type.parts) end
  end
  return (tables.resolve(benchmark.flops, plan.sizes) or largest) / (arg.count * #arg.type.parts)
end

--- Rounding errors grow with the square root of the number of terms. In a sum of millions they grow in proportion,
--- because the small terms all round the same way.
local function default_tolerance(benchmark, plan, arg)
  local epsilon, terms = 0, count_terms(benchmark, plan, arg)
  for _, part in ipairs(arg.type.parts) do
    epsilon = math.max(epsilon, native.scalars[part.scalar].epsilon)
  end
  if epsilon == 0 then return {} end
  local least, most = 64, 4096
  if epsilon > 1e-4 then
    least, most = 4, 16
  end
  local rel = epsilon * math.min(most, math.max(least, least / 16 * math.sqrt(terms)))
  local reordering = math.min(128 * rel, 0.02)
  if arg.count * #arg.type.parts < FEW_NUMBERS then
    reordering = math.max(math.min(8 * rel, 5e-4), math.min(epsilon * terms / 256, 0.01))
  end
  return { rel = rel, floor = true, reordering = math.max(rel, reordering) }
end

--- The entry for `arg` of a tolerance that may be given by array.
local function entry_for(given, plan, arg, line)
  if type(given) ~= "table" or given.abs or given.rel then return given end
  for name in pairs(given) do
    validate.choice(name, tables.merge(plan.by_name, FIELDS, { ["*"] = true }), "field or output", line)
  end
  return given[arg.name] or given["*"]
end

--- Returns the tolerance of one result: from --tolerance, else from the suite, else the default.
---@param benchmark table
---@param p table
---@param plan table
---@param arg table
---@return table
function tolerances.for_result(benchmark, p, plan, arg)
  local given = entry_for(benchmark.typed_tolerance, plan, arg)
    or entry_for(tables.resolve(benchmark.tolerance, p), plan, arg, benchmark.line)
  if type(given) == "number" then return { rel = given, floor = true } end
  return given and validate.fields(given, FIELDS, benchmark.line) or default_tolerance(benchmark, plan, arg)
end

return tolerances
