-- A draft as the text of a suite file, with comments that show the way on.
local H = ...
local D = H.draft

local WIDTH = 110

local function wrapped(start, items, indent)
  local lines, line = {}, start
  for i, item in ipairs(items) do
    if #line + #item + 2 > WIDTH then lines[#lines + 1], line = line, indent end
    line = line .. " " .. item .. (i < #items and "," or "")
  end
  lines[#lines + 1] = line
  return table.concat(lines, "\n")
end

local function list_lua(values, write)
  local texts = {}
  for i, value in ipairs(values) do texts[i] = write(value) end
  return "{ " .. table.concat(texts, ", ") .. " }"
end

local function axes_lua(field, axes)
  local items = {}
  for i, name in ipairs(H.keys(axes)) do
    items[i] = ("%s = %s"):format(D.key(name), list_lua(axes[name], field == "tune" and D.define_literal or D.literal))
  end
  return #items > 0 and wrapped("  " .. field .. " = {", items, "   ") .. " }," or nil
end

local function locals_lua(draft)
  if draft.locals[1] ~= "auto" and next(D.names_in(draft.locals[1])) then
    return ("  local_size = function(p) return %s end,"):format(D.extents_lua(draft.locals[1]))
  end
  local items = {}
  for i, extents in ipairs(draft.locals) do items[i] = extents == "auto" and '"auto"' or D.extents_lua(extents) end
  return wrapped("  local_size = {", items, "   ") .. " },"
end

local function args_lua(lists)
  local function block(list, indent)
    return "{\n" .. indent .. table.concat(list.lines, "\n" .. indent) .. "\n" .. indent:sub(3) .. "}"
  end
  if #lists == 1 then return "  args = function(p) return " .. block(lists[1], "    ") .. " end," end
  local lines = { "  args = function(p)" }
  for i = 2, #lists do
    lines[i] = ("    if %s then return %s end"):format(table.concat(lists[i].conditions, " or "),
      block(lists[i], "      "))
  end
  return table.concat(lines, "\n") .. "\n    return " .. block(lists[1], "      ") .. "\n  end,"
end

local function example_result(lines)
  for i = #lines, 1, -1 do
    local name = D.result_name(lines[i])
    if name then return D.key(name) end
  end
  return "out"
end

local function work_lua(draft, field)
  return draft[field] and ("  %s = function(p) return %s end,"):format(field, D.lua(draft[field], true))
    or ("  -- %s = function(p) return ... end,"):format(field)
end

local function answer_lua(draft)
  local axis = H.keys(draft.tune)[1]
  local examples = {
    expect = ("{ %s = function(i, v, p) return ... end },  -- i counts from 0; v holds the inputs")
      :format(example_result(draft.lists[1].lines)),
    reference = '"plain",  -- a kernel that takes the same arguments',
    trust = ("{ %s },  -- a configuration that is right"):format(
      axis and D.key(axis) .. " = " .. D.define_literal(draft.tune[axis][1]) or 'local_size = "auto"'),
    tolerance = "{ abs = 1e-6, rel = 1e-5 },",
  }
  local lines = {}
  for i, field in ipairs { "expect", "reference", "trust", "tolerance" } do
    lines[i] = draft.answer[field] and ("  %s = %s,"):format(field, draft.answer[field])
      or ("  -- %s = %s"):format(field, examples[field])
  end
  return table.concat(lines, "\n")
end

local function benchmark_lua(draft)
  local job, lines = draft.job, {}
  local function add(comment, text)
    lines[#lines + 1] = text and (comment and "\n  -- " .. comment .. "\n" or "") .. text or nil
  end
  add(nil, ("benchmark %q {"):format(draft.kernel.name))
  local paths = {}
  for i, path in ipairs(job.paths) do paths[i] = D.literal(path) end
  add(nil, #paths == 1 and "  source = " .. paths[1] .. "," or wrapped("  source = {", paths, "   ") .. " },")
  add(nil, job.suite_options ~= "" and ("  options = %s,"):format(D.literal(job.suite_options)))
  add("Each combination is a problem with its own winner" .. (job.global and "." or "; these are a guess."),
    axes_lua("sizes", draft.sizes))
  add("These reach the kernel as -D defines" .. (job.has_guessed_defines and "; their values are a guess." or "."),
    axes_lua("tune", draft.tune) or "  -- tune = { UNROLL = { 1, 2, 4 } },")
  add("These are tuned too, but are no defines.", axes_lua("params", draft.params))
  add(nil, draft.where and ("  where = function(p) return %s end,"):format(D.condition(draft.where)))
  add("The local sizes to try" .. (draft.local_reason and ": " .. draft.local_reason .. "."
    or '; "auto" leaves it to the driver.'),
    locals_lua(draft))
  add(nil, ("  global_size = function(p) return %s end,"):format(D.extents_lua(draft.global)))
  add(nil, ("  %sround_up = true,  -- where the kernel guards its bounds"):format(job.round_up and "" or "-- "))
  add("In the kernel's order. A pointer that is not const is an inout; make it an input or an output if it is one.",
    args_lua(draft.lists))
  add("A crash or a stray write names these lengths as the likely cause. Take out those that are right.",
    next(draft.guessed) and ("  guessed = %s,"):format(list_lua(H.keys(draft.guessed), D.literal)))
  add("This is stored with its results.", draft.doubt and ("  doubt = %s,"):format(D.literal(draft.doubt)))
  add("What is right. Without any of the first three the status is 'unchecked', and all configurations must agree.",
    answer_lua(draft))
  add("The work of one launch, which turns its time into GB/s and GFLOP/s.", work_lua(draft, "bytes"))
  add(nil, work_lua(draft, "flops"))
  return table.concat(lines, "\n") .. "\n}\n"
end

function D.text(job, drafts)
  local parts = { "-- Made by clsweep from the kernel's signature. docs/suite-files.md describes every field.\n" }
  table.move(job.structs, 1, #job.structs, 2, parts)
  for _, draft in ipairs(drafts) do parts[#parts + 1] = benchmark_lua(draft) end
  return table.concat(parts, "\n")
end
