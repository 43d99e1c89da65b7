-- A suite file for a kernel file, from its signature and the flags of draft.h.
local H = ...
local D = H.draft

function D.remark(draft, format, ...)
  table.insert(draft.job.remarks, format:format(...))
end

local function set_values(text, read)
  local values = {}
  for piece in text:gmatch("[^,%s][^,]*") do values[#values + 1] = read(piece:match("^(.-)%s*$")) end
  return values
end

local function read_pairs(job)
  local args, sets, as_defines = {}, {}, {}
  for _, text in ipairs(job.arg_texts) do
    local names, value = text:match("^([^=]+)=%s*(.-)%s*$")
    if not names or value == "" then H.refuse(nil, "--arg takes NAME=VALUE, not '%s'", text) end
    for name in names:gmatch("[^,%s]+") do args[name] = value end
  end
  for _, text in ipairs(job.set_texts) do
    local name, values = text:match("^(.-)=(.*)$")
    sets[name], as_defines[name] = set_values(values, H.typed), set_values(values, H.typed_define)
  end
  return args, sets, as_defines
end

--- The defines among build options, by name.
function D.fixed_defines(options)
  local fixed = {}
  for name, value in (" " .. options):gmatch("%s%-D%s*([%w_]+)(%S*)") do
    fixed[name] = value == "" and "1" or value:sub(2)
  end
  return fixed
end

local function first_point(job)
  return D.points(D.axes_of(job), {})[1]
end

local function first_tokens(job)
  return D.tokens_at(job, first_point(job))
end

local function first_kernels(job)
  return D.kernels_at(job, first_point(job))
end

--- A --set that names a parameter is no define, and the parameters are known only once defines are: hence two looks.
local function find_defines(job)
  local parameter_names = {}
  job.defines = {}
  for _, kernel in ipairs(first_kernels(job)) do
    for _, parameter in ipairs(kernel) do parameter_names[parameter.name] = true end
  end
  for name in pairs(job.sets) do
    job.defines[name] = D.is_define(job, name, parameter_names) and job.as_defines[name] or nil
  end
  for name, value in pairs(job.guesses and D.undefined_names(first_tokens(job), first_kernels(job)) or {}) do
    job.sets[name], job.defines[name], job.has_guessed_defines = { value }, { value }, true
  end
end

--- The compiler would only warn, and every value would measure the same program.
local function refuse_overruled(job)
  local given = {}
  for name in pairs(job.defines) do given[name] = 1 end
  for _, name in ipairs(H.keys(D.tokens_at(job, H.merge(first_point(job), given)).overruled)) do
    if job.defines[name] then
      H.refuse(nil, "--set %s would have no effect, since the source defines it too. Put that #define between " ..
        "'#ifndef %s' and '#endif'.", name, name)
    end
  end
end

--- The file's kernels, less the reference.
local function tunable_kernels(job)
  local kernels = {}
  for _, kernel in ipairs(first_kernels(job)) do
    if kernel.name ~= job.answer.reference then kernels[#kernels + 1], kernels[kernel.name] = kernel, kernel end
  end
  job.reference = job.answer.reference and first_kernels(job)[job.answer.reference]
  if job.answer.reference and not job.reference then
    H.refuse(nil, "--reference: there is no kernel '%s'%s If another file has it, add --source FILE.",
      job.answer.reference, #kernels > 0 and H.suggest(job.answer.reference, kernels) or ".")
  end
  local chosen = "," .. table.concat(job.kernel_names, ",") .. ","
  if job.reference and (#kernels == 0 or chosen:find("," .. job.reference.name .. ",", 1, true)) then
    H.refuse(nil, "--reference %s is the kernel that is tuned. Name another, or one of its configurations with " ..
      "--trust NAME=VALUE.", job.reference.name)
  end
  return kernels
end

local function chosen_kernels(job)
  local kernels, names, chosen = tunable_kernels(job), {}, {}
  for i, kernel in ipairs(kernels) do names[i] = kernel.name end
  if #kernels == 0 then
    H.refuse(nil, "there is no __kernel function in it. If an #if hides one, add its define with -D NAME=VALUE.")
  end
  for name in table.concat(job.kernel_names, ","):gmatch("[^,%s]+") do
    if name == "all" and not kernels.all then return kernels end
    if not kernels[name] then
      H.refuse(nil, "there is no kernel '%s'; did you mean '%s'? It has: %s", name, H.nearest(name, names),
        table.concat(names, ", "))
    end
    chosen[#chosen + 1], chosen[name] = not chosen[name] and kernels[name] or nil, true
  end
  if #chosen == 0 and #kernels > 1 and not job.guesses then
    H.refuse(nil, "it has %d kernels: %s. Add --kernel %s, or --kernel all.", #names, table.concat(names, ", "),
      names[1])
  end
  return #chosen > 0 and chosen or kernels
end

local function read_work(draft, field)
  local text = draft.job[field]
  local tree = text and D.read(draft, text, ("--%s %s"):format(field, text))
  for name in pairs(D.names_in { tree }) do
    if not draft.sizes[name] then
      H.refuse(nil, "--%s %s: '%s' is a tuning value, but all configurations do the same work", field, text, name)
    end
  end
  return tree
end

local function draft_of(job, kernel)
  local draft = D.name_all(job, kernel)
  D.find_global(draft)
  D.find_locals(draft)
  draft.lists = D.arg_lists(draft)
  draft.bytes, draft.flops = read_work(draft, "bytes"), read_work(draft, "flops")
  for _, text in ipairs(job.wheres) do
    local tree = D.read(draft, text, "--where " .. text)
    draft.where = draft.where and { op = "&&", draft.where, tree } or tree
  end
  D.find_answer(draft)
  local assumed = {}
  for i, name in ipairs(H.keys(draft.inferred)) do assumed[i] = draft.inferred[name] end
  if #assumed > 0 then D.remark(draft, "'%s' gets %s; --arg changes that", kernel.name, table.concat(assumed, ", ")) end
  local fillings = {}
  for _, parameter in ipairs(kernel) do fillings[#fillings + 1] = draft.fillings[parameter.name] end
  if #fillings > 0 then D.remark(draft, "its data is made up: %s", table.concat(fillings, "; ")) end
  return draft
end

local function refuse_unused(job, drafts)
  local parameters = {}
  for _, draft in ipairs(drafts) do
    for _, parameter in ipairs(draft.kernel) do parameters[parameter.name] = true end
  end
  for _, name in ipairs(H.keys(job.args)) do
    if not job.used[name] then
      H.refuse(nil, "--arg %s: no parameter or formula has that name%s%s", name,
        H.suggest(name, H.merge(parameters, job.used)),
        job.source.words[name] and (" A define is given as --set %s=%s."):format(name, job.args[name]) or "")
    end
  end
  for _, name in ipairs(H.keys(job.sets)) do
    if not (job.used[name] or job.defines[name] or name == "local_size") then
      H.refuse(nil, "--set %s: neither the source nor a formula has that name%s", name,
        H.suggest(name, job.source.words))
    end
  end
end

function D.refuse_lacks(draft)
  local whats, flags = {}, {}
  for i, lack in ipairs(draft.lacks) do whats[i], flags[i] = lack.what, lack.flag end
  if #flags > 0 then
    H.refuse(nil, "kernel '%s' needs %s. Add:\n  %s", draft.kernel.name, table.concat(whats, ", "),
      table.concat(flags, " "))
  end
end

--- Returns the suite's `text`, and `remarks` on what was assumed.
function H.draft_suite(job)
  job.args, job.sets, job.as_defines = read_pairs(job)
  job.answer = H.read_answer_flags(job.answer_flags)
  job.source, job.fixed = D.read_lines(job.text), D.fixed_defines(job.suite_options)
  job.parsed, job.used, job.structs, job.remarks = {}, {}, {}, {}
  find_defines(job)
  refuse_overruled(job)
  job.macro_tree = first_tokens(job).tree_of
  local drafts = {}
  for i, kernel in ipairs(chosen_kernels(job)) do drafts[i] = draft_of(job, kernel) end
  if job.is_alone then refuse_unused(job, drafts) end
  for _, draft in ipairs(drafts) do D.refuse_lacks(draft) end
  return { text = D.text(job, drafts), remarks = job.remarks }
end
