question "What does it cost to send data and work to the device, and to get results back?"

local SOURCE = "../kernels/transfer.cl"

--- The largest transfer, in floats. 64 MiB is enough to hide the latency of any bus.
local function largest(device)
  return math.min(device.uncached_bytes, 64 << 20) // 4
end

local function sizes(device)
  local list = ({ quick = {}, normal = { 1, 16381, 1 << 19 },
                  full = { 1, 64, 1021, 1 << 12, 16381, 1 << 16, 1 << 18, 1 << 20, 1 << 22 } })[device.effort]
  while #list > 0 and list[#list] >= largest(device) do list[#list] = nil end
  list[#list + 1] = largest(device)
  return { n = list }
end

--- Declares a benchmark that is timed by the host's clock. A profiling event would miss the driver's preparation, such
--- as copying to pinned memory.
local function on_host(name, fields)
  fields.clock, fields.roof = "host", false
  if fields.sizes == sizes then
    fields.featured = function(p) return p.n == largest(p.device) end
    fields.also_check = { { n = 1021 } }
  end
  fields.tolerance = { abs = 0 }
  benchmark(name)(fields)
end

local DATA = random(-1, 1, "data")

local function moving(name, about, step, to, from)
  on_host(name, {
    about = about,
    sizes = sizes,
    args = function(p) return {
      output("to", "float", p.n, { memory = to }),
      input("from", "float", p.n, DATA, { memory = from }),
    } end,
    steps = { step("to", "from") },
    expect = { to = DATA },
    -- A map may copy nothing, and no driver says whether it did. So it reports a time, not a bandwidth.
    bytes = step ~= map and function(p) return 4 * p.n end or nil,
  })
end

moving("write", "Times clEnqueueWriteBuffer from ordinary host memory.", write, "device", "host")
moving("read", "Times clEnqueueReadBuffer to ordinary host memory.", read, "host", "device")
moving("write_pinned", "Times clEnqueueWriteBuffer from pinned host memory.", write, "device", "pinned")
moving("read_pinned", "Times clEnqueueReadBuffer to pinned host memory.", read, "pinned", "device")
moving("map", "Maps an ordinary buffer for reading, and unmaps it.", map, "host", "device")
moving("map_shared", "Maps a CL_MEM_ALLOC_HOST_PTR buffer for reading, and unmaps it.", map, "host", "shared")

local PATHS = {
  read = { step = read, host = "host", buffer = "device" },
  pinned = { step = read, host = "pinned", buffer = "device" },
  map = { step = map, host = "host", buffer = "device" },
  zero_copy = { step = map, host = "host", buffer = "shared" },
}

local function fetching(name, about, lengths)
  on_host(name, {
    about = about,
    source = SOURCE,
    sizes = lengths,
    params = { path = { "read", "pinned", "map", "zero_copy" } },
    contrast = { "path" },
    skip = function(p) return not PATHS[p.path] and "the paths are read, pinned, map and zero_copy" end,
    args = function(p) return {
      output("result", "float", p.n, { memory = PATHS[p.path].host }),
      scratch("y", "float", p.n, nil, { memory = PATHS[p.path].buffer }),
    } end,
    steps = function(p) return {
      launch { kernel = "produce", args = { "y", value("n", "uint", p.n) }, global_size = p.n, round_up = true,
               local_size = math.min(p.device.class == "integrated" and 64 or 256, p.device.max_group_size) },
      PATHS[p.path].step("result", "y"),
    } end,
    expect = { result = function(i) return 1 + ((i * 2654435761 & 0xFFFFFFFF) >> 9) / (1 << 23) end },
  })
end

fetching("zero_copy", "Runs a kernel that writes n floats, and gets them to the host by a read or a map.", sizes)
fetching("one_float", "Runs a kernel that writes one float, and gets it to the host by a read or a map.", { n = 1 })

local function launching(name, about, counts, featured)
  on_host(name, {
    about = about,
    source = SOURCE,
    sizes = function(device) return { launches = device.effort == "quick" and featured or counts } end,
    featured = function(p) return p.launches == featured end,
    args = { inout("count", "uint", 1, 0) },
    steps = function(p)
      local steps, tick = {}, launch { kernel = "tick", global_size = 1, local_size = 1 }
      for i = 1, p.launches do steps[i] = tick end
      return steps
    end,
    expect = { count = function(_, _, p) return p.launches end },
    items = function(p) return p.launches end,
    item = "launch",
    headline = "latency",
  })
end

launching("launch_latency", "Launches one tiny kernel and waits for it.", 1, 1)
launching("launch_throughput", "Launches tiny kernels back to back, and waits once.", { 7, 64, 512 }, 512)

on_host("build", {
  about = "Times clBuildProgram without any cache. Work that the driver defers to the first launch is not included.",
  source = SOURCE,
  options = function(p) return "-DSTATEMENTS=" .. p.statements end,
  sizes = function(device) return { statements = device.effort == "full" and { 1, 16, 256 } or 16 } end,
  featured = function(p) return p.statements == 16 end,
  skip = function(p)
    return p.statements ~= 1 and p.statements ~= 16 and p.statements ~= 256 and "it has 1, 16 or 256 statements"
  end,
  args = { inout("word", "uint", 1, 12345) },
  steps = { build(), launch { kernel = "scramble", global_size = 1, local_size = 1 } },
  expect = { word = function(_, v, p)
    local x = v.word[0]
    for _ = 1, p.statements do x = (x ~ x >> 15) * 2654435761 & 0xFFFFFFFF end
    return x
  end },
})

answer(function(best)
  local function takes(name, what, unit, unit_ns)
    local row = best(name)
    return row and ("%s takes %.1f %s"):format(what, row.rate / unit_ns, unit)
  end
  return versus(best("write_pinned"), "writing from pinned memory", best("write"), "writing from ordinary memory"),
    versus(best("zero_copy", { path = "zero_copy" }), "mapping a result", best("zero_copy", { path = "read" }),
      "reading a result back"),
    takes("one_float", "fetching one float", "us", 1e3), takes("launch_latency", "launching a kernel", "us", 1e3),
    takes("build", "building a program", "ms", 1e6)
end)
