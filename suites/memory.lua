question "What do memory latency, strided access and atomics cost?"

local KIB, MIB, MASK = 1 << 10, 1 << 20, 0xFFFFFFFF

local function line_bytes(device)
  return device.class == "discrete" and 128 or 64
end

local function largest_ring(device)
  return device.uncached_bytes // (device.class == "integrated" and 1 or 2)
end

local function nodes_of(p)
  return math.max(1, p.ring_bytes // line_bytes(p.device))
end

--- The number of loads in one launch. A ring that may fit in a cache is walked completely, so that each launch warms
--- the cache for the next. A small ring is walked many times, because a GPU empties its L1 cache between launches.
local function hops_of(p)
  if p.ring_bytes <= 256 * KIB then return p.ring_bytes <= 32 * KIB and 1 << 16 or 1 << 17 end
  if p.ring_bytes >= 4 * p.device.last_cache_bytes or p.ring_bytes >= largest_ring(p.device) then
    return p.device.class == "cpu" and 1 << 16 or 1 << 14
  end
  return math.max(nodes_of(p), p.device.class == "cpu" and 1 << 16 or 1 << 14)
end

--- Returns a function that gives each node's successor. The nodes form one cycle that no prefetcher can predict. It
--- comes from a full-period linear congruential generator modulo a power of two, skipping values beyond the last node.
local function successor(p)
  local nodes, mask = nodes_of(p), 0
  while mask + 1 < nodes do mask = 2 * mask + 1 end
  local function step(node)
    return node * 1664525 + 1013904223 & mask
  end
  return mask + 1 == nodes and step or function(node)
    repeat node = step(node) until node < nodes
    return node
  end
end

benchmark "latency" {
  about = "Chases pointers in random order, in arrays that range from the first-level cache to main memory.",
  source = "../kernels/memory_latency.cl",
  options = function(p) return "-DLINE=" .. line_bytes(p.device) end,
  sizes = function(device)
    local list = device.effort == "quick" and { 16 * KIB } or { 16 * KIB, 97 * KIB, 512 * KIB, 2 * MIB, 8 * MIB }
    for shift = 12, device.effort == "full" and 28 or 0 do list[#list + 1] = 1 << shift end
    table.sort(list)
    while #list > 0 and list[#list] >= largest_ring(device) do list[#list] = nil end
    list[#list + 1] = largest_ring(device)
    return { ring_bytes = list }
  end,
  featured = function(p) return p.ring_bytes == largest_ring(p.device) end,
  global_size = 1,
  local_size = 1,
  args = function(p)
    local line, after = line_bytes(p.device), successor(p)
    return {
      output("trace", "uint", 3),
      scratch("bookmark", "uint", 1),
      input("ring", "uint", nodes_of(p) * line // 4, function(i)
        return line * after(4 * i // line)
      end),
      value("nodes", "uint", nodes_of(p)),
      value("hops", "uint", hops_of(p)),
    }
  end,
  verify = function(out, v, p)
    local line, after = line_bytes(p.device), successor(p)
    local node, visited = out.trace[0] // line, 0
    for _ = 1, v.hops do
      node = after(node)
      visited = visited + node
    end
    if out.trace[1] == line * node and out.trace[2] == line * visited & MASK then return true end
    return false, ("the chase ended at byte %d with the sum %d; expected %d and %d"):format(out.trace[1], out.trace[2],
      line * node, line * visited & MASK)
  end,
  items = hops_of,
  item = "load",
  headline = "latency",
  roof = false,
}

local GROUP_SIZE = by_class { discrete = { 256 }, other = { 64 } }

--- `pattern(p)` gives the stride, and the offsets of the source and the destination.
local function access(name, fields, pattern)
  fields.source, fields.kernel = "../kernels/memory_access.cl", "move"
  fields.options = function(p) return ("-DSTRIDE=%d -DFROM=%d -DTO=%d"):format(pattern(p)) end
  fields.tune = {
    VEC = per_device(function(device) return device.class == "cpu" and { device.lanes } or { 4, 1 } end),
    STREAMING = by_class { cpu = { true, false }, other = { false } },
  }
  fields.local_size = GROUP_SIZE
  fields.baseline = { VEC = 1, STREAMING = false, local_size = "auto" }
  fields.global_size = function(p) return ceil_div(p.n, p.VEC) end
  fields.round_up = true
  fields.args = function(p)
    local stride, from, to = pattern(p)
    return {
      output("y", "float", to + p.n),
      input("x", "float", from + stride * p.n, random(-1, 1)),
      value("n", "uint", p.n),
    }
  end
  fields.reference = function(p)
    local stride, from, to = pattern(p)
    return {
      source = "../kernels/memory_reference.cl", kernel = "move", global_size = p.n,
      args = { "y", "x", "n", value("stride", "uint", stride), value("from", "uint", from), value("to", "uint", to) },
      local_size = 64, round_up = true, slice = true,
    }
  end
  fields.expect = { y = function(i, v, p)
    local stride, from, to = pattern(p)
    return i >= to and v.x[from + stride * (i - to)] or nil
  end }
  fields.also_check = { { n = 1021 } }
  fields.tolerance = { abs = 0 }
  fields.bytes = function(p) return 8 * p.n end
  benchmark(name)(fields)
end

access("stride", {
  about = "Copies floats that lie a stride apart. Only the copied floats count as bytes moved.",
  sizes = function(device)
    local list = {}
    for i, stride in ipairs(({ quick = { 1, 32 }, normal = { 1, 2, 17, 32 },
                               full = { 1, 2, 3, 4, 8, 16, 17, 32, 64, 128 } })[device.effort]) do
      list[i] = { n = device.uncached_bytes // 8 // stride, stride = stride }
    end
    return list
  end,
  featured = function(p) return p.stride == 1 end,
}, function(p) return p.stride, 0, 0 end)

access("misaligned", {
  about = "Copies floats from or to an address that is not aligned.",
  sizes = function(device)
    local n = device.uncached_bytes // 8
    if device.effort == "quick" then return { n = n, from = 1, to = 0 } end
    local offsets = device.effort == "full" and { 0, 1, 2, 4, 8, 16 } or { 0, 1 }
    return { { n = n, from = offsets, to = 0 }, { n = n, from = 0, to = { table.unpack(offsets, 2) } } }
  end,
  featured = function(p) return p.from == 1 end,
}, function(p) return 1, p.from, p.to end)

--- These must match memory_table.cl. ROUNDS does not cover the table a whole number of times, so the expected sum
--- depends on where a work-item starts.
local STARTS, READS, READ_STEP, ROUND_STEP, ROUNDS = 1024, 16, 64, 16, 250
local table_words, table_sums = {}, {}
for i = 1, STARTS + READS * READ_STEP do table_words[i] = 1 + math.floor(noise(i) * 2 ^ 19) end

local function table_sum(i, v)
  local start = i * v.stride % STARTS
  if not table_sums[start] then
    local total = 0
    for turn = 0, ROUNDS - 1 do
      total = total + sum(v.table, READS, (start + turn * ROUND_STEP) % STARTS, READ_STEP)
    end
    table_sums[start] = total
  end
  return table_sums[start]
end

local function padded(n)
  return 16 * ceil_div(n, 16)
end

local function table_reads(name, space, about, best_stride)
  benchmark(name) {
    about = about,
    source = "../kernels/memory_table.cl",
    code = "#define TABLE " .. table.concat(table_words, ","),
    kernel = "sum_table",
    options = "-DSPACE=" .. space .. (space == "local" and " -DIN_LOCAL" or ""),
    sizes = function(device)
      local n, list = device.compute_units * (device.class == "integrated" and 1 << 10 or 1 << 13), {}
      for i, stride in ipairs(device.effort == "quick" and { best_stride } or { 0, 1, 32 }) do
        local is_serial = stride > 1 or stride == 1 and space == "constant" -- A GPU serialises these reads.
        list[i] = { n = is_serial and n // 8 or n, stride = stride }
      end
      return list
    end,
    featured = function(p) return p.stride == best_stride end,
    tune = {
      VEC = per_device(function(device) return space == "constant" and { 1 } or { 1, device.lanes } end),
      -- A driver may serve a __constant argument from global memory, and a table in the program otherwise.
      IN_PROGRAM = space == "constant" and { false, true } or nil,
    },
    contrast = space == "constant" and { "IN_PROGRAM" } or nil,
    local_size = by_class { cpu = { space == "constant" and 1 or 64 }, integrated = { 64 }, discrete = { 256 } },
    where = function(p) return p.VEC == 1 or p.stride == 1 end,
    global_size = function(p) return padded(p.n) // p.VEC end,
    round_up = true,
    slice = true,
    args = function(p) return {
      output("y", "uint", padded(p.n)),
      input("table", "uint", #table_words, table_words),
      value("n", "uint", padded(p.n)),
      value("stride", "uint", p.stride),
      value("rounds", "uint", ROUNDS),
    } end,
    expect = { y = table_sum },
    bytes = function(p) return 4 * READS * ROUNDS * p.n end,
    roof = false,
  }
end

table_reads("local", "local", "Reads an 8 KiB table in local memory, with several strides between work-items.", 1)
table_reads("constant", "constant", "Reads an 8 KiB table in constant memory.", 0)
table_reads("cached", "global", "Reads an 8 KiB table in global memory, where it fits the first-level cache.", 1)

local REPEATS = 128

local function atomics(space, gpu_items)
  benchmark("atomic_" .. space) {
    about = ("Adds atomically to one or many counters in %s memory."):format(space),
    source = "../kernels/memory_atomics.cl",
    kernel = "in_" .. space,
    sizes = function(device)
      local list = {}
      for i, counters in ipairs(device.effort == "quick" and { 1, 1024 } or { 1, 31, 1024 }) do
        local n = device.class == "discrete" and gpu_items or 1 << 12
        list[i] = { n = counters == 1024 and 4 * n or n, counters = counters }
      end
      return list
    end,
    featured = function(p) return p.counters == 1024 end,
    local_size = by_class { discrete = { 1024, 256 }, other = { 64 } },
    global_size = function(p) return p.n end,
    round_up = true,
    slice = true,
    args = function(p) return {
      inout("totals", "uint", p.counters, 0),
      value("n", "uint", p.n),
      value("count", "uint", p.counters),
      value("repeats", "uint", REPEATS),
      space == "local" and local_array("own", "uint", p.counters) or nil,
    } end,
    expect = { totals = function(i, _, p)
      local total = 0
      for k = 0, REPEATS - 1 do total = total + (k + 1) * ((p.n - 1 - (i - k) % p.counters) // p.counters + 1) end
      return total & MASK
    end },
    items = function(p) return REPEATS * p.n end,
    item = "atomic",
    roof = false,
  }
end

atomics("global", 1 << 14)
atomics("local", 1 << 20)

answer(function(best)
  local near, far = best("latency", function() return true end), best("latency")
  return far and ("a load takes %.1f ns in a %d KiB array and %.0f ns in a %d MiB array"):format(near.rate,
      near.ring_bytes // KIB, far.rate, far.ring_bytes // MIB),
    versus(best("stride"), "a stride of 1", best("stride", { stride = 32 }), "a stride of 32"),
    versus(best("local"), "local memory", best("cached"), "cached global memory"),
    versus(best("atomic_local"), "a local atomic", best("atomic_global"), "a global atomic")
end)
