-- The buffers, images, __local arrays and samplers of a kernel, from its signature and from --arg NAME=WORD:WORD.
local H = ...
local D = H.draft

local ROLES = { input = true, output = true, inout = true, scratch = true }
-- What OpenCL promises of __constant memory, and the size that a struct in it is taken to have at most.
local LEAST_CONSTANT_BYTES, LARGE_STRUCT_BYTES = 1 << 16, 256
local PIXELS = { f = "float4", h = "half4", i = "int4", ui = "uint4" }
local GROUP_ITEMS = { "p.local_size", "p.local_size[1] * p.local_size[2]",
  "p.local_size[1] * p.local_size[2] * p.local_size[3]" }

local function data_lua(draft, word, flag, is_real)
  local call, inside = word:match("^(%a+)%((.*)%)$")
  if word == "zeros" then return "0" end
  if call == "random" or call == "fill" then
    local operands = D.split(inside, ",")
    if #operands ~= (call == "fill" and 1 or 2) then
      H.refuse(nil, "%s: write random(LOW,HIGH) or fill(NUMBER)", flag)
    end
    for i, operand in ipairs(operands) do operands[i] = D.lua(D.read(draft, operand, flag), is_real) end
    return call == "fill" and operands[1] or "random(" .. table.concat(operands, ", ") .. ")"
  end
  local tree = D.formula(word)
  if not tree or not D.names_in { tree }.i then return nil end
  tree = D.map(tree, function(found) return found.name == "i" and { name = "i", is_index = true } end)
  return ("function(i) return %s end"):format(D.lua(D.resolve(draft, tree, flag), is_real))
end

--- Lua source that reads a data file, whose name is as typed.
function D.file_lua(name)
  return ("%s(%s)"):format(H.file_kind(name), D.literal(D.relative(name)))
end

--- Each word is a type, a role, a file, data or a length, which no two of them look like.
local function read_words(draft, parameter, wish, name)
  local text = draft.job.args[name]
  local flag = ("--arg %s=%s"):format(name, text)
  draft.job.used[name] = true
  for _, word in ipairs(text and D.split(text:gsub("^(%w+)%[(.-)%]", "%1:%2"), ":") or {}) do
    local facts = H.scalars[(wish.type or parameter.type.name or "float"):match("^%a+")]
    if H.scalars[word:match("^(%a+)%d*$") or ""] then
      wish.type = word
    elseif ROLES[word] then
      wish.role = word
    elseif word == "unordered" then
      wish.is_unordered = true
    elseif H.file_kind(word) then
      wish.file = D.file_lua(word)
    else
      local data = data_lua(draft, word, flag, not facts or facts.epsilon > 0)
      wish.data, wish.length = data or wish.data, not data and D.read_extents(draft, word, flag) or wish.length
    end
  end
  return wish
end

local function wish_for(draft, parameter)
  local is_shared = parameter.type.space ~= "local"
  return read_words(draft, parameter, is_shared and read_words(draft, parameter, {}, "*") or {}, parameter.name)
end

