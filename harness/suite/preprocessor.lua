-- Enough of the C preprocessor to find a kernel's parameters without a driver, whose context can take seconds to
-- create. source.c has already put the includes in place. The driver's own view of the parameters is checked before any
-- launch.
local c_expression = require "suite.c_expression"
local errors = require "suite.errors"
local native = require "suite.native"
local tables = require "suite.tables"

local preprocessor = {}

local MOST_TOKENS = 1 << 22
local PREDEFINED = {
  __OPENCL_VERSION__ = "120",
  __OPENCL_C_VERSION__ = "120",
  __ENDIAN_LITTLE__ = "1",
  __IMAGE_SUPPORT__ = "1",
  CL_VERSION_1_0 = "100",
  CL_VERSION_1_1 = "110",
  CL_VERSION_1_2 = "120",
  CL_VERSION_2_0 = "200",
  CL_VERSION_3_0 = "300",
}
local ZEROS = setmetatable({}, {
  __index = function()
    return 0
  end,
})

--- Returns the source as a list of lines, each a list of tokens. The result also has three sets: `words` (every name),
--- `defined` (by #define or #undef) and `extensions` (those that an #if tests). `has_pasting` says whether ## occurs,
--- and `missing_include` is the first include that was not found.
---@param text string
---@return table
function preprocessor.read_source(text)
  local source = native.lex_c((text:gsub("\r\n?", "\n"):gsub("\u{A0}", " ")))
  source.words, source.extensions, source.defined = {}, {}, {}
  for _, line in ipairs(source) do
    local directive = line.is_directive and line[2] or ""
    for _, token in ipairs(line) do
      source.words[token], source.has_pasting = c_expression.is_name(token) or nil, source.has_pasting or token == "##"
      if token:find("^cl_") and directive:find("if") then source.extensions[token] = true end
    end
    if directive == "include" then
      source.missing_include = source.missing_include or table.concat(line, "", 3)
    elseif line[3] and (directive == "define" or directive == "undef") then
      source.defined[line[3]] = true
    end
  end
  return source
end

--- Turns a token such as "16@TILE" (see c_expression.lua) back into "16".
local function without_axis_mark(token)
  return (token:gsub("^([^\"'@]+)@.*", "%1"))
end

local function read_arguments(macro, next_token)
  local arguments, depth = { {} }, 0
  for token in next_token do
    if token == ")" and depth == 0 then break end
    depth = depth + (token == "(" and 1 or token == ")" and -1 or 0)
    if token == "," and depth == 0 and #arguments ~= macro.parameters.__VA_ARGS__ then
      arguments[#arguments + 1] = {}
    else
      table.insert(arguments[#arguments], token)
    end
  end
  return arguments
end

local expand

local function substitute(state, macro, arguments)
  local tokens, is_left_empty = {}, false
  for i, token in ipairs(macro) do
    local position, is_pasted = macro.parameters and macro.parameters[token], macro[i - 1] == "##"
    local given = position and (arguments[position] or {}) or { token }
    if position and macro[i - 1] == "#" then
      tokens[#tokens] = '""'
    elseif token ~= "##" then
      if position and not is_pasted and macro[i + 1] ~= "##" then given = expand(state, given) end
      local joins = is_pasted and given[1] and #tokens > 0 and not is_left_empty
      if joins then tokens[#tokens] = without_axis_mark(tokens[#tokens]) .. without_axis_mark(given[1]) end
      table.move(given, joins and 2 or 1, #given, #tokens + 1, tokens)
      is_left_empty = #given == 0 and (is_left_empty or not is_pasted)
    end
  end
  return tokens
end

--- Expands the tokens and appends them to `out`. A macro lies on the stack under its own tokens, so that it does not
--- expand again until they have been read.
function expand(state, tokens, out)
  local stack = {}
  local function push(list)
    state.token_count = state.token_count + #list
    if state.token_count > MOST_TOKENS then errors.raise(nil, "it expands to more than %d tokens", MOST_TOKENS) end
    for i = #list, 1, -1 do
      stack[#stack + 1] = list[i]
    end
  end
  local function peek()
    while type(stack[#stack]) == "table" do
      state.active[table.remove(stack)] = nil
    end
    return stack[#stack]
  end
  local function next_token()
    return peek() and table.remove(stack)
  end
  push(tokens)
  out = out or {}
  for token in next_token do
    local macro = state.macros[token]
    if macro and not state.active[macro] and (not macro.parameters or peek() == "(") then
      local replacement =
        substitute(state, macro, macro.parameters and next_token() and read_arguments(macro, next_token))
      stack[#stack + 1], state.active[macro] = macro, true
      push(replacement)
    else
      out[#out + 1] = token
    end
  end
  return out
end

local function read_macro(line)
  local macro, at, count = { parameters = line.has_parameters and {} or nil }, 4, 1
  while macro.parameters and line[at - 1] ~= ")" and line[at] do
    count = count + (line[at] == "," and 1 or 0)
    if line[at] == "." or c_expression.is_name(line[at]) then
      macro.parameters[line[at] == "." and "__VA_ARGS__" or line[at]] = count
    end
    at = at + 1
  end
  return table.move(line, at, #line, 1, macro)
end

local function condition_holds(state, line)
  if line[2]:find("def$") then return (state.macros[line[3] or ""] ~= nil) ~= (line[2]:find("ndef$") ~= nil) end
  local tokens, at = {}, 3
  while line[at] do
    local skipped = line[at] ~= "defined" and 0 or line[at + 1] == "(" and 3 or 1
    tokens[#tokens + 1] = skipped == 0 and line[at] or state.macros[line[at + (skipped + 1) // 2] or ""] and "1" or "0"
    at = at + skipped + 1
  end
  local tree = c_expression.parse(expand(state, tokens))
  return tree ~= nil and (c_expression.evaluate(tree, ZEROS) or 0) ~= 0
end

--- Each open #if is "on", "waiting" for its branch, or "done".
local function follow_condition(state, open, line)
  local word, now = line[2], open[#open]
  if word:find("^if") then
    open[#open + 1] = now ~= "on" and "done" or condition_holds(state, line) and "on" or "waiting"
  elseif word:find("^el") and #open > 1 then
    open[#open] = now ~= "waiting" and "done" or (word == "else" or condition_holds(state, line)) and "on" or "waiting"
  elseif word == "endif" and #open > 1 then
    open[#open] = nil
  end
end

--- Whether a line before the #undef uses its name, other than in an #ifdef.
local function is_used_before(source, undef)
  for _, line in ipairs(source) do
    if line == undef then return false end
    for _, token in ipairs(line.is_directive and line[2] == "ifdef" and {} or line) do
      if token == undef[3] then return true end
    end
  end
end

--- Returns the tokens that the compiler would see. The list also has `redefined`, the set of given defines that the
--- source overrides, and `macro_tree(name)`, which returns a macro's expression or nil.
---@param source table from read_source
---@param defines table<string, string>
---@return table
function preprocessor.preprocess(source, defines)
  local state = { macros = {}, active = {}, token_count = 0 }
  local open, pending, out = { "on" }, {}, { redefined = {} }
  for name, text in pairs(tables.merge(PREDEFINED, defines)) do
    state.macros[name] = text:find("^[%d.]+@") and { text } or c_expression.tokenize(text)
    state.macros[name].is_given = true
  end
  for _, line in ipairs(source) do
    local is_on = open[#open] == "on"
    if not line.is_directive then
      if is_on then table.move(line, 1, #line, #pending + 1, pending) end
    elseif is_on and line[3] and (line[2] == "define" or line[2] == "undef") then
      expand(state, pending, out)
      if (state.macros[line[3]] or {}).is_given and (line[2] == "define" or not is_used_before(source, line)) then
        out.redefined[line[3]] = true
      end
      pending, state.macros[line[3]] = {}, line[2] == "define" and read_macro(line) or nil
    elseif line[2] then
      follow_condition(state, open, line)
    end
  end
  function out.macro_tree(name)
    return state.macros[name] and c_expression.parse(expand(state, { name }))
  end
  return expand(state, pending, out)
end

--- Returns the text of each define in the build options, by name.
---@param options string
---@return table<string, string>
function preprocessor.defines_in_options(options)
  local fixed = {}
  for name, value in (" " .. options):gmatch("%s%-D%s*([%w_]+)(%S*)") do
    fixed[name] = value == "" and "1" or value:sub(2)
  end
  return fixed
end

return preprocessor
