-- Finds the kernels of a preprocessed source, and follows their parameters' types through typedefs and structs.
-- A type is { name = } for OpenCL's own, { struct =, fields = }, or { unknown = "its name" }; `is_pointer`, `space`,
-- `is_const`, `access` and `counts` (of an array) are added where they apply.
local c_expression = require "suite.c_expression"
local native = require "suite.native"
local tables = require "suite.tables"

local declarations = {}

local CLOSERS = { ["("] = ")", ["["] = "]", ["{"] = "}" }
local QUALIFIERS = {
  global = { space = "global" },
  ["local"] = { space = "local" },
  constant = { space = "global", is_const = true, is_constant = true },
  const = { is_const = true },
  read_only = { access = "read" },
  write_only = { access = "write" },
  read_write = { access = "both" },
  unsigned = { is_unsigned = true },
  kernel = { is_kernel = true },
  typedef = { is_typedef = true },
  signed = {},
  private = {},
  volatile = {},
  restrict = {},
  static = {},
  inline = {},
  extern = {},
}

local function qualifier(token)
  return type(token) == "string" and QUALIFIERS[token:match("^__(%a+)_?_?$") or token]
end

--- Nests the tokens: what stands in brackets becomes a list whose `open` is the bracket.
local function nest_brackets(tokens)
  local stack = { {} }
  for _, token in ipairs(tokens) do
    local top = stack[#stack]
    if CLOSERS[token] then
      top[#top + 1] = { open = token }
      stack[#stack + 1] = top[#top]
    elseif token == CLOSERS[top.open] then
      stack[#stack] = nil
    else
      top[#top + 1] = token
    end
  end
  return stack[1]
end

--- The inverse of nest_brackets, for the contents of one group.
---@param group table
---@param tokens string[]? a list to append to
---@return string[]
function declarations.flatten(group, tokens)
  tokens = tokens or {}
  for _, item in ipairs(group) do
    tokens[#tokens + 1] = item.open or item
    if item.open then table.insert(declarations.flatten(item, tokens), CLOSERS[item.open]) end
  end
  return tokens
end

local function is_word(item)
  return type(item) == "string" and c_expression.is_name(item)
end

local function split_at(group, separator)
  local pieces = { {} }
  for _, item in ipairs(group) do
    if item == separator then
      pieces[#pieces + 1] = {}
    else
      table.insert(pieces[#pieces], item)
    end
  end
  if #pieces[#pieces] == 0 then pieces[#pieces] = nil end
  return pieces
end

local function evaluate_constant(scope, group)
  local tree = c_expression.parse(declarations.flatten(group))
  return tree and math.tointeger(c_expression.evaluate(tree, scope.constants) or 0.5) or false
end

--- Returns the items without their __attribute__s, and the operands of each attribute by its name.
local function without_attributes(items)
  local kept, attributes = {}, {}
  for i, item in ipairs(items) do
    if item.open and (items[i - 1] == "__attribute__" or items[i - 1] == "__attribute") then
      for _, attribute in ipairs(split_at(item[1] and item[1].open and item[1] or {}, ",")) do
        local operands = attribute[2] and attribute[2].open and attribute[2] or {}
        if is_word(attribute[1]) then attributes[attribute[1]:match("^_*(.-)_*$")] = split_at(operands, ",") end
      end
      kept[#kept] = nil
    elseif item.open and items[i - 1] == "_Pragma" then
      kept[#kept] = nil
    else
      kept[#kept + 1] = item
    end
  end
  return kept, attributes
end

local function is_builtin(name)
  return native.scalars[name:match("^(%a+)%d*$") or ""] ~= nil
    or name:find("^image%dd[%w_]*_t$")
    or name == "sampler_t"
    or name == "void"
end

local parse_declaration

local function enum_type(scope, body)
  local value = -1
  for _, entry in ipairs(split_at(body or {}, ",")) do
    value = entry[2] == "=" and evaluate_constant(scope, { table.unpack(entry, 3) }) or value + 1
    scope.constants[entry[1] or ""] = value
  end
  return { name = "int" }
end

local function struct_type(scope, tag, body, attributes)
  local struct = scope.types["struct " .. (tag or "")] or { struct = tag and "struct " .. tag or false, fields = {} }
  if tag then scope.types["struct " .. tag] = struct end
  for _, member in ipairs(split_at(body or {}, ";")) do
    local fields = parse_declaration(scope, member)
    table.move(fields, 1, #fields, #struct.fields + 1, struct.fields)
    struct.fields.has_unknown_layout = struct.fields.has_unknown_layout or #fields == 0 or fields.has_unknown_layout
  end
  if body then
    struct.fields.is_packed = attributes.packed ~= nil
    struct.fields.align = attributes.aligned and evaluate_constant(scope, attributes.aligned[1] or {})
  end
  return struct
end

--- Reads qualifiers and the type from the front of `items`. Returns the type, and where the names begin.
local function base_type(scope, items, attributes)
  local kind, found, at = {}, nil, 1
  while is_word(items[at]) do
    local word, is_last = items[at], not is_word(items[at + 1]) and items[at + 1] ~= "*"
    if word == "struct" or word == "enum" or word == "union" then
      local tag = not is_last and items[at + 1] or nil
      at = at + (tag and 1 or 0)
      local body = items[at + 1] and items[at + 1].open == "{" and items[at + 1] or nil
      at = at + (body and 1 or 0)
      found = word == "enum" and enum_type(scope, body)
        or word == "union" and { unknown = "a union" }
        or struct_type(scope, tag, body, attributes)
    elseif qualifier(word) then
      kind = tables.merge(kind, qualifier(word))
    elseif is_builtin(word) then
      found = word == "int" and found or { name = word }
    elseif found or is_last then
      break
    else
      found = scope.types[word] or { unknown = word }
    end
    at = at + 1
  end
  kind = tables.merge(found or { name = "int" }, kind)
  if kind.is_unsigned and kind.name then kind.name = kind.name:gsub("^u?", "u", 1) end
  return kind, at
end

--- Returns the { name =, type = } of each thing that a declaration declares.
function parse_declaration(scope, given)
  local items, attributes = without_attributes(given)
  local base, at = base_type(scope, items, attributes)
  local list = { is_typedef = base.is_typedef, has_unknown_layout = not base.struct and attributes.aligned ~= nil }
  base.is_typedef = nil
  for _, declarator in ipairs(split_at({ table.unpack(items, at) }, ",")) do
    local kind, name = tables.merge(base), nil
    for _, item in ipairs(declarator) do
      if item == "=" then break end
      if item == "*" then
        kind.is_pointer = true
      elseif item.open == "[" then
        kind.counts = { table.unpack(kind.counts or {}) }
        table.insert(kind.counts, evaluate_constant(scope, item))
      elseif item.open == "(" and item[1] == "*" then
        kind.is_pointer, name = true, is_word(item[#item]) and item[#item] or nil
      elseif is_word(item) and not qualifier(item) then
        name = item
      end
    end
    list[#list + 1] = name and { name = name, type = kind }
  end
  return list
end

local function parse_kernel(scope, given, body)
  local items, attributes = without_attributes(given)
  local name, parameters, is_kernel = items[#items - 1], items[#items], false
  for _, item in ipairs(items) do
    is_kernel = is_kernel or (qualifier(item) or {}).is_kernel
  end
  if not (is_kernel and is_word(name) and parameters.open == "(") then return nil end
  local kernel = { name = name, body = body }
  for i, extent in ipairs(attributes.reqd_work_group_size or {}) do
    kernel.required = kernel.required or {}
    kernel.required[i] = c_expression.parse(declarations.flatten(extent)) or false
  end
  for _, piece in ipairs(split_at(parameters, ",")) do
    local parameter = parse_declaration(scope, piece)[1]
    if parameter and parameter.type.counts then parameter.type.is_pointer = true end
    kernel[#kernel + 1] = parameter
  end
  return kernel
end

local function remember_types(scope, statement)
  local list = parse_declaration(scope, statement)
  for _, entry in ipairs(list.is_typedef and list or {}) do
    if entry.type.struct == false then entry.type.struct = entry.name end
    scope.types[entry.name] = entry.type
  end
end

--- Returns the kernels, in order and by name. Each is the list of its parameters, with its `name`, its `body`, and the
--- trees of its `required` work-group size.
---@param tokens string[]
---@return table
function declarations.find_kernels(tokens)
  local scope, kernels, statement = { types = {}, constants = {} }, {}, {}
  for _, item in ipairs(nest_brackets(tokens)) do
    local head = item.open == "{" and without_attributes(statement)
    if head and #head > 0 and head[#head].open == "(" then
      local kernel = parse_kernel(scope, statement, item)
      if kernel then
        kernels[#kernels + 1], kernels[kernel.name] = kernel, kernel
      end
      statement = {}
    elseif item == ";" then
      remember_types(scope, statement)
      statement = {}
    else
      statement[#statement + 1] = item
    end
  end
  return kernels
end

--- Returns a text that is equal for two kernels if their parameters are.
---@param parameters table?
---@param depth integer?
---@return string
function declarations.signature_text(parameters, depth)
  local words = {}
  for i, parameter in ipairs(parameters or {}) do
    local kind = parameter.type
    words[i] = ("%s %s %s %s %s %s"):format(
      parameter.name,
      kind.name,
      kind.space,
      kind.is_const,
      kind.counts and kind.counts[1],
      kind.is_pointer
    ) .. ((depth or 0) < 8 and declarations.signature_text(kind.fields, (depth or 0) + 1) or "")
  end
  return "(" .. table.concat(words, ",") .. ")"
end

return declarations
