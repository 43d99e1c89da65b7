-- Parses and evaluates C's expressions: those of #if and array lengths, and the formulas that follow --global and
-- --arg.
--
-- A tree is { number = }, { name = }, { call =, operands... } or { op =, operands... }.
local literals = require "suite.literals"
local native = require "suite.native"

local c_expression = {}

--- The precedence of each binary operator. "**" is the power of typed formulas, and binds tighter than a unary
--- operator.
local LEVELS = {}
for level, operators in ipairs { "||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %", "", "**" } do
  for op in operators:gmatch("%S+") do
    LEVELS[op] = level
  end
end
local UNARY_LEVEL, MOST_TOKENS = 11, 4096
local CALLS = { min = math.min, max = math.max, ceil = math.ceil, floor = math.floor, sqrt = math.sqrt }

c_expression.LEVELS = LEVELS
c_expression.UNARY_LEVEL = UNARY_LEVEL
c_expression.CALLS = CALLS

--- Splits text into C's tokens, and ignores its line breaks.
---@param text string
---@return string[]
function c_expression.tokenize(text)
  local tokens = {}
  for _, line in ipairs(native.lex_c(text)) do
    table.move(line, 1, #line, #tokens + 1, tokens)
  end
  return tokens
end

---@param token string?
---@return boolean
function c_expression.is_name(token)
  return token ~= nil and token:find("^[%a_][%w_]*$") ~= nil
end

--- A token such as "16@TILE" is a number that came from that tuning define.
local function parse_leaf(token)
  if c_expression.is_name(token) then return { name = token } end
  local digits, axis = token:match("^([^@]*)@?(.*)$")
  local whole, size = literals.parse_integer(digits)
  local number = whole and size >= 2 ^ 63 and literals.exact_integer(whole, size) ~= whole and size
    or literals.parse_c_number(digits)
  if not number or number - number ~= 0 then return nil end
  return { number = number, whole = whole, axis = axis ~= "" and axis or nil }
end

--- Returns the tree of all the tokens, or nil if they are not one expression.
---@param tokens string[]
---@return table?
function c_expression.parse(tokens)
  local at, choice, binary = 1, nil, nil
  local function expect(token)
    at = at + (tokens[at] == token and 1 or error("no " .. token))
  end
  local function operand()
    local token = tokens[at]
    at = at + 1
    if token:find("^[-+!~]$") then return { op = token, binary(UNARY_LEVEL) } end
    local tree = token == "(" and choice() or assert(parse_leaf(token))
    if token ~= "(" and tree.name and tokens[at] == "(" then
      tree = { call = token }
      repeat
        at = at + 1
        tree[#tree + 1] = choice()
      until tokens[at] ~= ","
      expect(")")
    elseif token == "(" then
      expect(")")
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
    expect("?")
    local chosen = choice()
    expect(":")
    return { op = "?", tree, chosen, choice() }
  end
  local is_parsed, tree = pcall(#tokens <= MOST_TOKENS and choice or error)
  return is_parsed and at > #tokens and tree or nil
end

local function to_number(truth)
  return truth and 1 or 0
end

local UNARY = {
  ["-"] = function(a)
    return -a
  end,
  ["+"] = function(a)
    return a
  end,
  ["!"] = function(a)
    return to_number(a == 0)
  end,
  ["~"] = function(a)
    return ~a
  end,
}
local BINARY = {
  ["||"] = function(a, b)
    return to_number(a ~= 0 or b ~= 0)
  end,
  ["&&"] = function(a, b)
    return to_number(a ~= 0 and b ~= 0)
  end,
  ["|"] = function(a, b)
    return a | b
  end,
  ["^"] = function(a, b)
    return a ~ b
  end,
  ["&"] = function(a, b)
    return a & b
  end,
  ["=="] = function(a, b)
    return to_number(a == b)
  end,
  ["!="] = function(a, b)
    return to_number(a ~= b)
  end,
  ["<"] = function(a, b)
    return to_number(a < b)
  end,
  [">"] = function(a, b)
    return to_number(a > b)
  end,
  ["<="] = function(a, b)
    return to_number(a <= b)
  end,
  [">="] = function(a, b)
    return to_number(a >= b)
  end,
  ["<<"] = function(a, b)
    return a << b
  end,
  [">>"] = function(a, b)
    return a >> b
  end,
  ["+"] = function(a, b)
    return a + b
  end,
  ["-"] = function(a, b)
    return a - b
  end,
  ["*"] = function(a, b)
    return a * b
  end,
  ["%"] = function(a, b)
    return b == 0 and 0 or a % b
  end,
  ["/"] = function(a, b, is_real)
    return b == 0 and 0 or is_real and a / b or a // b
  end,
  ["**"] = function(a, b)
    local is_whole = math.type(a) == "integer" and math.type(b) == "integer" and b >= 0 and math.abs(a ^ b) < 2 ^ 63
    return is_whole and literals.integer_power(a, b) or math.tointeger(a ^ b) or a ^ b
  end,
  ["?"] = function(a, b, _, c)
    return a ~= 0 and b or c
  end,
}

--- Whether a division among the tree's operands keeps its fraction, as it does inside ceil(), floor() and sqrt().
---@param tree table
---@param is_real boolean?
---@return boolean
function c_expression.is_real_inside(tree, is_real)
  return is_real or tree.call ~= nil and tree.call ~= "min" and tree.call ~= "max"
end

local function evaluate_tree(tree, values, is_real)
  if #tree == 0 then
    local value = tree.number or values[tree.name]
    return type(value) == "string" and literals.parse_c_number(value) or value + 0
  end
  local operands = {}
  for i, branch in ipairs(tree) do
    operands[i] = evaluate_tree(branch, values, c_expression.is_real_inside(tree, is_real))
  end
  if tree.call then return CALLS[tree.call](table.unpack(operands)) end
  return #tree == 1 and UNARY[tree.op](operands[1]) or BINARY[tree.op](operands[1], operands[2], is_real, operands[3])
end

--- Returns the tree's value, or nil if `values` lacks one of its names.
---@param tree table
---@param values table?
---@param is_real boolean? otherwise `/` drops the fraction
---@return number?
function c_expression.evaluate(tree, values, is_real)
  local has_value, number = pcall(evaluate_tree, tree, values or {}, is_real)
  return has_value and number - number == 0 and number or nil
end

local WRAPPING = { ["+"] = true, ["-"] = true, ["*"] = true, ["**"] = true, ["<<"] = true }

--- Returns the value modulo 2^64, and the approximate true value.
local function wrapped_value(tree)
  if #tree ~= 2 or not WRAPPING[tree.op] then
    local number = tree.number or c_expression.evaluate(tree)
    return assert(tree.whole or math.tointeger(number)), number + 0.0
  end
  local a, size_a = wrapped_value(tree[1])
  local b, size_b = wrapped_value(tree[2])
  if tree.op == "<<" then return a << b, size_a * 2 ^ size_b end
  if tree.op == "**" then return literals.integer_power(a, assert(b >= 0 and b)), size_a ^ size_b end
  return BINARY[tree.op](a, b), BINARY[tree.op](size_a, size_b)
end

--- Evaluates a tree of integers to its last digit, in the form of literals.exact_integer. Returns nil for other trees.
---@param tree table
---@return number|string|nil
function c_expression.evaluate_exactly(tree)
  local has_value, whole, size = pcall(wrapped_value, tree)
  return has_value and (literals.exact_integer(whole, size) or math.abs(size) >= 2 ^ 64 and size) or nil
end

--- Returns a copy in which each leaf is replaced, unless `replace` returns nil for it.
---@param tree table
---@param replace function
---@return table
function c_expression.map_leaves(tree, replace)
  if #tree == 0 then return replace(tree) or tree end
  local copy = { op = tree.op, call = tree.call }
  for i, branch in ipairs(tree) do
    copy[i] = c_expression.map_leaves(branch, replace)
  end
  return copy
end

--- Returns the set of names in the trees.
---@param trees table[]
---@return table<string, true>
function c_expression.names_in(trees)
  local names = {}
  c_expression.map_leaves({ {}, table.unpack(trees) }, function(found)
    names[found.name or 0] = found.name and true
  end)
  return names
end

return c_expression
