-- The types of a kernel's parameters as a suite file writes them, and the parameters that are passed by value.
local H = ...
local D = H.draft

local MOST_DEPTH = 16
local DIMENSIONS = { x = 1, y = 2, z = 3, columns = 1, rows = 2 }

local function fields_lua(draft, kind, depth)
  local fields = {}
  for i, field in ipairs(kind.fields) do
    local counts, inner = field.type.counts or {},
      not field.type.is_pointer and D.type_lua(draft, field.type, depth + 1)
    if not inner or #counts > 1 or counts[1] == false then return nil end
    fields[i] = ("  { %q, %s%s },\n"):format(field.name, inner, counts[1] and ", " .. counts[1] or "")
  end
  return table.concat(fields)
end

--- Lua source for the type, or nil where it cannot be worked out. A struct is declared in draft.structs.
function D.type_lua(draft, kind, depth)
  if kind.name then return H.scalars[kind.name:match("^%a+")] and ("%q"):format(kind.name) end
  local layout = kind.fields
  if not layout or #layout == 0 or layout.is_odd or layout.align == false or (depth or 0) > MOST_DEPTH then
    return nil
  end
  local fields, name = fields_lua(draft, kind, depth or 0), kind.struct or "unnamed"
  if not fields then return nil end
  local options = { layout.is_packed and "packed = true" or nil }
  options[#options + 1] = layout.align and "align = " .. layout.align
  local text = ("struct(%q, {\n%s}%s)"):format(name, fields,
    #options > 0 and ", { " .. table.concat(options, ", ") .. " }" or "")
  local structs = draft.job.structs
  if not structs[text] then
    structs[text] = ("%s_%d"):format(name:match("[%w_]*$"), #structs + 1)
    structs[#structs + 1] = ("local %s = %s\n"):format(structs[text], text)
  end
  return structs[text]
end

--- Rows and columns may run along either dimension, so only a square says what they are.
local function inferred(draft, name)
  local meaning, span = D.meaning(name), draft.span or {}
  if meaning == "count" then return #span == 1 and span[1] or nil end
  if #span < 2 or not DIMENSIONS[meaning] then return nil end
  local is_clear = #meaning == 1 or D.always(draft, span, function(x, y) return x == y end)
  return is_clear and span[DIMENSIONS[meaning]] or nil
end

local function given_numbers(draft, path, count, is_real)
  local text, texts = draft.job.args[path], {}
  local flag, pieces = ("--arg %s=%s"):format(path, text), D.split(text, ",")
  if #pieces ~= 1 and #pieces ~= count then
    H.refuse(nil, "%s: '%s' takes %s", flag, path, count > 1 and count .. " numbers, or one for all" or "one number")
  end
  for i, piece in ipairs(pieces) do texts[i] = D.lua(D.read(draft, piece, flag), is_real) end
  return #texts == 1 and texts[1] or "{ " .. table.concat(texts, ", ") .. " }"
end

local function numbers_lua(draft, path, kind)
  local scalar, lanes = kind.name:match("^(%a+)(%d*)$")
  local count, is_real = (tonumber(lanes) or 1) * (kind.counts and kind.counts[1] or 1), H.scalars[scalar].epsilon > 0
  local is_whole = count == 1 and not is_real
  draft.job.used[path] = true
  if count == 1 and draft.given[path] then
    draft.wholes[path] = is_whole and { name = path } or nil
    return D.field(path)
  elseif draft.job.args[path] then
    local text = given_numbers(draft, path, count, is_real)
    draft.wholes[path] = is_whole and D.read(draft, draft.job.args[path], "--arg") or nil
    return text
  end
  local tree = is_whole and inferred(draft, path)
  if tree then
    draft.inferred[path] = ("%s=%s"):format(path, D.lua(tree):gsub("p%.", ""))
    return D.lua(tree)
  elseif not draft.job.guesses then
    D.lack(draft, ("'%s %s'"):format(kind.name, path),
      ("--arg %s=%s"):format(path, count > 1 and "X,Y,..." or "NUMBER"))
  end
  draft.is_guessed = true
  return is_whole and D.meaning(path) and draft.span and #draft.span > 1 and D.lua(draft.span[1])
    or (path:lower():find("offset") and "0" or "1")
end

local function value_lua(draft, path, kind)
  if not kind.fields then return numbers_lua(draft, path, kind) end
  local fields = {}
  for i, field in ipairs(kind.fields) do
    fields[i] = ("%s = %s"):format(D.key(field.name), value_lua(draft, path .. "." .. field.name, field.type))
  end
  local text = "{ " .. table.concat(fields, ", ") .. " }"
  return kind.counts and "{ " .. text:rep(kind.counts[1], ", ") .. " }" or text
end

function D.value_line(draft, parameter)
  local kind = D.type_lua(draft, parameter.type)
  if not kind then D.refuse_type(draft, parameter) end
  if parameter.type.fields and draft.job.args[parameter.name] then
    H.refuse(nil, "'%s' is a struct; give each field, as in --arg %s.%s=NUMBER", parameter.name, parameter.name,
      parameter.type.fields[1].name)
  end
  draft.is_guessed = false
  local value = value_lua(draft, parameter.name, parameter.type)
  return ("value(%q, %s, %s),%s"):format(parameter.name, kind, value, draft.is_guessed and "  -- a guess" or "")
end

--- A define that is lacking may be the cause, so it is asked for first.
function D.refuse_type(draft, parameter)
  for _, lack in ipairs(draft.lacks) do
    if lack.flag:find("^%-%-set") then D.refuse_lacks(draft) end
  end
  local kind = parameter.type
  local name, lost = kind.unknown or kind.struct or kind.name, kind.unknown and draft.job.source.lost_include
  H.refuse(nil, "cannot work out the type of '%s' (%s). %s", parameter.name, name,
    lost and ("The #include %s was not found; add its folder with -I DIR."):format(lost)
    or D.is_name(kind.unknown) and ("If a define gives it, add that, as in -D %s=float."):format(name)
    or kind.is_pointer and ("Give it as bytes: --arg %s=uchar:LENGTH"):format(parameter.name)
    or "Describe it in a suite file, with struct().")
end
