-- Writes a kernel's buffers, images, __local arrays and samplers, from its signature and from --arg NAME=WORD:WORD.
local array_data = require "suite.array_data"
local c_expression = require "suite.c_expression"
local cl_types = require "suite.cl_types"
local errors = require "suite.errors"
local formulas = require "suite.generate.formulas"
local infer = require "suite.generate.infer"
local notices = require "suite.generate.notices"
local symbols = require "suite.generate.symbols"
local to_lua = require "suite.generate.to_lua"
local value_args = require "suite.generate.value_args"
local native = require "suite.native"
local tables = require "suite.tables"

local array_args = {}

local ROLES = { input = true, output = true, inout = true, scratch = true }
-- The least __constant memory that OpenCL guarantees, and the largest size that is assumed for a struct in it.
local LEAST_CONSTANT_BYTES, LARGE_STRUCT_BYTES = 1 << 16, 256
local PIXELS = { f = "float4", h = "half4", i = "int4", ui = "uint4" }
local GROUP_ITEMS =
  { "p.local_size", "p.local_size[1] * p.local_size[2]", "p.local_size[1] * p.local_size[2] * p.local_size[3]" }

local function data_lua(benchmark, word, flag, is_real)
  local call, inside = word:match("^(%a+)%((.*)%)$")
  if word == "zeros" then return "0" end
  if call == "random" or call == "fill" then
    local operands = formulas.split(inside, ",")
    if #operands ~= (call == "fill" and 1 or 2) then
      errors.raise(nil, "%s: write random(LOW,HIGH) or fill(NUMBER)", flag)
    end
    for i, operand in ipairs(operands) do
      operands[i] = to_lua.number(symbols.read_formula(benchmark, operand, flag), is_real)
    end
    return call == "fill" and operands[1] or "random(" .. table.concat(operands, ", ") .. ")"
  end
  local tree = formulas.parse(word)
  if not tree or not c_expression.names_in { tree }.i then return nil end
  tree = c_expression.map_leaves(tree, function(found)
    return found.name == "i" and { name = "i", is_index = true }
  end)
  return ("function(i) return %s end"):format(to_lua.number(symbols.resolve(benchmark, tree, flag), is_real))
end

--- Adds the words of an --arg to `spec`. Each is a type, a role, a file, data or a length, and its form tells which.
local function read_words(benchmark, parameter, spec, name)
  local text = benchmark.job.args[name]
  local flag = ("--arg %s=%s"):format(name, text)
  benchmark.job.used[name] = true
  for _, word in ipairs(text and formulas.split(text:gsub("^(%w+)%[(.-)%]", "%1:%2"), ":") or {}) do
    local scalar_info = native.scalars[(spec.type or parameter.type.name or "float"):match("^%a+")]
    if native.scalars[word:match("^(%a+)%d*$") or ""] then
      spec.type = word
    elseif ROLES[word] then
      spec.role = word
    elseif word == "unordered" then
      spec.is_unordered = true
    elseif array_data.file_kind(word) then
      spec.file = to_lua.data_file(word)
    else
      local data = data_lua(benchmark, word, flag, not scalar_info or scalar_info.epsilon > 0)
      spec.data, spec.length =
        data or spec.data, not data and symbols.read_extents(benchmark, word, flag) or spec.length
    end
  end
  return spec
end

local function read_array_spec(benchmark, parameter)
  local is_shared = parameter.type.space ~= "local"
  return read_words(
    benchmark,
    parameter,
    is_shared and read_words(benchmark, parameter, {}, "*") or {},
    parameter.name
  )
end

