-- How far each output may be from its answer; the table becomes a Tolerance (plan.h).
local H = ...

local FIELDS = { abs = "number", rel = "number" }
-- With fewer numbers than this, their differences show no pattern that tells a fault from rounding.
local FEW_NUMBERS = 12

--- The operations behind each number. Without a count of flops, each number of the largest input is a term.
local function terms_of(b, plan, arg)
  local largest = 1
  for _, other in ipairs(plan.args) do
    if other.role == H.ROLE.input then largest = math.max(largest, other.count * #other.type.parts) end
  end
  return (H.resolve(b.flops, plan.sizes) or largest) / (arg.count * #arg.type.parts)
end

--- Rounding errors grow with the root of the terms. In a sum of millions they grow in proportion, since the small
--- terms all round one way.
local function default_tolerance(b, plan, arg)
  local epsilon, terms = 0, terms_of(b, plan, arg)
  for _, part in ipairs(arg.type.parts) do epsilon = math.max(epsilon, H.scalars[part.scalar].epsilon) end
  if epsilon == 0 then return {} end
  local least, most = 64, 4096
  if epsilon > 1e-4 then least, most = 4, 16 end
  local rel = epsilon * math.min(most, math.max(least, least / 16 * math.sqrt(terms)))
  local reordering = math.min(128 * rel, 0.02)
  if arg.count * #arg.type.parts < FEW_NUMBERS then
    reordering = math.max(math.min(8 * rel, 5e-4), math.min(epsilon * terms / 256, 0.01))
  end
  return { rel = rel, floor = true, reordering = math.max(rel, reordering) }
end

--- The entry for `arg` of a tolerance that may be given by array.
local function own_part(given, plan, arg, line)
  if type(given) ~= "table" or given.abs or given.rel then return given end
  for name in pairs(given) do
    H.choose(name, H.merge(plan.by_name, FIELDS, { ["*"] = true }), "field or output", line)
  end
  return given[arg.name] or given["*"]
end

---@return table
function H.tolerance_of(b, p, plan, arg)
  local given = own_part(b.typed_tolerance, plan, arg) or own_part(H.resolve(b.tolerance, p), plan, arg, b.line)
  if type(given) == "number" then return { rel = given, floor = true } end
  return given and H.check_fields(given, FIELDS, b.line) or default_tolerance(b, plan, arg)
end
