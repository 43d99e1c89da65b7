-- The names that formulas use: sizes, defines, other axes, and arguments that stand for a formula.
-- `job` holds the flags and the source; a `draft` holds what is worked out for one kernel.
local H = ...
local D = H.draft

local MOST_POINTS, MOST_ALIASES = 4096, 64
D.SIZE_NAMES = { { "n" }, { "width", "height" }, { "width", "height", "depth" } }
local ALWAYS_SIZES = { n = true, width = true, height = true, depth = true }

--- Every combination of the axes named, or an even spread of them; the other axes have their first value.
function D.points(axes, names)
  local points, count = {}, 1.0
  for _, name in ipairs(names) do count = count * #axes[name] end
  for step = 0, math.min(count, MOST_POINTS) - 1 do
    local point, index = {}, count > MOST_POINTS and (count - 1) * step // (MOST_POINTS - 1) or step
    for name, values in pairs(axes) do point[name] = values[1] end
    for _, name in ipairs(names) do
      point[name], index = axes[name][math.tointeger(index % #axes[name]) + 1], index // #axes[name]
    end
    points[#points + 1] = point
  end
  return points
end

--- Whether `test` holds for the trees' values at every size and configuration.
function D.always(draft, trees, test)
  local axes, used = H.merge(draft.sizes, draft.tune, draft.params), {}
  for _, name in ipairs(H.keys(D.names_in(trees))) do used[#used + 1] = axes[name] and name end
  for _, point in ipairs(D.points(axes, used)) do
    local values = {}
    for i, tree in ipairs(trees) do
      values[i] = D.evaluate(tree, point)
      if not values[i] then return false end
    end
    if not test(table.unpack(values)) then return false end
  end
  return true
end

--- Notes a flag that is needed; all are asked for in one message.
function D.lack(draft, what, flag)
  if not draft.lacks[flag] then table.insert(draft.lacks, { what = what, flag = flag }) end
  draft.lacks[flag] = true
end

local function constants_of(text, is_real)
  local values = {}
  for i, piece in ipairs(D.split(text, ",")) do
    local tree = D.formula(piece)
    values[i] = tree and (not is_real and D.exact(tree) or D.evaluate(tree, nil, is_real))
    if not values[i] then return nil end
  end
  return values
end

--- A whole number given by --arg is a size, since it may change the work; so is any list of values.
local function name_arguments(job, draft, parameters)
  for name, text in pairs(job.args) do
    local kind = parameters[name]
    if D.is_name(name) and (not kind or not kind.is_pointer and H.scalars[kind.name or ""]) then
      local is_real = kind and H.scalars[kind.name].epsilon > 0
      local values = constants_of(text, is_real)
      for _, value in ipairs(kind and not is_real and values or {}) do
        if not (H.is_huge(value) or math.tointeger(value)) then
          H.refuse(nil, "--arg %s=%s: '%s' is a whole number%s", name, text, name,
            value % 1 == 0 and " of at most 64 bits" or "")
        end
      end
      draft.given[name] = values and (#values > 1 or not is_real) and values or nil
      draft.aliases[name] = not draft.given[name] and D.formula(text) or nil
      draft.sizes[name] = kind and draft.given[name]
    end
  end
end

function D.name_all(job, kernel)
  local draft = { job = job, kernel = kernel, clues = D.clues(kernel), sizes = {}, tune = {}, params = {}, given = {},
                  aliases = {}, spare = {}, lacks = {}, structs = {}, fillings = {}, guessed = {} }
  local parameters = {}
  for _, parameter in ipairs(kernel) do parameters[parameter.name] = parameter.type end
  name_arguments(job, draft, parameters)
  for name, values in pairs(job.sets) do
    if parameters[name] or ALWAYS_SIZES[name] or draft.given[name] then
      for _, value in ipairs(values) do H.require_number(name, value) end
      draft.given[name], draft.aliases[name] = values, nil
      draft.sizes[name] = parameters[name] and values
    elseif job.defines[name] then
      draft.tune[name] = job.defines[name]
    elseif name ~= "local_size" then
      draft.spare[name] = values
    end
  end
  return draft
end

--- Whether --set NAME is a define: the source has the word, and it is no size.
function D.is_define(job, name, parameter_names)
  return job.source.words[name] and not (ALWAYS_SIZES[name] or parameter_names[name] or job.args[name])
end

local function is_known(draft, name)
  return draft.sizes[name] or draft.given[name] or draft.tune[name] or draft.spare[name] or draft.aliases[name]
    or draft.job.macro_tree(name)
end

--- The tree with only sizes and axes left as names. Each one that it uses becomes part of the suite.
function D.resolve(draft, tree, flag, depth)
  if (depth or 0) > MOST_ALIASES then H.refuse(nil, "%s: its formula depends on itself", flag) end
  return D.map(tree, function(found)
    local name = found.name
    if not name or found.is_index then return found.axis and draft.tune[found.axis] and { name = found.axis } end
    draft.job.used[name] = true
    if draft.aliases[name] then return D.resolve(draft, draft.aliases[name], flag, (depth or 0) + 1) end
    draft.sizes[name], draft.params[name] = draft.sizes[name] or draft.given[name], draft.spare[name]
    if draft.sizes[name] or draft.tune[name] or draft.params[name] then return nil end
    local macro = draft.job.macro_tree(name)
    if macro then return D.resolve(draft, macro, flag, (depth or 0) + 1) end
    local is_define = draft.job.source.words[name] and (name:find("^%u[%u%d_]+$") or flag:find("^%-%-local"))
    D.lack(draft, ("'%s' in %s"):format(name, flag), (is_define and "--set %s=V1,V2" or "--arg %s=NUMBER"):format(name))
    return { number = 1 }
  end)
end

--- The formula that follows `flag`, resolved.
function D.read(draft, text, flag)
  local tree = D.formula(text)
  if not tree then H.refuse(nil, "%s: '%s' is no number or formula, such as 1024, 2^20 or n/VEC", flag, text) end
  return D.resolve(draft, tree, flag)
end

--- "4096x4096" and "TILExTILE" are two words with an x between them, but "block_x" is one.
local function split_word(draft, word)
  local function is_whole(part) return is_known(draft, part) or part:find("^%d*$") or part:find("^%d+[eE]%d+$") end
  if is_whole(word) then return word end
  for left, right in word:gmatch("()[xX]()") do
    local tail = is_whole(word:sub(1, left - 1)) and split_word(draft, word:sub(right))
    if tail then return word:sub(1, left - 1) .. "," .. tail end
  end
  return word:find("^%d+[xX]") and (word:gsub("[xX]", ",", 1)) or nil
end

--- The formulas of "4096x4096" or "n/VEC,m", one a dimension.
function D.read_extents(draft, text, flag)
  local extents = {}
  local commas = text:gsub("×", " x "):gsub("[%w_]+", function(word) return split_word(draft, word) end)
  for i, piece in ipairs(D.split(commas, ",")) do extents[i] = D.read(draft, piece, flag) end
  if #extents > 3 then H.refuse(nil, "%s: a size has at most three dimensions", flag) end
  for _, extent in ipairs(extents) do
    local number = D.evaluate(extent)
    if number and #draft.lacks == 0 and (number < 1 or not math.tointeger(number)) then
      H.refuse(nil, "%s: a size is a whole number, 1 or more, not %s", flag, number)
    end
  end
  return extents
end

function D.product(trees)
  local product = trees[1]
  for i = 2, #trees do product = { op = "*", product, trees[i] } end
  return product
end

--- As Lua source: a number, or { x, y }.
function D.extents_lua(trees)
  local texts = {}
  for i, tree in ipairs(trees) do texts[i] = D.lua(tree) end
  return #texts == 1 and texts[1] or "{ " .. table.concat(texts, ", ") .. " }"
end
