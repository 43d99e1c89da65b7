-- Writes values, and the trees of c_expression.lua, as Lua source.
local array_data = require "suite.array_data"
local c_expression = require "suite.c_expression"
local paths = require "suite.generate.paths"
local literals = require "suite.literals"
local native = require "suite.native"

local to_lua = {}

local LEVELS, UNARY_LEVEL = c_expression.LEVELS, c_expression.UNARY_LEVEL

---@param value number|string|boolean
---@return string
function to_lua.value(value)
  if type(value) == "string" then return (("%q"):format(value):gsub("\n", "n")) end
  if math.type(value) == "integer" and value >= 65536 and value & value - 1 == 0 then
    return ("1 << %.0f"):format(math.log(value, 2))
  end
  if value ~= value or value == math.huge then return value ~= value and "(0 / 0)" or "math.huge" end
  if value == math.mininteger then return "math.mininteger" end
  return math.type(value) == "float" and (native.value_text(value):gsub("^%-?%d+$", "%0.0")) or tostring(value)
end

--- Writes a define's value. A number that must keep its spelling is wrapped in literal().
---@param value number|string|boolean
---@return string
function to_lua.define(value)
  return (type(value) == "string" and literals.parse_c_number(value) and "literal(%s)" or "%s"):format(
    to_lua.value(value)
  )
end

local KEYWORDS = " and end false function in local nil not or repeat then true until elseif "

--- Writes `name` as a key in a table constructor.
---@param name string
---@return string
function to_lua.key(name)
  return KEYWORDS:find(" " .. name .. " ", 1, true) and ("[%q]"):format(name) or name
end

--- Writes `name` as a field of p.
---@param name string
---@return string
function to_lua.field(name)
  return (("p." .. to_lua.key(name)):gsub("%.%[", "["))
end

local LUA_WORDS = { ["||"] = "or", ["&&"] = "and", ["!="] = "~=", ["^"] = "~", ["**"] = "^" }

local function is_condition(tree)
  return tree.op == "!"
    or #tree == 2 and tree.op and (LEVELS[tree.op] <= 2 or LEVELS[tree.op] == 6 or LEVELS[tree.op] == 7)
end

local function bracketed(tree, is_real, least)
  local text = to_lua.number(tree, is_real)
  local level = #tree == 2 and LEVELS[tree.op]
    or text:find("^[-~]") and UNARY_LEVEL
    or tree.number and text:find(" ") and 0
  return level and level < least and "(" .. text .. ")" or text
end

--- Writes an expression that is true or false.
---@param tree table
---@return string
function to_lua.condition(tree)
  if tree.name then return ("(%s or 0) ~= 0"):format(to_lua.number(tree)) end
  if not is_condition(tree) then return bracketed(tree, false, 8) .. " ~= 0" end
  if tree.op == "!" then return "not (" .. to_lua.condition(tree[1]) .. ")" end
  local sides = {}
  for i, side in ipairs(tree) do
    sides[i] = LEVELS[tree.op] > 2 and bracketed(side, false, 8)
      or (side.op == "||" and "(%s)" or "%s"):format(to_lua.condition(side))
  end
  return table.concat(sides, " " .. (LUA_WORDS[tree.op] or tree.op) .. " ")
end

--- Writes an expression that gives a number. Names become fields of p, except a leaf that `is_index`.
---@param tree table
---@param is_real boolean? otherwise a division drops its fraction
---@return string
function to_lua.number(tree, is_real)
  local exact = not is_real and c_expression.evaluate_exactly(tree)
  if literals.is_huge_integer(exact) then return ("0x%X"):format((literals.parse_integer(exact))) end
  if math.type(exact) == "integer" and math.abs(exact + 0.0) > 2 ^ 53 then return to_lua.value(exact) end
  if #tree == 0 then
    return tree.number and to_lua.value(tree.number) or tree.is_index and "i" or to_lua.field(tree.name)
  end
  if is_condition(tree) then return "((" .. to_lua.condition(tree) .. ") and 1 or 0)" end
  if tree.op == "?" then
    return ("((%s) and %s or %s)"):format(
      to_lua.condition(tree[1]),
      to_lua.number(tree[2], is_real),
      to_lua.number(tree[3], is_real)
    )
  elseif tree.call then
    local operands = {}
    for i, branch in ipairs(tree) do
      operands[i] = to_lua.number(branch, c_expression.is_real_inside(tree, is_real))
    end
    return ("math.%s(%s)"):format(tree.call, table.concat(operands, ", "))
  elseif #tree == 1 then
    return (tree.op == "+" and "" or tree.op) .. bracketed(tree[1], is_real, UNARY_LEVEL + 1)
  end
  local level, word = LEVELS[tree.op], tree.op == "/" and not is_real and "//" or LUA_WORDS[tree.op] or tree.op
  local text = ("%s %s %s"):format(
    bracketed(tree[1], is_real, tree.op == "**" and level + 1 or level),
    word,
    bracketed(tree[2], is_real, level + 1)
  )
  return tree.op == "**" and not is_real and "math.floor(" .. text .. ")" or text
end

--- Writes a number, or { x, y }.
---@param trees table[]
---@return string
function to_lua.extents(trees)
  local texts = {}
  for i, tree in ipairs(trees) do
    texts[i] = to_lua.number(tree)
  end
  return #texts == 1 and texts[1] or "{ " .. table.concat(texts, ", ") .. " }"
end

--- Writes the call that reads a data file.
---@param name string as typed
---@return string
function to_lua.data_file(name)
  return ("%s(%s)"):format(array_data.file_kind(name), to_lua.value(paths.relative(name)))
end

return to_lua
