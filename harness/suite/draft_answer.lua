-- The fields of a draft that say what is right, from --trust, --expect, --reference and --tolerance.
local H = ...
local D = H.draft

local function table_lua(values, write)
  local items = {}
  for i, name in ipairs(H.keys(values)) do
    items[i] = ("%s = %s"):format(name == "*" and '["*"]' or D.key(name), write(values[name], name))
  end
  return "{ " .. table.concat(items, ", ") .. " }"
end

local function trust_lua(draft)
  local is_local_axis = draft.locals[1] == "auto" or not next(D.names_in(draft.locals[1]))
  local axes = H.merge(draft.tune, draft.params, { local_size = is_local_axis or nil })
  return table_lua(draft.job.answer.trust, function(text, name)
    if not axes[name] then
      H.refuse(nil, "--trust %s=%s: '%s' is not tuned%s", name, text, name, H.suggest(name, axes))
    end
    return draft.tune[name] and D.define_literal(H.typed_define(text)) or D.literal(H.typed(text))
  end)
end

local function require_result(draft, flag, name)
  local results = {}
  for _, line in ipairs(draft.lists[1].lines) do results[D.result_name(line) or 0] = true end
  if name ~= "*" and not results[name] then
    H.refuse(nil, "%s: '%s' writes no array '%s'%s", flag, draft.kernel.name, name, H.suggest(name, results))
  end
end

local function expect_lua(draft)
  local files = H.merge(draft.job.answer.expect)
  for name in pairs(files) do require_result(draft, "--expect", name) end
  for _, line in ipairs(draft.lists[1].lines) do
    local name = D.result_name(line)
    if name then files[name] = files[name] or false end
  end
  return table_lua(files, function(path) return path and D.file_lua(path) or "false" end)
end

--- The reference takes the parameters of the same names, else all in order, and one work-item for each element.
local function reference_lua(draft)
  local own, names = {}, {}
  for _, parameter in ipairs(draft.kernel) do own[parameter.name] = true end
  for i, parameter in ipairs(draft.job.reference) do
    names[i] = D.literal(parameter.name)
    if not own[parameter.name] then
      names = nil
      break
    end
  end
  if not names and #draft.job.reference ~= #draft.kernel then
    H.refuse(nil, "--reference %s: it must take the parameters of '%s' in their order, or some of them by name",
      draft.job.reference.name, draft.kernel.name)
  end
  return ("function(p) return { kernel = %q, global_size = %s%s } end"):format(draft.job.reference.name,
    D.extents_lua(draft.span or draft.global), names and ", args = { " .. table.concat(names, ", ") .. " }" or "")
end

local function tolerance_lua(draft)
  local by_array = draft.job.answer.tolerance
  local function one(given) return type(given) == "table" and table_lua(given, D.literal) or D.literal(given) end
  for name in pairs(by_array) do require_result(draft, "--tolerance", name) end
  return #H.keys(by_array) == 1 and by_array["*"] and one(by_array["*"]) or table_lua(by_array, one)
end

--- The array that a line of `args` makes, if it is an output or an inout.
---@return string?
function D.result_name(line)
  return line:match('^inout%("([%w_]+)') or line:match('^output%("([%w_]+)')
end

--- Sets draft.answer, which has the Lua source of each field that a flag gives.
function D.find_answer(draft)
  draft.answer = {}
  for field, write in pairs { trust = trust_lua, expect = expect_lua, reference = reference_lua,
                              tolerance = tolerance_lua } do
    draft.answer[field] = #draft.lacks == 0 and draft.job.answer[field] and write(draft) or nil
  end
end
