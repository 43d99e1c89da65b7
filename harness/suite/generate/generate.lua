-- Generates a suite file for a kernel file, from its signature and the flags of generate.h.
--
-- The modules of this folder share two tables. A `job` holds the flags (see push_job in generate.c) and the source. A
-- `benchmark` holds what has been worked out for one kernel; symbols.new_benchmark describes its fields.
local answer_flags = require "suite.answer_flags"
local c_expression = require "suite.c_expression"
local errors = require "suite.errors"
local answer_fields = require "suite.generate.answer_fields"
local infer = require "suite.generate.infer"
local launch_sizes = require "suite.generate.launch_sizes"
local notices = require "suite.generate.notices"
local signatures = require "suite.generate.signatures"
local suite_text = require "suite.generate.suite_text"
local symbols = require "suite.generate.symbols"
local literals = require "suite.literals"
local native = require "suite.native"
local preprocessor = require "suite.preprocessor"
local tables = require "suite.tables"

local generate = {}

local function set_values(text, read)
  local values = {}
  for piece in text:gmatch("[^,%s][^,]*") do
    values[#values + 1] = read(piece:match("^(.-)%s*$"))
  end
  return values
end

local function read_args_and_sets(job)
  local args, sets, as_defines = {}, {}, {}
  for _, text in ipairs(job.arg_texts) do
    local names, value = text:match("^([^=]+)=%s*(.-)%s*$")
    if not names or value == "" then errors.raise(nil, "--arg takes NAME=VALUE, not '%s'", text) end
    for name in names:gmatch("[^,%s]+") do
      args[name] = value
    end
  end
  for _, text in ipairs(job.set_texts) do
    local name, values = text:match("^(.-)=(.*)$")
    sets[name], as_defines[name] = set_values(values, literals.parse_value), set_values(values, literals.parse_define)
  end
  return args, sets, as_defines
end

local function first_point(job)
  return tables.combinations(signatures.define_axes(job), {})[1]
end

local function first_tokens(job)
  return signatures.tokens_at(job, first_point(job))
end

local function first_kernels(job)
  return signatures.kernels_at(job, first_point(job))
end

--- A --set that names a parameter is not a define, but the parameters depend on the defines. So the source is read
--- first without any.
local function find_defines(job)
  local parameter_names = {}
  job.defines = {}
  for _, kernel in ipairs(first_kernels(job)) do
    for _, parameter in ipairs(kernel) do
      parameter_names[parameter.name] = true
    end
  end
  for name in pairs(job.sets) do
    job.defines[name] = symbols.is_define(job, name, parameter_names) and job.as_defines[name] or nil
  end
  for name, value in pairs(job.may_guess and infer.undefined_names(first_tokens(job), first_kernels(job)) or {}) do
    job.sets[name], job.defines[name], job.has_guessed_defines = { value }, { value }, true
  end
end

--- If the source redefines a tuning define, the compiler only warns, and every value would measure the same program.
local function reject_redefined(job)
  local given = {}
  for name in pairs(job.defines) do
    given[name] = 1
  end
  local redefined = signatures.tokens_at(job, tables.merge(first_point(job), given)).redefined
  for _, name in ipairs(tables.sorted_keys(redefined)) do
    if job.defines[name] then
      errors.raise(
        nil,
        "--set %s would have no effect, since the source defines it too. Put that #define between "
          .. "'#ifndef %s' and '#endif'.",
        name,
        name
      )
    end
  end
end

--- Returns the file's kernels, except the reference.
local function tunable_kernels(job)
  local kernels = {}
  for _, kernel in ipairs(first_kernels(job)) do
    if kernel.name ~= job.answer.reference then
      kernels[#kernels + 1], kernels[kernel.name] = kernel, kernel
    end
  end
  job.reference = job.answer.reference and first_kernels(job)[job.answer.reference]
  if job.answer.reference and not job.reference then
    errors.raise(
      nil,
      "--reference: there is no kernel '%s'%s If another file has it, add --source FILE.",
      job.answer.reference,
      #kernels > 0 and errors.suggest(job.answer.reference, kernels) or "."
    )
  end
  local chosen = "," .. table.concat(job.kernel_names, ",") .. ","
  if job.reference and (#kernels == 0 or chosen:find("," .. job.reference.name .. ",", 1, true)) then
    errors.raise(
      nil,
      "--reference %s is the kernel that is tuned. Name another, or one of its configurations with "
        .. "--trust NAME=VALUE.",
      job.reference.name
    )
  end
  return kernels
end

local function chosen_kernels(job)
  local kernels, names, chosen = tunable_kernels(job), {}, {}
  for i, kernel in ipairs(kernels) do
    names[i] = kernel.name
  end
  if #kernels == 0 then
    errors.raise(nil, "the file has no __kernel function. If an #if hides one, add its define with -D NAME=VALUE.")
  end
  for name in table.concat(job.kernel_names, ","):gmatch("[^,%s]+") do
    if name == "all" and not kernels.all then return kernels end
    if not kernels[name] then
      errors.raise(
        nil,
        "there is no kernel '%s'; did you mean '%s'? The file has: %s",
        name,
        native.nearest_word(name, names),
        table.concat(names, ", ")
      )
    end
    chosen[#chosen + 1], chosen[name] = not chosen[name] and kernels[name] or nil, true
  end
  if #chosen == 0 and #kernels > 1 and not job.may_guess then
    errors.raise(
      nil,
      "the file has %d kernels: %s. Add --kernel %s, or --kernel all.",
      #names,
      table.concat(names, ", "),
      names[1]
    )
  end
  return #chosen > 0 and chosen or kernels
end

local function read_work(benchmark, field)
  local text = benchmark.job[field]
  local tree = text and symbols.read_formula(benchmark, text, ("--%s %s"):format(field, text))
  for name in pairs(c_expression.names_in { tree }) do
    if not benchmark.sizes[name] then
      errors.raise(nil, "--%s %s: '%s' is a tuning value, but all configurations do the same work", field, text, name)
    end
  end
  return tree
end

local function generate_benchmark(job, kernel)
  local benchmark = symbols.new_benchmark(job, kernel)
  launch_sizes.find_global(benchmark)
  launch_sizes.find_locals(benchmark)
  benchmark.lists = signatures.arg_lists(benchmark)
  benchmark.bytes, benchmark.flops = read_work(benchmark, "bytes"), read_work(benchmark, "flops")
  for _, text in ipairs(job.wheres) do
    local tree = symbols.read_formula(benchmark, text, "--where " .. text)
    benchmark.where = benchmark.where and { op = "&&", benchmark.where, tree } or tree
  end
  answer_fields.write_all(benchmark)
  local assumed = {}
  for i, name in ipairs(tables.sorted_keys(benchmark.inferred)) do
    assumed[i] = benchmark.inferred[name]
  end
  if #assumed > 0 then
    notices.add_remark(
      benchmark,
      "assuming these values and [lengths] for kernel '%s': %s. Use --arg to change them.",
      kernel.name,
      table.concat(assumed, ", ")
    )
  end
  local data_descriptions = {}
  for _, parameter in ipairs(kernel) do
    data_descriptions[#data_descriptions + 1] = benchmark.data_descriptions[parameter.name]
  end
  if #data_descriptions > 0 then
    notices.add_remark(benchmark, "the input data is generated: %s", table.concat(data_descriptions, "; "))
  end
  return benchmark
end

local function reject_unused_flags(job, benchmarks)
  local parameters = {}
  for _, benchmark in ipairs(benchmarks) do
    for _, parameter in ipairs(benchmark.kernel) do
      parameters[parameter.name] = true
    end
  end
  for _, name in ipairs(tables.sorted_keys(job.args)) do
    if not job.used[name] then
      errors.raise(
        nil,
        "--arg %s: no parameter or formula has that name%s%s",
        name,
        errors.suggest(name, tables.merge(parameters, job.used)),
        job.source.words[name] and (" A define is given as --set %s=%s."):format(name, job.args[name]) or ""
      )
    end
  end
  for _, name in ipairs(tables.sorted_keys(job.sets)) do
    if not (job.used[name] or job.defines[name] or name == "local_size") then
      errors.raise(
        nil,
        "--set %s: neither the source nor a formula has that name%s",
        name,
        errors.suggest(name, job.source.words)
      )
    end
  end
end

---@param job table
---@return table # the suite's `text`, and `notices` on what was assumed
function generate.suite(job)
  job.args, job.sets, job.as_defines = read_args_and_sets(job)
  job.answer = answer_flags.parse(job.answer_flags)
  job.source, job.fixed = preprocessor.read_source(job.text), preprocessor.defines_in_options(job.suite_options)
  job.parsed, job.used, job.structs, job.notices = {}, {}, {}, {}
  find_defines(job)
  reject_redefined(job)
  job.macro_tree = first_tokens(job).macro_tree
  local benchmarks = {}
  for i, kernel in ipairs(chosen_kernels(job)) do
    benchmarks[i] = generate_benchmark(job, kernel)
  end
  if job.is_only_operand then reject_unused_flags(job, benchmarks) end
  for _, benchmark in ipairs(benchmarks) do
    notices.raise_missing_flags(benchmark)
  end
  return { text = suite_text.write(job, benchmarks), notices = job.notices }
end

return generate
