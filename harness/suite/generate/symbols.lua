-- Resolves the names that formulas use: sizes, defines, other axes, and arguments that stand for a formula.
local c_expression = require "suite.c_expression"
local errors = require "suite.errors"
local formulas = require "suite.generate.formulas"
local infer = require "suite.generate.infer"
local notices = require "suite.generate.notices"
local literals = require "suite.literals"
local native = require "suite.native"
local tables = require "suite.tables"

local symbols = {}

local MOST_ALIASES = 64
symbols.SIZE_NAMES = { { "n" }, { "width", "height" }, { "width", "height", "depth" } }
local ALWAYS_SIZES = { n = true, width = true, height = true, depth = true }

--- Whether `test` holds for the trees' values at every size and configuration.
---@param benchmark table
---@param trees table[]
---@param test function
---@return boolean
function symbols.holds_everywhere(benchmark, trees, test)
  local axes, used = tables.merge(benchmark.sizes, benchmark.tune, benchmark.params), {}
  for _, name in ipairs(tables.sorted_keys(c_expression.names_in(trees))) do
    used[#used + 1] = axes[name] and name
  end
  for _, point in ipairs(tables.combinations(axes, used)) do
    local values = {}
    for i, tree in ipairs(trees) do
      values[i] = c_expression.evaluate(tree, point)
      if not values[i] then return false end
    end
    if not test(table.unpack(values)) then return false end
  end
  return true
end

local function parse_constants(text, is_real)
  local values = {}
  for i, piece in ipairs(formulas.split(text, ",")) do
    local tree = formulas.parse(piece)
    values[i] = tree
      and (not is_real and c_expression.evaluate_exactly(tree) or c_expression.evaluate(tree, nil, is_real))
    if not values[i] then return nil end
  end
  return values
end

--- An integer given by --arg becomes a size, because it may change the work. So does any list of values.
local function name_arguments(job, benchmark, parameters)
  for name, text in pairs(job.args) do
    local kind = parameters[name]
    if c_expression.is_name(name) and (not kind or not kind.is_pointer and native.scalars[kind.name or ""]) then
      local is_real = kind and native.scalars[kind.name].epsilon > 0
      local values = parse_constants(text, is_real)
      for _, value in ipairs(kind and not is_real and values or {}) do
        if not (literals.is_huge_integer(value) or math.tointeger(value)) then
          errors.raise(
            nil,
            "--arg %s=%s: '%s' is a whole number%s",
            name,
            text,
            name,
            value % 1 == 0 and " of at most 64 bits" or ""
          )
        end
      end
      benchmark.given[name] = values and (#values > 1 or not is_real) and values or nil
      benchmark.aliases[name] = not benchmark.given[name] and formulas.parse(text) or nil
      benchmark.sizes[name] = kind and benchmark.given[name]
    end
  end
end

--- Starts the benchmark for one kernel, and sorts the names that the flags give. `sizes`, `tune` and `params` become
--- the suite's fields of those names. `given` has the values that become sizes once they are used, and `unclaimed_sets`
--- the other values of --set that are not defines. `aliases` has the names that stand for a formula, and `guessed` the
--- arrays whose length is a guess.
---@param job table
---@param kernel table
---@return table
function symbols.new_benchmark(job, kernel)
  local benchmark = {
    job = job,
    kernel = kernel,
    hints = infer.from_body(kernel),
    sizes = {},
    tune = {},
    params = {},
    given = {},
    aliases = {},
    unclaimed_sets = {},
    missing_flags = {},
    data_descriptions = {},
    guessed = {},
  }
  local parameters = {}
  for _, parameter in ipairs(kernel) do
    parameters[parameter.name] = parameter.type
  end
  name_arguments(job, benchmark, parameters)
  for name, values in pairs(job.sets) do
    if parameters[name] or ALWAYS_SIZES[name] or benchmark.given[name] then
      for _, value in ipairs(values) do
        literals.require_number(name, value)
      end
      benchmark.given[name], benchmark.aliases[name] = values, nil
      benchmark.sizes[name] = parameters[name] and values
    elseif job.defines[name] then
      benchmark.tune[name] = job.defines[name]
    elseif name ~= "local_size" then
      benchmark.unclaimed_sets[name] = values
    end
  end
  return benchmark
end

--- Whether --set NAME is a define: the source has that word, and it is not a size.
---@param job table
---@param name string
---@param parameter_names table<string, true>
---@return boolean?
function symbols.is_define(job, name, parameter_names)
  return job.source.words[name] and not (ALWAYS_SIZES[name] or parameter_names[name] or job.args[name])
end

local function is_known(benchmark, name)
  return benchmark.sizes[name]
    or benchmark.given[name]
    or benchmark.tune[name]
    or benchmark.unclaimed_sets[name]
    or benchmark.aliases[name]
    or benchmark.job.macro_tree(name)
end

--- Returns the tree with only sizes and axes left as names. Each one that it uses becomes part of the suite.
---@param benchmark table
---@param tree table
---@param flag string for messages
---@param depth integer?
---@return table
function symbols.resolve(benchmark, tree, flag, depth)
  if (depth or 0) > MOST_ALIASES then errors.raise(nil, "%s: its formula depends on itself", flag) end
  return c_expression.map_leaves(tree, function(found)
    local name = found.name
    if not name or found.is_index then return found.axis and benchmark.tune[found.axis] and { name = found.axis } end
    benchmark.job.used[name] = true
    if benchmark.aliases[name] then
      return symbols.resolve(benchmark, benchmark.aliases[name], flag, (depth or 0) + 1)
    end
    benchmark.sizes[name], benchmark.params[name] =
      benchmark.sizes[name] or benchmark.given[name], benchmark.unclaimed_sets[name]
    if benchmark.sizes[name] or benchmark.tune[name] or benchmark.params[name] then return nil end
    local macro = benchmark.job.macro_tree(name)
    if macro then return symbols.resolve(benchmark, macro, flag, (depth or 0) + 1) end
    local is_define = benchmark.job.source.words[name] and (name:find("^%u[%u%d_]+$") or flag:find("^%-%-local"))
    notices.add_missing_flag(
      benchmark,
      ("'%s' in %s"):format(name, flag),
      (is_define and "--set %s=V1,V2" or "--arg %s=NUMBER"):format(name)
    )
    return { number = 1 }
  end)
end

--- Parses and resolves the formula that follows `flag`.
---@param benchmark table
---@param text string
---@param flag string
---@return table
function symbols.read_formula(benchmark, text, flag)
  local tree = formulas.parse(text)
  if not tree then
    errors.raise(nil, "%s: '%s' is not a number or formula; write, for example, 1024, 2^20 or n/VEC", flag, text)
  end
  return symbols.resolve(benchmark, tree, flag)
end

--- "4096x4096" and "TILExTILE" are two words with an x between them, but "block_x" is one.
local function split_word(benchmark, word)
  local function is_one_word(part)
    return is_known(benchmark, part) or part:find("^%d*$") or part:find("^%d+[eE]%d+$")
  end
  if is_one_word(word) then return word end
  for left, right in word:gmatch("()[xX]()") do
    local tail = is_one_word(word:sub(1, left - 1)) and split_word(benchmark, word:sub(right))
    if tail then return word:sub(1, left - 1) .. "," .. tail end
  end
  return word:find("^%d+[xX]") and (word:gsub("[xX]", ",", 1)) or nil
end

--- Parses and resolves "4096x4096" or "n/VEC,m" into one tree for each dimension.
---@param benchmark table
---@param text string
---@param flag string
---@return table[]
function symbols.read_extents(benchmark, text, flag)
  local extents = {}
  local commas = text:gsub("×", " x "):gsub("[%w_]+", function(word)
    return split_word(benchmark, word)
  end)
  for i, piece in ipairs(formulas.split(commas, ",")) do
    extents[i] = symbols.read_formula(benchmark, piece, flag)
  end
  if #extents > 3 then errors.raise(nil, "%s: a size has at most three dimensions", flag) end
  for _, extent in ipairs(extents) do
    local number = c_expression.evaluate(extent)
    if number and #benchmark.missing_flags == 0 and (number < 1 or not math.tointeger(number)) then
      errors.raise(nil, "%s: a size is a whole number, 1 or more, not %s", flag, number)
    end
  end
  return extents
end

return symbols
