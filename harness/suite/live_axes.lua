-- Refuses an axis that changes neither the program nor its launch, since its "gain" would be noise.
-- It is loaded beside the draft_*.lua files, which read the source. Where it cannot tell, the axis passes.
local H = ...
local D = H.draft

local MOST_POINTS, MOST_SECONDS, MOST_SOURCE_BYTES, INPUT_PROBES = 256, 2, 1 << 20, 16

--- Configurations that `where` allows, with their sizes: all of them, or an even spread.
local function points_of(b, sizes, axes)
  local points, configs = {}, D.points(axes, H.keys(axes))
  local count = #sizes * #configs
  for step = 0, math.min(count, MOST_POINTS) - 1 do
    local index = count > MOST_POINTS and step * 7919 % count or step
    local size, config = sizes[index % #sizes + 1], configs[index // #sizes + 1]
    points[#points + 1] = H.allows(b.name, size, config) and { size = size, config = config } or nil
  end
  return points
end

local function add_text(pieces, value)
  if type(value) ~= "table" then
    pieces[#pieces + 1] = type(value) == "function" and "function" or tostring(value)
    return
  end
  for _, item in ipairs(value) do add_text(pieces, item) end
  for _, key in ipairs(H.keys(value)) do
    if key ~= "line" then add_text(pieces, { key, value[key] }) end
  end
end

--- All that the plan gives to the device, but for the define of `name` itself.
local function launch_text(plan, name)
  local pieces = {}
  if plan.skip then return nil end
  add_text(pieces, { plan.args, plan.routine.steps, (plan.routine.options:gsub("%-D" .. name .. "=%S* ?", "", 1)) })
  for _, arg in ipairs(plan.args) do
    for probe = 1, arg.initial and arg.initial.compute and INPUT_PROBES or 0 do
      add_text(pieces, arg.initial.compute(math.floor(H.words.noise(probe) * arg.count), plan.p))
    end
  end
  return table.concat(pieces, " ")
end

--- The first of each group of points that differ only in `name`.
local function one_of_each_group(points, name)
  local kept, is_seen = {}, {}
  for _, point in ipairs(points) do
    local pieces = {}
    add_text(pieces, { point.size, H.merge(point.config, { [name] = false }) })
    local group = table.concat(pieces, " ")
    if not is_seen[group] then kept[#kept + 1] = point end
    is_seen[group] = true
  end
  return kept
end

local function changes_launch(b, points, name, values)
  local deadline, has_pair = os.clock() + MOST_SECONDS, false
  for _, point in ipairs(one_of_each_group(points, name)) do
    local first
    for _, value in ipairs(values) do
      local config = H.merge(point.config, { [name] = value })
      local text = H.allows(b.name, point.size, config) and launch_text(H.plan(b.name, point.size, config, 0), name)
      if text and first then
        if text ~= first then return true end
        has_pair = true
      end
      if os.clock() > deadline then return true end
      first = first or text
    end
  end
  return not has_pair
end

--- Whether ## could make the name of the source's words.
local function may_be_pasted(source, name)
  for cut = 1, source.has_pasting and #name - 1 or 0 do
    if source.words[name:sub(1, cut)] or source.words[name:sub(cut + 1)] then return true end
  end
  return false
end

--- Why the define cannot reach the program of that plan, or nothing.
local function why_unused(source, plan, config, name)
  local others, count = plan.routine.options:gsub("%-D%s*" .. name .. "%f[^%w_]", "")
  if count > (config[name] and 1 or 0) then return "the build options define it too" end
  if others:find("%f[%w_]" .. name .. "%f[^%w_]") or may_be_pasted(source, name) then return nil end
  if not source.words[name] then return "the source does not have that name" .. H.suggest(name, source.words) end
  if not source.defined[name] then return nil end
  local defines = H.merge(D.fixed_defines(plan.routine.options), { [name] = "1" })
  return D.preprocess(source, defines).overruled[name]
    and ("the source defines it too. Put that #define between '#ifndef %s' and '#endif'"):format(name) or nil
end

local function why_dead_define(b, points, name, sources)
  local reason, deadline = nil, os.clock() + MOST_SECONDS
  for _, point in ipairs(points) do
    local plan = H.plan(b.name, point.size, point.config, 0)
    if not plan.skip then
      local text = D.source_text(plan.routine)
      if not text or #text > MOST_SOURCE_BYTES then return nil end
      sources[text] = sources[text] or D.read_lines(text)
      reason = why_unused(sources[text], plan, point.config, name)
      if not reason or os.clock() > deadline then break end
    end
  end
  return reason
end

local function why_dead(b, points, name, values, sources)
  local reason = not b.tune_names[name] and "no size, argument or step depends on it"
    or why_dead_define(b, points, name, sources)
  return reason and not changes_launch(b, points, name, values) and reason or nil
end

---@param sets table as for H.outline
function H.require_live_axes(name, sets)
  local b, outline, axes, sources = H.benchmark(name), H.outline(name, sets), {}, {}
  for _, axis in ipairs(outline.axes) do axes[axis.name] = axis end
  local points = points_of(b, outline.sizes, axes)
  -- A size that --set chose may be too small for an axis that matters at the suite's own sizes.
  local own_points = outline.resized and points_of(b, b.problems, axes) or {}
  table.move(own_points, 1, #own_points, #points + 1, points)
  for _, axis in ipairs(outline.axes) do
    -- A fault in the suite's functions is reported where the run meets it.
    local has_looked, reason = pcall(why_dead, b, #axis > 1 and points or {}, axis.name, axis, sources)
    if has_looked and reason then
      H.refuse_field(b, axis.name, "the axis '%s' of '%s' would have no effect, since %s", axis.name, b.name, reason)
    end
  end
end
