-- Writes the text of a generated suite file, with comments that show the user what to add.
local c_expression = require "suite.c_expression"
local answer_fields = require "suite.generate.answer_fields"
local to_lua = require "suite.generate.to_lua"
local tables = require "suite.tables"

local suite_text = {}

local WIDTH = 110

local function wrapped(start, items, indent)
  local lines, line = {}, start
  for i, item in ipairs(items) do
    if #line + #item + 2 > WIDTH then
      lines[#lines + 1], line = line, indent
    end
    line = line .. " " .. item .. (i < #items and "," or "")
  end
  lines[#lines + 1] = line
  return table.concat(lines, "\n")
end

local function list_lua(values, write)
  local texts = {}
  for i, value in ipairs(values) do
    texts[i] = write(value)
  end
  return "{ " .. table.concat(texts, ", ") .. " }"
end

local function axes_lua(field, axes)
  local items = {}
  for i, name in ipairs(tables.sorted_keys(axes)) do
    items[i] = ("%s = %s"):format(
      to_lua.key(name),
      list_lua(axes[name], field == "tune" and to_lua.define or to_lua.value)
    )
  end
  return #items > 0 and wrapped("  " .. field .. " = {", items, "   ") .. " }," or nil
end

local function locals_lua(benchmark)
  if benchmark.locals[1] ~= "auto" and next(c_expression.names_in(benchmark.locals[1])) then
    return ("  local_size = function(p) return %s end,"):format(to_lua.extents(benchmark.locals[1]))
  end
  local items = {}
  for i, extents in ipairs(benchmark.locals) do
    items[i] = extents == "auto" and '"auto"' or to_lua.extents(extents)
  end
  return wrapped("  local_size = {", items, "   ") .. " },"
end

local function args_lua(lists)
  local function block(list, indent)
    return "{\n" .. indent .. table.concat(list.lines, "\n" .. indent) .. "\n" .. indent:sub(3) .. "}"
  end
  if #lists == 1 then return "  args = function(p) return " .. block(lists[1], "    ") .. " end," end
  local lines = { "  args = function(p)" }
  for i = 2, #lists do
    lines[i] = ("    if %s then return %s end"):format(
      table.concat(lists[i].conditions, " or "),
      block(lists[i], "      ")
    )
  end
  return table.concat(lines, "\n") .. "\n    return " .. block(lists[1], "      ") .. "\n  end,"
end

local function example_result(lines)
  for i = #lines, 1, -1 do
    local name = answer_fields.result_name(lines[i])
    if name then return to_lua.key(name) end
  end
  return "out"
end

local function work_lua(benchmark, field)
  return benchmark[field]
      and ("  %s = function(p) return %s end,"):format(field, to_lua.number(benchmark[field], true))
    or ("  -- %s = function(p) return ... end,"):format(field)
end

local function answer_lua(benchmark)
  local axis = tables.sorted_keys(benchmark.tune)[1]
  local examples = {
    expect = ("{ %s = function(i, v, p) return ... end },  -- i counts from 0; v holds the inputs"):format(
      example_result(benchmark.lists[1].lines)
    ),
    reference = '"plain",  -- a kernel that takes the same arguments',
    trust = ("{ %s },  -- a configuration that is right"):format(
      axis and to_lua.key(axis) .. " = " .. to_lua.define(benchmark.tune[axis][1]) or 'local_size = "auto"'
    ),
    tolerance = "{ abs = 1e-6, rel = 1e-5 },",
  }
  local lines = {}
  for i, field in ipairs { "expect", "reference", "trust", "tolerance" } do
    lines[i] = benchmark.answer[field] and ("  %s = %s,"):format(field, benchmark.answer[field])
      or ("  -- %s = %s"):format(field, examples[field])
  end
  return table.concat(lines, "\n")
end

local function benchmark_lua(benchmark)
  local job, lines = benchmark.job, {}
  local function add(comment, text)
    lines[#lines + 1] = text and (comment and "\n  -- " .. comment .. "\n" or "") .. text or nil
  end
  add(nil, ("benchmark %q {"):format(benchmark.kernel.name))
  local paths = {}
  for i, path in ipairs(job.paths) do
    paths[i] = to_lua.value(path)
  end
  add(nil, #paths == 1 and "  source = " .. paths[1] .. "," or wrapped("  source = {", paths, "   ") .. " },")
  add(nil, job.suite_options ~= "" and ("  options = %s,"):format(to_lua.value(job.suite_options)))
  add(
    "Each combination is a problem with its own winner" .. (job.global and "." or "; these are a guess."),
    axes_lua("sizes", benchmark.sizes)
  )
  add(
    "These reach the kernel as -D defines" .. (job.has_guessed_defines and "; their values are a guess." or "."),
    axes_lua("tune", benchmark.tune) or "  -- tune = { UNROLL = { 1, 2, 4 } },"
  )
  add("These are tuned too, but are no defines.", axes_lua("params", benchmark.params))
  add(nil, benchmark.where and ("  where = function(p) return %s end,"):format(to_lua.condition(benchmark.where)))
  add(
    "The local sizes to try"
      .. (benchmark.local_reason and ": " .. benchmark.local_reason .. "." or '; "auto" leaves it to the driver.'),
    locals_lua(benchmark)
  )
  add(nil, ("  global_size = function(p) return %s end,"):format(to_lua.extents(benchmark.global)))
  add(nil, ("  %sround_up = true,  -- where the kernel guards its bounds"):format(job.round_up and "" or "-- "))
  add(
    "In the kernel's order. A pointer that is not const is an inout; make it an input or an output if it is one.",
    args_lua(benchmark.lists)
  )
  add(
    "A crash or a stray write names these lengths as the likely cause. Take out those that are right.",
    next(benchmark.guessed)
      and ("  guessed = %s,"):format(list_lua(tables.sorted_keys(benchmark.guessed), to_lua.value))
  )
  add("This is stored with its results.", benchmark.doubt and ("  doubt = %s,"):format(to_lua.value(benchmark.doubt)))
  add(
    "What is right. Without any of the first three the status is 'unchecked', and all configurations must agree.",
    answer_lua(benchmark)
  )
  add("The work of one launch, which turns its time into GB/s and GFLOP/s.", work_lua(benchmark, "bytes"))
  add(nil, work_lua(benchmark, "flops"))
  return table.concat(lines, "\n") .. "\n}\n"
end

---@param job table
---@param benchmarks table[]
---@return string
function suite_text.write(job, benchmarks)
  local parts = { "-- Made by clsweep from the kernel's signature. docs/suite-files.md describes every field.\n" }
  table.move(job.structs, 1, #job.structs, 2, parts)
  for _, benchmark in ipairs(benchmarks) do
    parts[#parts + 1] = benchmark_lua(benchmark)
  end
  return table.concat(parts, "\n")
end

return suite_text