--- One element for each work-item, unless the kernel's whole-number arguments speak of more.
local function default_length(draft)
  local span, by_meaning, sides = draft.span, {}, {}
  for _, name in ipairs(H.keys(draft.wholes)) do
    local meaning = D.meaning(name)
    by_meaning[meaning or ""], sides[#sides + 1] = draft.wholes[name], meaning and draft.wholes[name]
  end
  local width, height = by_meaning.x or by_meaning.columns, by_meaning.y or by_meaning.rows
  local candidates = { span and D.product(span) }
  candidates[#candidates + 1] = by_meaning.count
  candidates[#candidates + 1] = width and height and D.product { width, height, by_meaning.z }
  for _, side in ipairs(span and #span == 2 and sides or {}) do
    for _, extent in ipairs(side ~= width and side ~= height and span or {}) do
      candidates[#candidates + 1] = D.product { side, extent }
    end
  end
  local length = candidates[1]
  for i = 2, #candidates do
    if not D.always(draft, { length, candidates[i] }, function(held, other) return held >= other end) then
      local is_larger = D.always(draft, { length, candidates[i] }, function(held, other) return held <= other end)
      length = is_larger and candidates[i] or { call = "max", length, candidates[i] }
    end
  end
  return span and length == candidates[1] and span or length and { length }
end

--- Whole numbers stay small, since they may be indices.
local function default_data(draft, scalar, length)
  if not scalar or H.scalars[scalar].epsilon > 0 then return "random(0, 1)" end
  local most = scalar == "char" and 127 or 255
  if not length or D.always(draft, { D.product(length) }, function(count) return count > most end) then
    return ("random(0, %d)"):format(most)
  end
  return ("random(0, math.min(%d, %s - 1))"):format(most, D.lua(D.product(length)))
end

local function plain(lua)
  return (lua:gsub("%f[%w_]p%.", ""):gsub("math%.", ""))
end

--- Where the type follows a define, all its variants get the same values, so that they can be compared.
local function made_up_data(draft, parameter, wish, kind)
  local coarsest = not wish.type and draft.coarsest[parameter.name]
  local data = wish.data or default_data(draft, coarsest or kind:match('"(%a+)'), wish.length)
  draft.fillings[parameter.name] = ("%s is %s"):format(parameter.name,
    data == "0" and "zeros" or plain(data:match("^function%(i%) return (.*) end$") or data))
  return coarsest and data:find("^random") and ("rounded(%q, %s)"):format(coarsest, data) or data
end

local function array_line(draft, parameter, wish, kind, role)
  local length = wish.length
  role = wish.role or role == "output" and (wish.data or wish.file) and "inout" or role
  if not length and not wish.file then
    D.lack(draft, ("the length of '%s'"):format(parameter.name), ("--arg %s=LENGTH"):format(parameter.name))
  end
  local words = { ("%q"):format(parameter.name), kind, length and D.extents_lua(length) or wish.file }
  if role ~= "output" and length then words[4] = wish.file or made_up_data(draft, parameter, wish, kind) end
  words[#words + 1] = wish.is_unordered and (role == "output" or role == "inout") and "{ unordered = true }" or nil
  return ("%s(%s),"):format(role, table.concat(words, ", "))
end

local function note_assumed(draft, parameter, length)
  local texts = {}
  for i, tree in ipairs(length or {}) do texts[i] = plain(D.lua(tree)) end
  draft.inferred[parameter.name] = ("%s[%s]"):format(parameter.name, table.concat(texts, " x "))
  return length
end

--- Where a define sets a vector's width, the array is counted in numbers, so that all widths share its data.
local function element_of(draft, parameter, wish)
  local widths = draft.widths[parameter.name]
  if wish.type then return ("%q"):format(wish.type) end
  if parameter.type.name == "void" then return '"uchar"' end
  if widths and parameter.type.name then
    return ("%q"):format(parameter.type.name:match("^%a+")), widths > 1 and widths
  end
  return D.type_lua(draft, parameter.type) or D.refuse_type(draft, parameter)
end

--- The length, or as much of it as fits the buffer's share of the device's __constant memory.
local function fitted_to_constant(draft, kind, length)
  local sharers, element_bytes = 0, H.type_bytes(kind:match('^"(%w+)"$')) or LARGE_STRUCT_BYTES
  for _, other in ipairs(draft.kernel) do sharers = sharers + (other.type.is_constant and 1 or 0) end
  local share = element_bytes * math.max(sharers, 1)
  if D.always(draft, { D.product(length) }, function(count) return count * share <= LEAST_CONSTANT_BYTES end) then
    return length
  end
  return { { call = "min", D.product(length), { op = "/", { name = "device.constant_bytes" }, { number = share } } } }
end

local function buffer_line(draft, parameter)
  local wish = wish_for(draft, parameter)
  local kind, widths = element_of(draft, parameter, wish)
  if not wish.length and not wish.file then
    local length = default_length(draft)
    if length and widths then length = { { op = "*", D.product(length), { number = widths } } } end
    if length and parameter.type.is_constant then length = fitted_to_constant(draft, kind, length) end
    wish.length, draft.guessed[parameter.name] = note_assumed(draft, parameter, length), true
  end
  return array_line(draft, parameter, wish, kind, parameter.type.is_const and "input" or "inout")
end

local function local_line(draft, parameter)
  local wish = wish_for(draft, parameter)
  local kind = wish.type and ("%q"):format(wish.type) or D.type_lua(draft, parameter.type)
    or D.refuse_type(draft, parameter)
  local has_auto = false
  for _, extents in ipairs(draft.locals) do has_auto = has_auto or extents == "auto" end
  if has_auto and not wish.length then
    D.lack(draft, ("the length of '%s', since the driver chooses the local size"):format(parameter.name),
      ("--arg %s=LENGTH"):format(parameter.name))
  elseif not wish.length then
    draft.inferred[parameter.name] = parameter.name .. "[local size]"
  end
  return ("local_array(%q, %s, %s),"):format(parameter.name, kind,
    wish.length and D.lua(D.product(wish.length)) or GROUP_ITEMS[#draft.global])
end

local function image_line(draft, parameter)
  local wish, name = wish_for(draft, parameter), parameter.type.name
  local dimensions, access = tonumber(name:match("^image(%d)d_t$"))
    or name == "image1d_buffer_t" and 1, parameter.type.access
  if not dimensions then H.refuse(nil, "'%s' is an %s, which clsweep cannot make", parameter.name, name) end
  local reading = draft.clues.pixels[parameter.name] or "f"
  local pixel = wish.type or PIXELS[reading] or "float4"
  local options = { name:find("buffer") and "buffer = true" }
  options[#options + 1] = #reading == 1 and reading ~= "i" and H.scalars[pixel:match("^%a+")].epsilon == 0
    and "normalized = true" or nil
  if wish.length and #wish.length ~= dimensions
    or not wish.length and not wish.file and #(draft.span or {}) ~= dimensions then
    D.lack(draft, ("the %d-D size of '%s'"):format(dimensions, parameter.name),
      ("--arg %s=%s"):format(parameter.name, table.concat({ "WIDTH", "HEIGHT", "DEPTH" }, "x", 1, dimensions)))
    wish.length = draft.global
  end
  wish.length = wish.length or not wish.file and note_assumed(draft, parameter, draft.span) or nil
  local kind = ("image(%q%s)"):format(pixel, #options > 0 and ", { " .. table.concat(options, ", ") .. " }" or "")
  return array_line(draft, parameter, wish, kind, access == "write" and "output" or access == "both" and "inout"
    or "input")
end

local function sampler_line(draft, parameter)
  local options, text = {}, draft.job.args[parameter.name]
  draft.job.used[parameter.name] = true
  for i, word in ipairs(text and D.split(text, ":") or {}) do
    options[i] = (word == "linear" or word == "normalized") and word .. " = true" or "address = " .. D.literal(word)
  end
  return ("sampler(%q, { %s }),"):format(parameter.name, #options > 0 and table.concat(options, ", ")
    or 'address = "edge"')
end

local function line_maker(kind)
  if kind.is_pointer then return kind.space == "local" and local_line or buffer_line end
  return kind.name == "sampler_t" and sampler_line or (kind.name or ""):find("^image") and image_line or nil
end

--- One line of `args` for each parameter. Values come first, since lengths follow them.
function D.arg_lines(draft, kernel)
  local lines = {}
  draft.wholes = {}
  for i, parameter in ipairs(kernel) do
    lines[i] = not line_maker(parameter.type) and D.value_line(draft, parameter)
  end
  for i, parameter in ipairs(kernel) do lines[i] = lines[i] or line_maker(parameter.type)(draft, parameter) end
  return lines
end
