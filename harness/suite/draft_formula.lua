-- C's expressions as trees: those of #if and of array lengths, and the formulas that follow --global and --arg.
-- A tree is { number = }, { name = }, { call =, operands... } or { op =, operands... }.
local H = ...
local D = H.draft

local LEVELS = {}
for level, operators in ipairs { "||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %", "", "**" } do
  for op in operators:gmatch("%S+") do LEVELS[op] = level end
end
local UNARY_LEVEL, MOST_TOKENS = 11, 4096
local PAIRS = { ["##"] = true, ["->"] = true }
local CALLS = { min = math.min, max = math.max, ceil = math.ceil, floor = math.floor, sqrt = math.sqrt }

local function quoted_token(text, at)
  local quote, to = text:sub(at, at), at + 1
  while to <= #text and text:sub(to, to) ~= quote do to = to + (text:sub(to, to) == "\\" and 2 or 1) end
  return to <= #text and text:sub(at, to) or quote
end

--- The tokens of one line, and whether it ends inside a comment.
---@return string[], boolean
function D.tokens(text, in_comment)
  local tokens, at = {}, text:find("%S")
  while at do
    local pair = text:sub(at, at + 1)
    if in_comment or pair == "/*" then
      local _, last = text:find("*/", in_comment and at or at + 2, true)
      if not last then return tokens, true end
      at, in_comment = last + 1, false
    elseif pair == "//" then
      break
    else
      local token = text:match("^%d[%d.]*[eE][+-]%w+", at) or text:match("^%.?%d[%w.]*", at)
        or text:match("^[%w_]+", at)
        or (LEVELS[pair] and pair ~= "**" or PAIRS[pair]) and pair
        or pair:find("^[\"']") and quoted_token(text, at) or pair:sub(1, 1)
      tokens[#tokens + 1], at = token, at + #token
    end
    at = text:find("%S", at)
  end
  return tokens, in_comment or false
end

function D.is_name(token)
  return token ~= nil and token:find("^[%a_][%w_]*$") ~= nil
end

--- A token such as "16@TILE" is a number that came from that tuning define.
local function leaf(token)
  if D.is_name(token) then return { name = token } end
  local digits, axis = token:match("^([^@]*)@?(.*)$")
  local whole, size = H.whole_literal(digits)
  local number = whole and size >= 2 ^ 63 and H.exact(whole, size) ~= whole and size or H.literal_value(digits)
  if not number or number - number ~= 0 then return nil end
  return { number = number, whole = whole, axis = axis ~= "" and axis or nil }
end

--- The tree of all the tokens, or nil where they are no expression.
function D.parse(tokens)
  local at, choice, binary = 1, nil, nil
  local function take(token)
    at = at + (tokens[at] == token and 1 or error("no " .. token))
  end
  local function operand()
    local token = tokens[at]
    at = at + 1
    if token:find("^[-+!~]$") then return { op = token, binary(UNARY_LEVEL) } end
    local tree = token == "(" and choice() or assert(leaf(token))
    if token ~= "(" and tree.name and tokens[at] == "(" then
      tree = { call = token }
      repeat
        at = at + 1
        tree[#tree + 1] = choice()
      until tokens[at] ~= ","
      take(")")
    elseif token == "(" then
      take(")")
    end
    return tree
  end
  function binary(least)
    local tree = operand()
    while (LEVELS[tokens[at]] or 0) >= least do
      local op = tokens[at]
      at = at + 1
      tree = { op = op, tree, binary(LEVELS[op] + (op == "**" and 0 or 1)) }
    end
    return tree
  end
  function choice()
    local tree = binary(1)
    if tokens[at] ~= "?" then return tree end
    take("?")
    local chosen = choice()
    take(":")
    return { op = "?", tree, chosen, choice() }
  end
  local is_parsed, tree = pcall(#tokens <= MOST_TOKENS and choice or error)
  return is_parsed and at > #tokens and tree or nil
end

local function flag(truth) return truth and 1 or 0 end

local UNARY = {
  ["-"] = function(a) return -a end, ["+"] = function(a) return a end,
  ["!"] = function(a) return flag(a == 0) end, ["~"] = function(a) return ~a end,
}
local BINARY = {
  ["||"] = function(a, b) return flag(a ~= 0 or b ~= 0) end, ["&&"] = function(a, b) return flag(a ~= 0 and b ~= 0) end,
  ["|"] = function(a, b) return a | b end, ["^"] = function(a, b) return a ~ b end,
  ["&"] = function(a, b) return a & b end,
  ["=="] = function(a, b) return flag(a == b) end, ["!="] = function(a, b) return flag(a ~= b) end,
  ["<"] = function(a, b) return flag(a < b) end, [">"] = function(a, b) return flag(a > b) end,
  ["<="] = function(a, b) return flag(a <= b) end, [">="] = function(a, b) return flag(a >= b) end,
  ["<<"] = function(a, b) return a << b end, [">>"] = function(a, b) return a >> b end,
  ["+"] = function(a, b) return a + b end, ["-"] = function(a, b) return a - b end,
  ["*"] = function(a, b) return a * b end,
  ["%"] = function(a, b) return b == 0 and 0 or a % b end,
  ["/"] = function(a, b, is_real) return b == 0 and 0 or is_real and a / b or a // b end,
  ["**"] = function(a, b)
    local is_whole = math.type(a) == "integer" and math.type(b) == "integer" and b >= 0 and math.abs(a ^ b) < 2 ^ 63
    return is_whole and H.whole_power(a, b) or math.tointeger(a ^ b) or a ^ b
  end,
  ["?"] = function(a, b, _, c) return a ~= 0 and b or c end,
}

--- Inside ceil() and its like, a division keeps its fraction.
local function is_real_inside(tree, is_real)
  return is_real or tree.call ~= nil and tree.call ~= "min" and tree.call ~= "max"
end

local function value_of(tree, values, is_real)
  if #tree == 0 then
    local value = tree.number or values[tree.name]
    return type(value) == "string" and H.literal_value(value) or value + 0
  end
  local operands = {}
  for i, branch in ipairs(tree) do operands[i] = value_of(branch, values, is_real_inside(tree, is_real)) end
  if tree.call then return CALLS[tree.call](table.unpack(operands)) end
  return #tree == 1 and UNARY[tree.op](operands[1]) or BINARY[tree.op](operands[1], operands[2], is_real, operands[3])
end

--- The number, or nil where a name has none in `values`. `/` drops the fraction unless `is_real`.
function D.evaluate(tree, values, is_real)
  local has_value, number = pcall(value_of, tree, values or {}, is_real)
  return has_value and number - number == 0 and number or nil
end

local WRAPPING = { ["+"] = true, ["-"] = true, ["*"] = true, ["**"] = true, ["<<"] = true }

--- The value modulo 2^64, and about what it is in truth.
local function wrapped_value(tree)
  if #tree ~= 2 or not WRAPPING[tree.op] then
    local number = tree.number or D.evaluate(tree)
    return assert(tree.whole or math.tointeger(number)), number + 0.0
  end
  local a, size_a = wrapped_value(tree[1])
  local b, size_b = wrapped_value(tree[2])
  if tree.op == "<<" then return a << b, size_a * 2 ^ size_b end
  if tree.op == "**" then return H.whole_power(a, assert(b >= 0 and b)), size_a ^ size_b end
  return BINARY[tree.op](a, b), BINARY[tree.op](size_a, size_b)
end

--- A formula of whole numbers alone, to its last digit, as H.exact gives it; else nil.
function D.exact(tree)
  local has_value, whole, size = pcall(wrapped_value, tree)
  return has_value and (H.exact(whole, size) or math.abs(size) >= 2 ^ 64 and size) or nil
end

--- A copy in which each leaf is what `replace` gives for it, or itself.
function D.map(tree, replace)
  if #tree == 0 then return replace(tree) or tree end
  local copy = { op = tree.op, call = tree.call }
  for i, branch in ipairs(tree) do copy[i] = D.map(branch, replace) end
  return copy
end

--- The set of names in the trees.
function D.names_in(trees)
  local names = {}
  D.map({ {}, table.unpack(trees) }, function(found) names[found.name or 0] = found.name and true end)
  return names
end

--- A value as Lua source.
function D.literal(value)
  if type(value) == "string" then return (("%q"):format(value):gsub("\n", "n")) end
  if math.type(value) == "integer" and value >= 65536 and value & value - 1 == 0 then
    return ("1 << %.0f"):format(math.log(value, 2))
  end
  if value ~= value or value == math.huge then return value ~= value and "(0 / 0)" or "math.huge" end
  if value == math.mininteger then return "math.mininteger" end
  return math.type(value) == "float" and (H.text_of(value):gsub("^%-?%d+$", "%0.0")) or tostring(value)
end

--- A define's value as Lua source.
function D.define_literal(value)
  return (type(value) == "string" and H.literal_value(value) and "literal(%s)" or "%s"):format(D.literal(value))
end

local KEYWORDS = " and end false function in local nil not or repeat then true until elseif "

--- `name` as the key of a table, and as a field of p.
function D.key(name)
  return KEYWORDS:find(" " .. name .. " ", 1, true) and ("[%q]"):format(name) or name
end

function D.field(name)
  return (("p." .. D.key(name)):gsub("%.%[", "["))
end

local LUA_WORDS = { ["||"] = "or", ["&&"] = "and", ["!="] = "~=", ["^"] = "~", ["**"] = "^" }

local function is_condition(tree)
  return tree.op == "!" or #tree == 2 and tree.op
    and (LEVELS[tree.op] <= 2 or LEVELS[tree.op] == 6 or LEVELS[tree.op] == 7)
end

local function bracketed(tree, is_real, least)
  local text = D.lua(tree, is_real)
  local level = #tree == 2 and LEVELS[tree.op] or text:find("^[-~]") and UNARY_LEVEL
    or tree.number and text:find(" ") and 0
  return level and level < least and "(" .. text .. ")" or text
end

--- Lua source that is true or false.
function D.condition(tree)
  if tree.name then return ("(%s or 0) ~= 0"):format(D.lua(tree)) end
  if not is_condition(tree) then return bracketed(tree, false, 8) .. " ~= 0" end
  if tree.op == "!" then return "not (" .. D.condition(tree[1]) .. ")" end
  local sides = {}
  for i, side in ipairs(tree) do
    sides[i] = LEVELS[tree.op] > 2 and bracketed(side, false, 8)
      or (side.op == "||" and "(%s)" or "%s"):format(D.condition(side))
  end
  return table.concat(sides, " " .. (LUA_WORDS[tree.op] or tree.op) .. " ")
end

--- Lua source that gives a number. Names are fields of p, apart from a leaf that `is_index`.
function D.lua(tree, is_real)
  local exact = not is_real and D.exact(tree)
  if H.is_huge(exact) then return ("0x%X"):format((H.whole_literal(exact))) end
  if math.type(exact) == "integer" and math.abs(exact + 0.0) > 2 ^ 53 then return D.literal(exact) end
  if #tree == 0 then return tree.number and D.literal(tree.number) or tree.is_index and "i" or D.field(tree.name) end
  if is_condition(tree) then return "((" .. D.condition(tree) .. ") and 1 or 0)" end
  if tree.op == "?" then
    return ("((%s) and %s or %s)"):format(D.condition(tree[1]), D.lua(tree[2], is_real), D.lua(tree[3], is_real))
  elseif tree.call then
    local operands = {}
    for i, branch in ipairs(tree) do operands[i] = D.lua(branch, is_real_inside(tree, is_real)) end
    return ("math.%s(%s)"):format(tree.call, table.concat(operands, ", "))
  elseif #tree == 1 then
    return (tree.op == "+" and "" or tree.op) .. bracketed(tree[1], is_real, UNARY_LEVEL + 1)
  end
  local level, word = LEVELS[tree.op], tree.op == "/" and not is_real and "//" or LUA_WORDS[tree.op] or tree.op
  local text = ("%s %s %s"):format(bracketed(tree[1], is_real, level + flag(tree.op == "**")), word,
    bracketed(tree[2], is_real, level + 1))
  return tree.op == "**" and not is_real and "math.floor(" .. text .. ")" or text
end

local TYPED_WORDS = { ["^"] = "**", ["and"] = "&&", ["or"] = "||", ["not"] = "!" }

local NON_FINITE = { INFINITY = math.huge, INF = math.huge, HUGE_VAL = math.huge, HUGE_VALF = math.huge, NAN = 0 / 0 }

local function has_known_calls(tree)
  for _, branch in ipairs(tree) do
    if not has_known_calls(branch) then return false end
  end
  return not tree.call or CALLS[tree.call] ~= nil
end

--- A formula as it is typed after a flag, where ^ is a power; nil where it is none.
function D.formula(text)
  local tokens = D.tokens((text:gsub("//", "/"):gsub("%*%*", "^"):gsub("~=", "!=")))
  for i, token in ipairs(tokens) do tokens[i] = TYPED_WORDS[token] or token end
  local tree = D.parse(tokens)
  if not (tree and has_known_calls(tree)) then return nil end
  return D.map(tree, function(found) return found.name and NON_FINITE[found.name:upper()] and
    { number = NON_FINITE[found.name:upper()] } end)
end

--- The pieces of `text` between the `separator`s that are outside brackets.
function D.split(text, separator)
  local pieces, from, depth = {}, 1, 0
  for at, char in (text .. separator):gmatch("()([()" .. separator .. "])") do
    depth = depth + (char == "(" and 1 or char == ")" and -1 or 0)
    if char == separator and (depth == 0 or at > #text) then
      pieces[#pieces + 1], from = text:sub(from, at - 1):match("^%s*(.-)%s*$"), at + 1
    end
  end
  return pieces
end
