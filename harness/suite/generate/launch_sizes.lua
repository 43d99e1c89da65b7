-- Works out the global and local sizes of a kernel file.
local c_expression = require "suite.c_expression"
local errors = require "suite.errors"
local formulas = require "suite.generate.formulas"
local notices = require "suite.generate.notices"
local symbols = require "suite.generate.symbols"

local launch_sizes = {}

local EXAMPLES = { "1048576", "1024x1024", "128x128x64" }
local LOCAL_SIZES = {
  "auto,8,16,32,64,128,256,512,1024",
  "auto,4x4,8x4,8x8,16x4,16x8,16x16,32x1,32x2,32x4,32x8,32x16,32x32,64x1,64x4,128x1,128x2,256x1",
  "auto,4x4x4,8x4x2,8x8x1,8x8x4,16x4x4,16x16x1,32x2x1,32x4x2,32x8x4,64x1x1,64x2x2",
}

--- Gives a name to the number in "4096" or "4096/VEC", so that it is a size of the problem, and --set can replace it.
local function with_named_size(benchmark, tree, name, other_name)
  local number = c_expression.evaluate(tree)
  if not number then
    return tree.op == "/" and { op = "/", with_named_size(benchmark, tree[1], name, other_name), tree[2] } or tree
  end
  local given, is_set = benchmark.given[name], benchmark.job.sets[name] ~= nil
  if benchmark.aliases[name] or given and not is_set and (#given > 1 or given[1] ~= number) then name = other_name end
  benchmark.sizes[name], benchmark.job.used[name] =
    benchmark.given[name] or benchmark.unclaimed_sets[name] or { number }, true
  benchmark.unclaimed_sets[name] = nil
  return { name = name }
end

--- Returns an extent with its tuning values set to 1. For n/VEC that is n, the amount of data that the launch covers.
local function data_extent(benchmark, tree)
  if #tree == 0 then return (benchmark.tune[tree.name] or benchmark.params[tree.name]) and { number = 1 } or tree end
  local data_shape = { op = tree.op, call = tree.call }
  for i, branch in ipairs(tree) do
    data_shape[i] = data_extent(benchmark, branch)
  end
  if c_expression.evaluate(data_shape) then return { number = c_expression.evaluate(data_shape) } end
  local is_factor = data_shape.op == "*" or data_shape.op == "/"
  return is_factor and data_shape[2].number == 1 and data_shape[1]
    or data_shape.op == "*" and data_shape[1].number == 1 and data_shape[2]
    or data_shape.call == "ceil" and data_shape[1].name and data_shape[1]
    or data_shape
end

--- Sets benchmark.global. If the global size shows how much data there is, it also sets benchmark.data_shape.
---@param benchmark table
function launch_sizes.find_global(benchmark)
  local text, example = benchmark.job.global, EXAMPLES[benchmark.hints.dimensions]
  if not text and not benchmark.job.may_guess then
    notices.add_missing_flag(benchmark, "the global size", "--global " .. example)
  end
  local flag = "--global " .. (text or example)
  benchmark.global, benchmark.data_shape = symbols.read_extents(benchmark, text or example, flag), {}
  for i, tree in ipairs(benchmark.global) do
    benchmark.global[i] =
      with_named_size(benchmark, tree, symbols.SIZE_NAMES[#benchmark.global][i], "global_" .. ("xyz"):sub(i, i))
    benchmark.data_shape[i] = data_extent(benchmark, benchmark.global[i])
  end
  local is_covered = symbols.holds_everywhere(
    benchmark,
    { formulas.product(benchmark.global), formulas.product(benchmark.data_shape) },
    function(items, data_shape)
      return items <= data_shape
    end
  )
  benchmark.data_shape = (is_covered or #benchmark.missing_flags > 0) and benchmark.data_shape or nil
  if #benchmark.global < benchmark.hints.dimensions then
    benchmark.doubt = ("'%s' uses %d dimensions, but %s has %d"):format(
      benchmark.kernel.name,
      benchmark.hints.dimensions,
      flag,
      #benchmark.global
    )
    notices.add_remark(benchmark, "%s", benchmark.doubt)
  end
end

local function read_alternatives(benchmark, text)
  local alternatives, flag, singles = {}, "--local " .. text, {}
  for i, piece in ipairs(formulas.split(text, ",")) do
    alternatives[i] = piece:lower() == "auto" and "auto" or symbols.read_extents(benchmark, piece, flag)
    singles[#singles + 1] = #alternatives[i] == 1 and alternatives[i][1] or nil
  end
  local dimensions = #benchmark.global
  if #singles == #alternatives and #singles == dimensions then return { singles } end
  if #alternatives == 1 and #singles == 1 and text:find("^%s*[%a_]") then
    return { { table.unpack({ singles[1], singles[1], singles[1] }, 1, dimensions) } }
  end
  for _, extents in ipairs(alternatives) do
    if extents ~= "auto" and #extents ~= dimensions and #benchmark.missing_flags == 0 then
      errors.raise(
        nil,
        "%s: each size needs the global size's %d dimension%s, as in --local %s",
        flag,
        dimensions,
        dimensions > 1 and "s" or "",
        LOCAL_SIZES[dimensions]:match("^auto,.-,.-,(.-,.-),")
      )
    end
    if extents ~= "auto" and #alternatives > 1 and next(c_expression.names_in(extents)) then
      errors.raise(
        nil,
        "%s: a local size that has a name in it must be the only one; give the name its values with --set",
        flag
      )
    end
  end
  return alternatives
end

--- Returns extents from the source as one local size, or nil if they have names that no flag gives.
local function from_source(benchmark, trees)
  local extents = {}
  for i = 1, #benchmark.global do
    if not trees[i] or next(c_expression.names_in { trees[i] }) then return nil end
    extents[i] = symbols.resolve(benchmark, trees[i], "the source")
  end
  return extents
end

local function guess_from_body(benchmark)
  local tile = {}
  for i, tree in ipairs(benchmark.hints.tiles[1] or {}) do
    tile[i] = tree.op == "+" and tree[1] or tree
  end
  local extents = from_source(benchmark, benchmark.hints.group)
    or #tile == #benchmark.global and from_source(benchmark, tile)
  return extents
    and symbols.holds_everywhere(benchmark, { formulas.product(extents) }, function(items)
      return items <= 1024
    end)
    and extents
end

local function default_alternatives(benchmark)
  local kernel = benchmark.kernel
  if kernel.required then
    return { from_source(benchmark, kernel.required) or "auto" }, "as reqd_work_group_size says"
  end
  local guess = benchmark.job.may_guess and guess_from_body(benchmark)
  if guess then return { guess }, "a guess, from the kernel's body" end
  if benchmark.hints.tiles[1] or from_source(benchmark, benchmark.hints.group) then
    notices.add_remark(
      benchmark,
      "'%s' may be written for one local size; if so, give it, or its define, with --local",
      kernel.name
    )
  end
  local alternatives = read_alternatives(benchmark, LOCAL_SIZES[#benchmark.global])
  for _, parameter in ipairs(kernel) do
    if parameter.type.space == "local" and alternatives[1] == "auto" then table.remove(alternatives, 1) end
  end
  return alternatives
end

local function remark_on_rounding(benchmark)
  local fitting = 0
  for _, extents in ipairs(benchmark.locals) do
    local fits = true
    for i, extent in ipairs(extents ~= "auto" and extents or {}) do
      fits = fits
        and symbols.holds_everywhere(benchmark, { benchmark.global[i], extent }, function(all, one)
          return one > 0 and all % one == 0
        end)
    end
    fitting = fitting + (fits and 1 or 0)
  end
  if 2 * fitting < #benchmark.locals and not benchmark.job.round_up then
    notices.add_remark(
      benchmark,
      "a local size that does not divide the global size is skipped. " .. "If '%s' guards its bounds, add --round-up.",
      benchmark.kernel.name
    )
  end
end

--- Sets benchmark.locals. Each item is "auto", or a list with one tree for each dimension.
---@param benchmark table
function launch_sizes.find_locals(benchmark)
  local given = benchmark.job.sets.local_size or benchmark.job.locals
  if #given > 0 then
    benchmark.locals = read_alternatives(benchmark, table.concat(given, ","))
  else
    benchmark.locals, benchmark.local_reason = default_alternatives(benchmark)
  end
  remark_on_rounding(benchmark)
end

return launch_sizes
