-- A kernel's signature can depend on a define or on a device's extension: float4 for VEC=4, double for fp64.
local c_expression = require "suite.c_expression"
local errors = require "suite.errors"
local array_args = require "suite.generate.array_args"
local declarations = require "suite.generate.declarations"
local formulas = require "suite.generate.formulas"
local infer = require "suite.generate.infer"
local to_lua = require "suite.generate.to_lua"
local literals = require "suite.literals"
local native = require "suite.native"
local preprocessor = require "suite.preprocessor"
local tables = require "suite.tables"

local signatures = {}

local MOST_VALUES_TRIED, MOST_VARIANTS = 32, 256

local function define_text(name, value)
  local number = type(value) == "string" and literals.parse_c_number(value) or value
  if math.type(number) == "integer" and number >= 0 then return number .. "@" .. name end
  return value == true and "1" or value and native.value_text(value) or nil
end

--- Returns the source's tokens under the defines and extensions of `point`.
---@param job table
---@param point table
---@return table
function signatures.tokens_at(job, point)
  local defines = tables.merge(job.fixed)
  for name, value in pairs(point) do
    defines[name] = define_text(name, value)
  end
  return preprocessor.preprocess(job.source, defines)
end

--- Returns the source's kernels under the defines and extensions of `point`.
---@param job table
---@param point table
---@return table
function signatures.kernels_at(job, point)
  local key = {}
  for i, name in ipairs(tables.sorted_keys(point)) do
    key[i] = name .. "=" .. tostring(point[name])
  end
  key = table.concat(key, " ")
  job.parsed[key] = job.parsed[key] or declarations.find_kernels(signatures.tokens_at(job, point))
  return job.parsed[key]
end

--- Returns the values of each define, and { true, false } for each extension that the source tests.
---@param job table
---@return table<string, any[]>
function signatures.define_axes(job)
  local axes = {}
  for name in pairs(job.source.extensions) do
    axes[name] = not job.fixed[name] and { true, false } or nil
  end
  return tables.merge(axes, job.defines)
end

local function axes_that_change_signature(job, axes, name)
  local first, names = tables.combinations(axes, {})[1], {}
  local fingerprint = declarations.signature_text(signatures.kernels_at(job, first)[name])
  for _, axis in ipairs(tables.sorted_keys(axes)) do
    for i = 2, math.min(#axes[axis], MOST_VALUES_TRIED) do
      local other = signatures.kernels_at(job, tables.merge(first, { [axis] = axes[axis][i] }))[name]
      if other and declarations.signature_text(other) ~= fingerprint then
        names[#names + 1] = axis
        break
      end
    end
  end
  return names
end

local function condition_of(job, point, names)
  local clauses = {}
  for i, name in ipairs(names) do
    local value = type(point[name]) == "string" and literals.parse_c_number(point[name]) or point[name]
    clauses[i] = job.defines[name] and ("%s == %s"):format(to_lua.field(name), to_lua.value(value))
      or ("%sp.device.has(%q)"):format(point[name] and "" or "not ", name)
  end
  return table.concat(clauses, " and ")
end

--- For each buffer whose vector width varies: how many numbers one element of the data needs. That is 1 if the
--- global size shrinks as the vectors widen.
local function widths_of(benchmark, variants)
  local lanes_seen, widths = {}, {}
  for _, variant in ipairs(variants) do
    local values = tables.merge(
      tables.combinations(tables.merge(benchmark.sizes, benchmark.tune, benchmark.params), {})[1],
      variant.point
    )
    local items, data_shape =
      c_expression.evaluate(formulas.product(benchmark.global), values),
      c_expression.evaluate(formulas.product(benchmark.data_shape or benchmark.global), values)
    for _, parameter in ipairs(variant.kernel) do
      local name, lanes = parameter.name, tonumber((parameter.type.name or ""):match("^%a+(%d+)$")) or 1
      local seen = lanes_seen[name] or { lanes = lanes, most = 1 }
      seen.most =
        math.max(seen.most, math.ceil((lanes == 3 and 4 or lanes) * (items or 1) / math.max(data_shape or 1, 1)))
      lanes_seen[name], seen.varies = seen, seen.varies or lanes ~= seen.lanes
      widths[name] = seen.varies and seen.most or nil
    end
  end
  return widths
end

local COARSEST_FIRST =
  { "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double" }

--- For each buffer whose number type varies: the coarsest of its types, whose values all of them can hold.
local function coarsest_of(variants)
  local seen, coarsest = {}, {}
  for _, variant in ipairs(variants) do
    for _, parameter in ipairs(variant.kernel) do
      seen[parameter.name] = tables.merge(seen[parameter.name], { [(parameter.type.name or ""):match("^%a*")] = true })
    end
  end
  for name, scalars in pairs(seen) do
    for _, scalar in ipairs(#tables.sorted_keys(scalars) > 1 and COARSEST_FIRST or {}) do
      coarsest[name] = coarsest[name] or scalars[scalar] and scalar
    end
  end
  return coarsest
end

local function has_unknown_type(kernel)
  for _, parameter in ipairs(kernel) do
    if parameter.type.unknown then return true end
  end
end

--- Returns the lists of `args` that the kernel needs, each with the `conditions` under which it applies. The first is
--- for the first configuration. A define that leaves a type unknown is left for the compiler to reject.
---@param benchmark table
---@return table[]
function signatures.arg_lists(benchmark)
  local job, variants, lists = benchmark.job, {}, {}
  local axes = signatures.define_axes(job)
  local names = axes_that_change_signature(job, axes, benchmark.kernel.name)
  local points = tables.combinations(axes, names)
  if #points > MOST_VARIANTS then
    errors.raise(
      nil,
      "the kernel's parameters depend on %s in more than %d ways; write a suite file",
      table.concat(names, ", "),
      MOST_VARIANTS
    )
  end
  for _, point in ipairs(points) do
    local kernel = signatures.kernels_at(job, point)[benchmark.kernel.name]
    variants[#variants + 1] = kernel and not has_unknown_type(kernel) and { kernel = kernel, point = point } or nil
  end
  variants[1] = variants[1] or { kernel = benchmark.kernel, point = points[1] }
  benchmark.widths, benchmark.coarsest, benchmark.inferred = widths_of(benchmark, variants), coarsest_of(variants), {}
  for _, variant in ipairs(variants) do
    benchmark.hints = infer.from_body(variant.kernel)
    local lines = array_args.all_lines(benchmark, variant.kernel)
    local text = table.concat(lines, "\n")
    if not lists[text] then
      lists[text] = { lines = lines, conditions = {} }
      lists[#lists + 1] = lists[text]
    end
    table.insert(lists[text].conditions, condition_of(job, variant.point, names))
  end
  return lists
end

return signatures