--- An array has one element for each work-item, unless the kernel's integer arguments suggest more.
local function default_length(benchmark)
  local data_shape, by_meaning, sides = benchmark.data_shape, {}, {}
  for _, name in ipairs(tables.sorted_keys(benchmark.integer_args)) do
    local meaning = infer.meaning_of_name(name)
    by_meaning[meaning or ""], sides[#sides + 1] =
      benchmark.integer_args[name], meaning and benchmark.integer_args[name]
  end
  local width, height = by_meaning.x or by_meaning.columns, by_meaning.y or by_meaning.rows
  local candidates = { data_shape and formulas.product(data_shape) }
  candidates[#candidates + 1] = by_meaning.count
  candidates[#candidates + 1] = width and height and formulas.product { width, height, by_meaning.z }
  for _, side in ipairs(data_shape and #data_shape == 2 and sides or {}) do
    for _, extent in ipairs(side ~= width and side ~= height and data_shape or {}) do
      candidates[#candidates + 1] = formulas.product { side, extent }
    end
  end
  local length = candidates[1]
  for i = 2, #candidates do
    if
      not symbols.holds_everywhere(benchmark, { length, candidates[i] }, function(held, other)
        return held >= other
      end)
    then
      local is_larger = symbols.holds_everywhere(benchmark, { length, candidates[i] }, function(held, other)
        return held <= other
      end)
      length = is_larger and candidates[i] or { call = "max", length, candidates[i] }
    end
  end
  return data_shape and length == candidates[1] and data_shape or length and { length }
end

--- Integers stay small, because the kernel may use them as indices.
local function default_data(benchmark, scalar, length)
  if not scalar or native.scalars[scalar].epsilon > 0 then return "random(0, 1)" end
  local most = scalar == "char" and 127 or 255
  if
    not length
    or symbols.holds_everywhere(benchmark, { formulas.product(length) }, function(count)
      return count > most
    end)
  then
    return ("random(0, %d)"):format(most)
  end
  return ("random(0, math.min(%d, %s - 1))"):format(most, to_lua.number(formulas.product(length)))
end

local function without_lua_prefixes(lua)
  return (lua:gsub("%f[%w_]p%.", ""):gsub("math%.", ""))
end

--- Where the type follows a define, all its variants get the same values, so that they can be compared.
local function generated_data_lua(benchmark, parameter, spec, kind)
  local coarsest = not spec.type and benchmark.coarsest[parameter.name]
  local data = spec.data or default_data(benchmark, coarsest or kind:match('"(%a+)'), spec.length)
  benchmark.data_descriptions[parameter.name] = ("%s is %s"):format(
    parameter.name,
    data == "0" and "zeros" or without_lua_prefixes(data:match("^function%(i%) return (.*) end$") or data)
  )
  return coarsest and data:find("^random") and ("rounded(%q, %s)"):format(coarsest, data) or data
end

local function array_line(benchmark, parameter, spec, kind, role)
  local length = spec.length
  role = spec.role or role == "output" and (spec.data or spec.file) and "inout" or role
  if not length and not spec.file then
    notices.add_missing_flag(
      benchmark,
      ("the length of '%s'"):format(parameter.name),
      ("--arg %s=LENGTH"):format(parameter.name)
    )
  end
  local words = { ("%q"):format(parameter.name), kind, length and to_lua.extents(length) or spec.file }
  if role ~= "output" and length then words[4] = spec.file or generated_data_lua(benchmark, parameter, spec, kind) end
  words[#words + 1] = spec.is_unordered and (role == "output" or role == "inout") and "{ unordered = true }" or nil
  return ("%s(%s),"):format(role, table.concat(words, ", "))
end

local function note_assumed(benchmark, parameter, length)
  local texts = {}
  for i, tree in ipairs(length or {}) do
    texts[i] = without_lua_prefixes(to_lua.number(tree))
  end
  benchmark.inferred[parameter.name] = ("%s[%s]"):format(parameter.name, table.concat(texts, " x "))
  return length
end

--- Where a define sets a vector's width, the array is counted in numbers, so that all widths share its data.
local function element_type_lua(benchmark, parameter, spec)
  local widths = benchmark.widths[parameter.name]
  if spec.type then return ("%q"):format(spec.type) end
  if parameter.type.name == "void" then return '"uchar"' end
  if widths and parameter.type.name then
    return ("%q"):format(parameter.type.name:match("^%a+")), widths > 1 and widths
  end
  return value_args.type_to_lua(benchmark, parameter.type) or value_args.raise_unknown_type(benchmark, parameter)
end

--- The length, or as much of it as fits the buffer's share of the device's __constant memory.
local function fitted_to_constant(benchmark, kind, length)
  local constant_buffers, element_bytes = 0, cl_types.size_bytes(kind:match('^"(%w+)"$')) or LARGE_STRUCT_BYTES
  for _, other in ipairs(benchmark.kernel) do
    constant_buffers = constant_buffers + (other.type.is_constant and 1 or 0)
  end
  local share = element_bytes * math.max(constant_buffers, 1)
  if
    symbols.holds_everywhere(benchmark, { formulas.product(length) }, function(count)
      return count * share <= LEAST_CONSTANT_BYTES
    end)
  then
    return length
  end
  return {
    { call = "min", formulas.product(length), { op = "/", { name = "device.constant_bytes" }, { number = share } } },
  }
end

local function buffer_line(benchmark, parameter)
  local spec = read_array_spec(benchmark, parameter)
  local kind, widths = element_type_lua(benchmark, parameter, spec)
  if not spec.length and not spec.file then
    local length = default_length(benchmark)
    if length and widths then length = { { op = "*", formulas.product(length), { number = widths } } } end
    if length and parameter.type.is_constant then length = fitted_to_constant(benchmark, kind, length) end
    spec.length, benchmark.guessed[parameter.name] = note_assumed(benchmark, parameter, length), true
  end
  return array_line(benchmark, parameter, spec, kind, parameter.type.is_const and "input" or "inout")
end

local function local_line(benchmark, parameter)
  local spec = read_array_spec(benchmark, parameter)
  local kind = spec.type and ("%q"):format(spec.type)
    or value_args.type_to_lua(benchmark, parameter.type)
    or value_args.raise_unknown_type(benchmark, parameter)
  local has_auto = false
  for _, extents in ipairs(benchmark.locals) do
    has_auto = has_auto or extents == "auto"
  end
  if has_auto and not spec.length then
    notices.add_missing_flag(
      benchmark,
      ("the length of '%s', since the driver chooses the local size"):format(parameter.name),
      ("--arg %s=LENGTH"):format(parameter.name)
    )
  elseif not spec.length then
    benchmark.inferred[parameter.name] = parameter.name .. "[local size]"
  end
  return ("local_array(%q, %s, %s),"):format(
    parameter.name,
    kind,
    spec.length and to_lua.number(formulas.product(spec.length)) or GROUP_ITEMS[#benchmark.global]
  )
end

local function image_line(benchmark, parameter)
  local spec, name = read_array_spec(benchmark, parameter), parameter.type.name
  local dimensions, access =
    tonumber(name:match("^image(%d)d_t$")) or name == "image1d_buffer_t" and 1, parameter.type.access
  if not dimensions then errors.raise(nil, "'%s' is an %s, which clsweep cannot make", parameter.name, name) end
  local reading = benchmark.hints.pixels[parameter.name] or "f"
  local pixel = spec.type or PIXELS[reading] or "float4"
  local options = { name:find("buffer") and "buffer = true" }
  options[#options + 1] = #reading == 1
      and reading ~= "i"
      and native.scalars[pixel:match("^%a+")].epsilon == 0
      and "normalized = true"
    or nil
  if
    spec.length and #spec.length ~= dimensions
    or not spec.length and not spec.file and #(benchmark.data_shape or {}) ~= dimensions
  then
    notices.add_missing_flag(
      benchmark,
      ("the %d-D size of '%s'"):format(dimensions, parameter.name),
      ("--arg %s=%s"):format(parameter.name, table.concat({ "WIDTH", "HEIGHT", "DEPTH" }, "x", 1, dimensions))
    )
    spec.length = benchmark.global
  end
  spec.length = spec.length or not spec.file and note_assumed(benchmark, parameter, benchmark.data_shape) or nil
  local kind = ("image(%q%s)"):format(pixel, #options > 0 and ", { " .. table.concat(options, ", ") .. " }" or "")
  return array_line(
    benchmark,
    parameter,
    spec,
    kind,
    access == "write" and "output" or access == "both" and "inout" or "input"
  )
end

local function sampler_line(benchmark, parameter)
  local options, text = {}, benchmark.job.args[parameter.name]
  benchmark.job.used[parameter.name] = true
  for i, word in ipairs(text and formulas.split(text, ":") or {}) do
    options[i] = (word == "linear" or word == "normalized") and word .. " = true" or "address = " .. to_lua.value(word)
  end
  return ("sampler(%q, { %s }),"):format(
    parameter.name,
    #options > 0 and table.concat(options, ", ") or 'address = "edge"'
  )
end

local function line_maker(kind)
  if kind.is_pointer then return kind.space == "local" and local_line or buffer_line end
  return kind.name == "sampler_t" and sampler_line or (kind.name or ""):find("^image") and image_line or nil
end

--- Returns one line of `args` for each parameter. Values are worked out first, because lengths depend on them.
---@param benchmark table
---@param kernel table
---@return string[]
function array_args.all_lines(benchmark, kernel)
  local lines = {}
  benchmark.integer_args = {}
  for i, parameter in ipairs(kernel) do
    lines[i] = not line_maker(parameter.type) and value_args.value_line(benchmark, parameter)
  end
  for i, parameter in ipairs(kernel) do
    lines[i] = lines[i] or line_maker(parameter.type)(benchmark, parameter)
  end
  return lines
end

return array_args
