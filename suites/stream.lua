question "How fast is memory, and how much faster are the caches?"

local SCALAR = 3

local function largest(device)
  return device.uncached_bytes // 4
end

local function sizes(device)
  local step = ({ quick = 1024, normal = 8, full = 2 })[device.effort]
  local list, n = {}, largest(device)
  while n >= 1 << 13 do
    table.insert(list, 1, n)
    n = n // step
  end
  return { n = list }
end

--- Returns the CPU's or the GPU's list of values. Quick effort takes only the first `few`.
local function pick(device, cpu, gpu, few)
  local values = device.class == "cpu" and cpu or gpu
  return device.effort == "quick" and table.move(values, 1, few, 1, {}) or values
end

local function at_full(device, value)
  return device.effort == "full" and value or nil
end

--- Whether this size gets the whole sweep. The smaller built-in sizes skip narrow vectors, except at full effort.
local function is_thorough(p)
  for _, n in ipairs(sizes(p.device).n) do
    if n == p.n and n < largest(p.device) and p.device.effort ~= "full" then return false end
  end
  return true
end

local function common(name, fields)
  fields.sizes = sizes
  fields.featured = function(p) return p.n == largest(p.device) end
  fields.round_up = true
  fields.roof = ""
  fields.headline = "bytes"
  benchmark(name)(fields)
end

local function elementwise(name, about, kernel, arrays, scaled, flops, expected)
  common(name, {
    about = about,
    source = "../kernels/stream.cl",
    kernel = kernel,
    tune = function(device) return {
      VEC = pick(device, { device.lanes, 1, at_full(device, 4) }, { 4, 1, 2 }, 1),
      UNROLL = pick(device, { 1, 4, 2 }, { 1, 2, 4 }, 2),
      STREAMING = device.class == "cpu" and { false, true } or { false },
    } end,
    local_size = per_device(function(device)
      return pick(device, { 64, "auto", at_full(device, 512) }, { 256, "auto", 64, 1024 }, 1)
    end),
    where = function(p) return p.VEC >= p.device.lanes or not p.STREAMING and is_thorough(p) end,
    baseline = { VEC = 1, UNROLL = 1, STREAMING = false, local_size = "auto" },
    global_size = function(p) return ceil_div(p.n, p.VEC * p.UNROLL) end,
    args = function(p)
      local args = { output("a", "float", p.n) }
      for _, array in ipairs(arrays) do args[#args + 1] = input(array, "float", p.n, random(-1, 1)) end
      args[#args + 1] = scaled and value("s", "float", SCALAR) or nil
      args[#args + 1] = value("n", "ulong", p.n)
      return args
    end,
    reference = function(p) return {
      source = "../kernels/stream_reference.cl", kernel = kernel, global_size = p.n,
      local_size = 64, round_up = true, slice = true,
    } end,
    expect = { a = expected },
    tolerance = { abs = flops > 0 and 5e-7 or 0 },
    bytes = function(p) return 4 * (#arrays + 1) * p.n end,
    flops = function(p) return flops * p.n end,
  })
end

elementwise("copy", "Computes a = b.", "copy", { "b" }, false, 0, function(i, v) return v.b[i] end)
elementwise("scale", "Computes a = s * b.", "scale", { "b" }, true, 1, function(i, v) return SCALAR * v.b[i] end)
elementwise("add", "Computes a = b + c.", "add", { "b", "c" }, false, 1, function(i, v) return v.b[i] + v.c[i] end)
elementwise("triad", "Computes a = b + s * c.", "triad", { "b", "c" }, true, 2,
  function(i, v) return v.b[i] + SCALAR * v.c[i] end)
elementwise("write", "Fills an array without reading memory.", "fill", {}, false, 0,
  function(i) return 1 + ((i * 2654435761 & 0xFFFFFFFF) >> 9) / (1 << 23) end)

local function reduction(name, about, kernel, arrays, expected)
  local function items(p) return ceil_div(p.n, p.VEC * p.UNROLL * p.passes) end
  common(name, {
    about = about,
    source = "../kernels/stream_sum.cl",
    tune = function(device) return {
      VEC = pick(device, { device.lanes, at_full(device, 4) }, { 4 }, 1),
      UNROLL = pick(device, { 4, 1, 8 }, { 4, 2, 8 }, 1),
      APART = pick(device, { true, false }, { false }, 2),
    } end,
    params = function(device) return { passes = pick(device, { 1024, 64, 8192 }, { 32, 2, 8 }, 2) } end,
    where = function(p) return is_thorough(p) and not p.APART or p.UNROLL == 4 and p.VEC >= p.device.lanes end,
    local_size = per_device(function(device) return pick(device, { 1 }, { 256, 512 }, 1) end),
    baseline = { VEC = 1, UNROLL = 1, APART = false, passes = 1, local_size = "auto" },
    args = function(p)
      local args = {
        output("total", "float", 1),
        scratch("partials", "float", ceil_div(items(p), p.local_size == "auto" and 1 or p.local_size)),
        scratch("groups", "uint", 1),
      }
      for _, array in ipairs(arrays) do
        args[#args + 1] = input(array, "float", p.n, p.exact and nonzero(8) or random(-1, 1))
      end
      return args
    end,
    steps = function(p)
      local group = p.local_size == "auto" and p.device.max_group_size or p.local_size
      local last = p.device.class == "cpu" and 1 or math.min(p.device.class == "discrete" and 512 or 64,
        p.device.max_group_size)
      return {
        launch { kernel = kernel, global_size = items(p),
          args = { "partials", "groups", local_array("sums", "float", group),
          value("passes", "uint", p.passes), value("n", "ulong", p.n), table.unpack(arrays) } },
        launch { kernel = "finish", global_size = last, local_size = last,
          args = { "total", "partials", "groups", local_array("sums", "float", last) } },
      }
    end,
    expect = { total = expected },
    -- Rounding could hide one dropped term in a long sum, so it is also checked on small whole numbers, which sum
    -- exactly.
    also_check = { { exact = true } },
    tolerance = function(p) return { abs = p.exact and 0 or 2e-5 * math.sqrt(p.n) } end,
    bytes = function(p) return 4 * #arrays * p.n end,
    flops = function(p) return #arrays * p.n end,
  })
end

reduction("read", "Reads an array and sums it.", "partial_sum", { "b" }, function(_, v) return sum(v.b) end)
reduction("dot", "Computes the dot product of b and c.", "partial_dot", { "b", "c" },
  function(_, v) return dot(v.b, v.c) end)

answer(function(best)
  local memory, fastest = best("triad", { cache = "exceeds" }), best("triad", function() return true end)
  return memory and ("triad runs at %.1f GB/s from memory"):format(memory.rate),
    memory and fastest.n ~= memory.n
      and versus(fastest, ("triad on %d floats"):format(fastest.n), memory, "triad from memory"),
    versus(best("read"), "reading", best("write"), "writing")
end)
