-- A kernel's signature can follow a define, or an extension that a device has: float4 for VEC=4, double for fp64.
local H = ...
local D = H.draft

local MOST_VALUES_TRIED, MOST_VARIANTS = 32, 256

local function define_text(name, value)
  local number = type(value) == "string" and H.literal_value(value) or value
  if math.type(number) == "integer" and number >= 0 then return number .. "@" .. name end
  return value == true and "1" or value and H.text_of(value) or nil
end

--- The tokens, with the defines and extensions of `point`.
function D.tokens_at(job, point)
  local defines = H.merge(job.fixed)
  for name, value in pairs(point) do defines[name] = define_text(name, value) end
  return D.preprocess(job.source, defines)
end

function D.kernels_at(job, point)
  local key = {}
  for i, name in ipairs(H.keys(point)) do key[i] = name .. "=" .. tostring(point[name]) end
  key = table.concat(key, " ")
  job.parsed[key] = job.parsed[key] or D.kernels(D.tokens_at(job, point))
  return job.parsed[key]
end

--- The defines, and each extension that the source asks about.
function D.axes_of(job)
  local axes = {}
  for name in pairs(job.source.extensions) do axes[name] = not job.fixed[name] and { true, false } or nil end
  return H.merge(axes, job.defines)
end

local function shaping_names(job, axes, name)
  local first, names = D.points(axes, {})[1], {}
  local fingerprint = D.fingerprint(D.kernels_at(job, first)[name])
  for _, axis in ipairs(H.keys(axes)) do
    for i = 2, math.min(#axes[axis], MOST_VALUES_TRIED) do
      local other = D.kernels_at(job, H.merge(first, { [axis] = axes[axis][i] }))[name]
      if other and D.fingerprint(other) ~= fingerprint then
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
    local value = type(point[name]) == "string" and H.literal_value(point[name]) or point[name]
    clauses[i] = job.defines[name] and ("%s == %s"):format(D.field(name), D.literal(value))
      or ("%sp.device.has(%q)"):format(point[name] and "" or "not ", name)
  end
  return table.concat(clauses, " and ")
end

--- For each buffer whose vector width varies: how many numbers one element of the span needs. That is 1 where the
--- global size shrinks as the vectors widen.
local function widths_of(draft, variants)
  local lanes_seen, widths = {}, {}
  for _, variant in ipairs(variants) do
    local values = H.merge(D.points(H.merge(draft.sizes, draft.tune, draft.params), {})[1], variant.point)
    local items, span = D.evaluate(D.product(draft.global), values),
      D.evaluate(D.product(draft.span or draft.global), values)
    for _, parameter in ipairs(variant.kernel) do
      local name, lanes = parameter.name, tonumber((parameter.type.name or ""):match("^%a+(%d+)$")) or 1
      local seen = lanes_seen[name] or { lanes = lanes, most = 1 }
      seen.most = math.max(seen.most, math.ceil((lanes == 3 and 4 or lanes) * (items or 1) / math.max(span or 1, 1)))
      lanes_seen[name], seen.varies = seen, seen.varies or lanes ~= seen.lanes
      widths[name] = seen.varies and seen.most or nil
    end
  end
  return widths
end

local COARSEST_FIRST = { "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half", "float", "double" }

--- For each buffer whose number type varies: the coarsest of its types, whose values all of them can hold.
local function coarsest_of(variants)
  local seen, coarsest = {}, {}
  for _, variant in ipairs(variants) do
    for _, parameter in ipairs(variant.kernel) do
      seen[parameter.name] = H.merge(seen[parameter.name], { [(parameter.type.name or ""):match("^%a*")] = true })
    end
  end
  for name, scalars in pairs(seen) do
    for _, scalar in ipairs(#H.keys(scalars) > 1 and COARSEST_FIRST or {}) do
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

--- The lists of `args` that the kernel needs, each with the `conditions` under which it holds. The first is the
--- first configuration's. A define that leaves a type unknown is the compiler's to refuse.
function D.arg_lists(draft)
  local job, variants, lists = draft.job, {}, {}
  local axes = D.axes_of(job)
  local names = shaping_names(job, axes, draft.kernel.name)
  local points = D.points(axes, names)
  if #points > MOST_VARIANTS then
    H.refuse(nil, "its parameters follow %s, in more than %d ways; write a suite file", table.concat(names, ", "),
      MOST_VARIANTS)
  end
  for _, point in ipairs(points) do
    local kernel = D.kernels_at(job, point)[draft.kernel.name]
    variants[#variants + 1] = kernel and not has_unknown_type(kernel) and { kernel = kernel, point = point } or nil
  end
  variants[1] = variants[1] or { kernel = draft.kernel, point = points[1] }
  draft.widths, draft.coarsest, draft.inferred = widths_of(draft, variants), coarsest_of(variants), {}
  for _, variant in ipairs(variants) do
    draft.clues = D.clues(variant.kernel)
    local lines = D.arg_lines(draft, variant.kernel)
    local text = table.concat(lines, "\n")
    if not lists[text] then
      lists[text] = { lines = lines, conditions = {} }
      lists[#lists + 1] = lists[text]
    end
    table.insert(lists[text].conditions, condition_of(job, variant.point, names))
  end
  return lists
end
