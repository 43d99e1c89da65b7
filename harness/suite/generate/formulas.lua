-- Parses the formulas that are typed after flags such as --global and --arg, into the trees of c_expression.lua.
local c_expression = require "suite.c_expression"

local formulas = {}

local TYPED_WORDS = { ["^"] = "**", ["and"] = "&&", ["or"] = "||", ["not"] = "!" }

local NON_FINITE = { INFINITY = math.huge, INF = math.huge, HUGE_VAL = math.huge, HUGE_VALF = math.huge, NAN = 0 / 0 }

local function has_known_calls(tree)
  for _, branch in ipairs(tree) do
    if not has_known_calls(branch) then return false end
  end
  return not tree.call or c_expression.CALLS[tree.call] ~= nil
end

--- Parses a formula, in which ^ is a power. Returns nil if the text is not a formula.
---@param text string
---@return table?
function formulas.parse(text)
  local tokens = c_expression.tokenize((text:gsub("//", "/"):gsub("%*%*", "^"):gsub("~=", "!=")))
  for i, token in ipairs(tokens) do
    tokens[i] = TYPED_WORDS[token] or token
  end
  local tree = c_expression.parse(tokens)
  if not (tree and has_known_calls(tree)) then return nil end
  return c_expression.map_leaves(tree, function(found)
    return found.name and NON_FINITE[found.name:upper()] and { number = NON_FINITE[found.name:upper()] }
  end)
end

--- Splits `text` at each `separator` that is outside parentheses.
---@param text string
---@param separator string
---@return string[]
function formulas.split(text, separator)
  local pieces, from, depth = {}, 1, 0
  for at, char in (text .. separator):gmatch("()([()" .. separator .. "])") do
    depth = depth + (char == "(" and 1 or char == ")" and -1 or 0)
    if char == separator and (depth == 0 or at > #text) then
      pieces[#pieces + 1], from = text:sub(from, at - 1):match("^%s*(.-)%s*$"), at + 1
    end
  end
  return pieces
end

---@param trees table[]
---@return table
function formulas.product(trees)
  local product = trees[1]
  for i = 2, #trees do
    product = { op = "*", product, trees[i] }
  end
  return product
end

return formulas
