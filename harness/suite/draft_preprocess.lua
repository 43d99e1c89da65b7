-- Enough of the C preprocessor to find a kernel's parameters without a driver, whose context can cost seconds.
-- Includes are in place already. The driver's own view is checked before any launch.
local H = ...
local D = H.draft

local MOST_TOKENS = 1 << 22
local PREDEFINED = {
  __OPENCL_VERSION__ = "120", __OPENCL_C_VERSION__ = "120", __ENDIAN_LITTLE__ = "1", __IMAGE_SUPPORT__ = "1",
  CL_VERSION_1_0 = "100", CL_VERSION_1_1 = "110", CL_VERSION_1_2 = "120", CL_VERSION_2_0 = "200",
  CL_VERSION_3_0 = "300",
}
local ZEROS = setmetatable({}, { __index = function() return 0 end })

--- The source as lists of tokens, one a line; every name in it; the extensions that it asks about; and the
--- first include that was not found.
function D.read_lines(text)
  local source, in_comment, line = { words = {}, extensions = {}, defined = {} }, false, nil
  text = text:gsub("\r\n?", "\n"):gsub("\\[ \t]*\n", ""):gsub("\u{A0}", " ")
  for piece in (text .. "\n"):gmatch("([^\n]*)\n") do
    local tokens, ends_in_comment = D.tokens(piece, in_comment)
    if not in_comment then
      line = { takes_arguments = piece:find("^%s*#%s*define%s+[%w_]+%(") ~= nil }
      source[#source + 1] = line
    end
    for _, token in ipairs(tokens) do
      line[#line + 1] = token
      source.words[token], source.has_pasting = D.is_name(token) or nil, source.has_pasting or token == "##"
      if line[1] == "#" and token:find("^cl_") and line[2]:find("if") then source.extensions[token] = true end
    end
    if line[1] == "#" and line[2] == "include" then
      source.lost_include = source.lost_include or table.concat(line, "", 3)
    end
    if line[1] == "#" and line[3] and (line[2] == "define" or line[2] == "undef") then
      source.defined[line[3]] = true
    end
    in_comment = ends_in_comment
  end
  return source
end

local function plain(token)
  return (token:gsub("^([^\"'@]+)@.*", "%1"))
end

local function read_arguments(macro, take)
  local arguments, depth = { {} }, 0
  for token in take do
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
      if joins then tokens[#tokens] = plain(tokens[#tokens]) .. plain(given[1]) end
      table.move(given, joins and 2 or 1, #given, #tokens + 1, tokens)
      is_left_empty = #given == 0 and (is_left_empty or not is_pasted)
    end
  end
  return tokens
end

--- Appends to `out`. A macro lies on the stack under its own tokens, and does not expand until they are read.
function expand(state, tokens, out)
  local stack = {}
  local function push(list)
    state.token_count = state.token_count + #list
    if state.token_count > MOST_TOKENS then H.refuse(nil, "it expands to more than %d tokens", MOST_TOKENS) end
    for i = #list, 1, -1 do stack[#stack + 1] = list[i] end
  end
  local function peek()
    while type(stack[#stack]) == "table" do state.active[table.remove(stack)] = nil end
    return stack[#stack]
  end
  local function take() return peek() and table.remove(stack) end
  push(tokens)
  out = out or {}
  for token in take do
    local macro = state.macros[token]
    if macro and not state.active[macro] and (not macro.parameters or peek() == "(") then
      local replacement = substitute(state, macro, macro.parameters and take() and read_arguments(macro, take))
      stack[#stack + 1], state.active[macro] = macro, true
      push(replacement)
    else
      out[#out + 1] = token
    end
  end
  return out
end

local function define(line)
  local macro, at, count = { parameters = line.takes_arguments and {} or nil }, 4, 1
  while macro.parameters and line[at - 1] ~= ")" and line[at] do
    count = count + (line[at] == "," and 1 or 0)
    if line[at] == "." or D.is_name(line[at]) then
      macro.parameters[line[at] == "." and "__VA_ARGS__" or line[at]] = count
    end
    at = at + 1
  end
  return table.move(line, at, #line, 1, macro)
end

local function holds(state, line)
  if line[2]:find("def$") then return (state.macros[line[3] or ""] ~= nil) ~= (line[2]:find("ndef$") ~= nil) end
  local tokens, at = {}, 3
  while line[at] do
    local skipped = line[at] ~= "defined" and 0 or line[at + 1] == "(" and 3 or 1
    tokens[#tokens + 1] = skipped == 0 and line[at] or state.macros[line[at + (skipped + 1) // 2] or ""] and "1" or "0"
    at = at + skipped + 1
  end
  local tree = D.parse(expand(state, tokens))
  return tree ~= nil and (D.evaluate(tree, ZEROS) or 0) ~= 0
end

--- Each open #if is "on", "waiting" for its branch, or "done".
local function follow_condition(state, open, line)
  local word, now = line[2], open[#open]
  if word:find("^if") then
    open[#open + 1] = now ~= "on" and "done" or holds(state, line) and "on" or "waiting"
  elseif word:find("^el") and #open > 1 then
    open[#open] = now ~= "waiting" and "done" or (word == "else" or holds(state, line)) and "on" or "waiting"
  elseif word == "endif" and #open > 1 then
    open[#open] = nil
  end
end

--- Whether a line before the #undef has its name, other than to ask whether it is defined.
local function is_used_before(source, undef)
  for _, line in ipairs(source) do
    if line == undef then return false end
    for _, token in ipairs(line[1] == "#" and line[2] == "ifdef" and {} or line) do
      if token == undef[3] then return true end
    end
  end
end

--- The tokens that the compiler would see. `defines` maps a name to its text. Beside them: `overruled`, the defines
--- that the source redefines, and `tree_of(name)`, a macro's expression or nil.
function D.preprocess(source, defines)
  local state = { macros = {}, active = {}, token_count = 0 }
  local open, pending, out = { "on" }, {}, { overruled = {} }
  for name, text in pairs(H.merge(PREDEFINED, defines)) do
    state.macros[name] = text:find("^[%d.]+@") and { text } or D.tokens(text)
    state.macros[name].is_given = true
  end
  for _, line in ipairs(source) do
    local is_on = open[#open] == "on"
    if line[1] ~= "#" then
      if is_on then table.move(line, 1, #line, #pending + 1, pending) end
    elseif is_on and line[3] and (line[2] == "define" or line[2] == "undef") then
      expand(state, pending, out)
      if (state.macros[line[3]] or {}).is_given and (line[2] == "define" or not is_used_before(source, line)) then
        out.overruled[line[3]] = true
      end
      pending, state.macros[line[3]] = {}, line[2] == "define" and define(line) or nil
    elseif line[2] then
      follow_condition(state, open, line)
    end
  end
  function out.tree_of(name) return state.macros[name] and D.parse(expand(state, { name })) end
  return expand(state, pending, out)
end
