-- The global and local sizes of a kernel file.
local H = ...
local D = H.draft

local EXAMPLES = { "1048576", "1024x1024", "128x128x64" }
local LOCAL_SIZES = {
  "auto,8,16,32,64,128,256,512,1024",
  "auto,4x4,8x4,8x8,16x4,16x8,16x16,32x1,32x2,32x4,32x8,32x16,32x32,64x1,64x4,128x1,128x2,256x1",
  "auto,4x4x4,8x4x2,8x8x1,8x8x4,16x4x4,16x16x1,32x2x1,32x4x2,32x8x4,64x1x1,64x2x2",
}

--- Gives a name to the number in "4096" or "4096/VEC", so that it is a size of the problem, and --set can replace it.
local function with_named_size(draft, tree, name, other_name)
  local number = D.evaluate(tree)
  if not number then
    return tree.op == "/" and { op = "/", with_named_size(draft, tree[1], name, other_name), tree[2] } or tree
  end
  local given, is_set = draft.given[name], draft.job.sets[name] ~= nil
  if draft.aliases[name] or given and not is_set and (#given > 1 or given[1] ~= number) then name = other_name end
  draft.sizes[name], draft.job.used[name] = draft.given[name] or draft.spare[name] or { number }, true
  draft.spare[name] = nil
  return { name = name }
end

--- An extent with its tuning values at 1, which is what n/VEC covers.
local function span_of(draft, tree)
  if #tree == 0 then return (draft.tune[tree.name] or draft.params[tree.name]) and { number = 1 } or tree end
  local span = { op = tree.op, call = tree.call }
  for i, branch in ipairs(tree) do span[i] = span_of(draft, branch) end
  if D.evaluate(span) then return { number = D.evaluate(span) } end
  local is_factor = span.op == "*" or span.op == "/"
  return is_factor and span[2].number == 1 and span[1] or span.op == "*" and span[1].number == 1 and span[2]
    or span.call == "ceil" and span[1].name and span[1] or span
end

--- Sets draft.global and, where it says how much data there is, draft.span.
function D.find_global(draft)
  local text, example = draft.job.global, EXAMPLES[draft.clues.dimensions]
  if not text and not draft.job.guesses then D.lack(draft, "the global size", "--global " .. example) end
  local flag = "--global " .. (text or example)
  draft.global, draft.span = D.read_extents(draft, text or example, flag), {}
  for i, tree in ipairs(draft.global) do
    draft.global[i] = with_named_size(draft, tree, D.SIZE_NAMES[#draft.global][i], "global_" .. ("xyz"):sub(i, i))
    draft.span[i] = span_of(draft, draft.global[i])
  end
  local is_covered = D.always(draft, { D.product(draft.global), D.product(draft.span) },
    function(items, span) return items <= span end)
  draft.span = (is_covered or #draft.lacks > 0) and draft.span or nil
  if #draft.global < draft.clues.dimensions then
    draft.doubt = ("'%s' uses %d dimensions, but %s has %d"):format(draft.kernel.name, draft.clues.dimensions, flag,
      #draft.global)
    D.remark(draft, "%s", draft.doubt)
  end
end

local function read_alternatives(draft, text)
  local alternatives, flag, singles = {}, "--local " .. text, {}
  for i, piece in ipairs(D.split(text, ",")) do
    alternatives[i] = piece:lower() == "auto" and "auto" or D.read_extents(draft, piece, flag)
    singles[#singles + 1] = #alternatives[i] == 1 and alternatives[i][1] or nil
  end
  local dimensions = #draft.global
  if #singles == #alternatives and #singles == dimensions then return { singles } end
  if #alternatives == 1 and #singles == 1 and text:find("^%s*[%a_]") then
    return { { table.unpack({ singles[1], singles[1], singles[1] }, 1, dimensions) } }
  end
  for _, extents in ipairs(alternatives) do
    if extents ~= "auto" and #extents ~= dimensions and #draft.lacks == 0 then
      H.refuse(nil, "%s: each size needs the global size's %d dimension%s, as in --local %s", flag, dimensions,
        dimensions > 1 and "s" or "", LOCAL_SIZES[dimensions]:match("^auto,.-,.-,(.-,.-),"))
    end
    if extents ~= "auto" and #alternatives > 1 and next(D.names_in(extents)) then
      H.refuse(nil, "%s: a local size that follows a name stands alone; give the name its values with --set", flag)
    end
  end
  return alternatives
end

--- Extents from the source as one local size, or nil where they hold names that no flag gives.
local function from_source(draft, trees)
  local extents = {}
  for i = 1, #draft.global do
    if not trees[i] or next(D.names_in { trees[i] }) then return nil end
    extents[i] = D.resolve(draft, trees[i], "the source")
  end
  return extents
end

local function guess_from_body(draft)
  local tile = {}
  for i, tree in ipairs(draft.clues.tiles[1] or {}) do tile[i] = tree.op == "+" and tree[1] or tree end
  local extents = from_source(draft, draft.clues.group) or #tile == #draft.global and from_source(draft, tile)
  return extents and D.always(draft, { D.product(extents) }, function(items) return items <= 1024 end) and extents
end

local function default_alternatives(draft)
  local kernel = draft.kernel
  if kernel.required then
    return { from_source(draft, kernel.required) or "auto" }, "as reqd_work_group_size says"
  end
  local guess = draft.job.guesses and guess_from_body(draft)
  if guess then return { guess }, "a guess, from the kernel's body" end
  if draft.clues.tiles[1] or from_source(draft, draft.clues.group) then
    D.remark(draft, "'%s' may be written for one local size; if so, give it, or its define, with --local", kernel.name)
  end
  local alternatives = read_alternatives(draft, LOCAL_SIZES[#draft.global])
  for _, parameter in ipairs(kernel) do
    if parameter.type.space == "local" and alternatives[1] == "auto" then table.remove(alternatives, 1) end
  end
  return alternatives
end

local function remark_on_rounding(draft)
  local fitting = 0
  for _, extents in ipairs(draft.locals) do
    local fits = true
    for i, extent in ipairs(extents ~= "auto" and extents or {}) do
      fits = fits and D.always(draft, { draft.global[i], extent },
        function(all, one) return one > 0 and all % one == 0 end)
    end
    fitting = fitting + (fits and 1 or 0)
  end
  if 2 * fitting < #draft.locals and not draft.job.round_up then
    D.remark(draft, "a local size that does not divide the global size is skipped. " ..
      "If '%s' guards its bounds, add --round-up.", draft.kernel.name)
  end
end

--- Sets draft.locals, a list of "auto" and of lists of trees.
function D.find_locals(draft)
  local given = draft.job.sets.local_size or draft.job.locals
  if #given > 0 then
    draft.locals = read_alternatives(draft, table.concat(given, ","))
  else
    draft.locals, draft.local_reason = default_alternatives(draft)
  end
  remark_on_rounding(draft)
end
