question "What do a sum, a scan and a sort cost?"

--- The local size of the single work-group that finishes a job. It is never 1, because PoCL 3.1's compiler aborts on a
--- scan by one work-item.
local function last_group(device)
  return math.min(({ cpu = 8, integrated = 64, discrete = 512 })[device.class], device.max_group_size)
end

local function with_sizes(name, share, fields)
  local function largest(device) return device.uncached_bytes // (device.effort == "quick" and 4 * share or share) end
  fields.sizes = function(device) return { n = device.effort == "quick" and { largest(device) }
    or { 1, 100003, largest(device) } } end
  fields.featured = function(p) return p.n == largest(p.device) end
  fields.round_up = true
  benchmark(name)(fields)
end

local function sum_groups(p)
  return ceil_div(p.n, p.VEC * p.UNROLL * p.passes * p.local_size)
end

with_sizes("sum", 4, {
  about = "Sums n floats entirely on the device.",
  source = "../kernels/stream_sum.cl",
  tune = function(device) return {
    VEC = { device.lanes },
    UNROLL = by_class { cpu = { 4, 8 }, integrated = { 2, 4 }, discrete = { 4, 2, 8 } },
    APART = by_class { cpu = { true, false }, other = { false } },
  } end,
  params = { passes = by_class { cpu = { 1024, 64, 8192 }, integrated = { 32, 256 }, discrete = { 8, 2, 32 } } },
  local_size = by_class { cpu = { 1 }, integrated = { 64, 16 }, discrete = { 256, 512 } },
  baseline = { VEC = 1, UNROLL = 1, APART = false, passes = 16, local_size = 64 },
  args = function(p) return {
    output("total", "float", 1), scratch("partials", "float", sum_groups(p)), scratch("groups", "uint", 1),
    input("b", "float", p.n, p.exact and nonzero(8) or random(-1, 1)),
  } end,
  steps = function(p)
    local last = last_group(p.device)
    return {
      launch { kernel = "partial_sum", global_size = sum_groups(p) * p.local_size, args = { "partials", "groups",
        local_array("sums", "float", p.local_size), value("passes", "uint", p.passes), value("n", "ulong", p.n),
          "b" } },
      launch { kernel = "finish", global_size = last, local_size = last,
        args = { "total", "partials", "groups", local_array("sums", "float", last) } },
    }
  end,
  expect = { total = function(_, v) return sum(v.b) end },
  also_check = { { exact = true } },
  tolerance = function(p) return { abs = p.exact and 0 or 2e-5 * math.sqrt(p.n) } end,
  bytes = function(p) return 4 * p.n end,
  flops = function(p) return p.n end,
})

local function scan_rows(p, rows, count)
  local size = rows == 1 and last_group(p.device) or math.min(64, last_group(p.device))
  return launch { kernel = "scan_rows", global_size = rows * size, local_size = size,
                  args = { "table", "totals", value("count", "uint", count), local_array("sums", "uint", size) } }
end

local function scan_stretch(p)
  if p.ROUNDS then return 4 * p.local_size * p.ROUNDS end
  if p.ONE_PASS then return 16 * ceil_div(math.min(8 * p.ONE_PASS, p.n), 16 * 8) end -- at least 8 chunks
  return 16 * ceil_div(p.n, 16 * p.device.compute_units * (p.device.class == "cpu" and 32 or 1024))
end

local function table_length(p)
  local count = ceil_div(p.n, scan_stretch(p))
  return p.ONE_PASS and 2 * count + 1 or count
end

local BLOCK = 1024
local before_block = { [0] = 0 } -- Prefix sums by block. All sizes share them, as their inputs start alike.

with_sizes("scan", 4, {
  about = "Computes the prefix sums of n 32-bit integers.",
  code = [[
    #ifdef ROUNDS
    #include "../kernels/reduce_scan_tiled.cl"
    #else
    #include "../kernels/reduce_scan.cl"
    #endif
  ]],
  tune = function(device) return {
    VEC = { device.lanes },
    STREAMING = by_class { cpu = { true, false }, integrated = { false }, discrete = { false } },
    ROUNDS = by_class { cpu = { false }, integrated = { false }, discrete = { 16, 8 } },
    LOOK_BACK = device.nvidia_sm > 0 and { true, false } or { false },
    ONE_PASS = by_class { cpu = { 32768, false }, other = { false } }, -- numbers per chunk
  } end,
  local_size = by_class { cpu = { 1 }, integrated = { 16, 64 }, discrete = { 256, 128, 512 } },
  options = function(p) return p.ROUNDS and "-DITEMS=" .. p.local_size or "" end,
  baseline = function(device)
    return { VEC = 1, STREAMING = false, ROUNDS = false, LOOK_BACK = false, ONE_PASS = false,
             local_size = device.class == "cpu" and 1 or 64 }
  end,
  skip = function(p) return p.n >= 1 << 31 and "it counts in 32 bits" end,
  args = function(p) return {
    output("y", "uint", p.n), input("x", "uint", p.n, random(1, 1000)), value("n", "uint", p.n),
    scratch("table", p.LOOK_BACK and "ulong" or "uint", table_length(p)), scratch("totals", "uint", 1),
  } end,
  steps = function(p)
    local count = ceil_div(p.n, scan_stretch(p))
    local items = p.ROUNDS and count * p.local_size or p.ONE_PASS and p.device.compute_units or count
    local stretch = not p.ROUNDS and value("stretch", "uint", scan_stretch(p)) or nil
    local last = launch { kernel = "scan_stretches", global_size = items, args = { "y", "table", "x", "n", stretch } }
    if p.LOOK_BACK or p.ONE_PASS then
      local length = table_length(p)
      return { launch { kernel = "clear", global_size = length, args = { "table", value("count", "uint", length) } },
        last }
    end
    return { launch { kernel = "sum_stretches", global_size = items, args = { "table", "x", "n", stretch } },
      scan_rows(p, 1, count), last }
  end,
  reference = function(p)
    local block = value("block", "uint", 8192)
    return { source = "../kernels/reduce_reference.cl", steps = {
      launch { kernel = "scan_blocks", args = { "y", "x", "n", block }, global_size = ceil_div(p.n, 8192),
               local_size = 64, round_up = true },
      launch { kernel = "scan_ends", args = { "y", "n", block }, global_size = 1, local_size = 1 },
      launch { kernel = "add_ends", args = { "y", "n", block }, global_size = p.n, local_size = 64, round_up = true },
    } }
  end,
  expect = { y = function(i, v)
    for block = #before_block + 1, i // BLOCK do
      before_block[block] = before_block[block - 1] + sum(v.x, BLOCK, (block - 1) * BLOCK)
    end
    return (before_block[i // BLOCK] + sum(v.x, i % BLOCK + 1, i - i % BLOCK)) % (1 << 32)
  end },
  bytes = function(p) return 8 * p.n end,
})

--- Returns the i-th smallest key. The keys are evenly spread with random jitter, and the input is a shuffle of them, so
--- the host knows the sorted output without sorting.
local function sorted_key(i, n)
  return ((i + noise(i)) * ((1 << 32) / n)) // 1
end

local function shuffled_keys(n)
  local bits = 2
  while 1 << bits < n do bits = bits + 1 end
  local mask, half = (1 << bits) - 1, bits // 2
  return function(i)
    repeat -- Each step permutes the numbers below 2^bits. Repeating it until i < n permutes those below n.
      i = i * 0x2C1B3C6D + 1 & mask
      i = (i ~ i >> half) * 0x297A2D39 & mask
      i = i ~ i >> half
    until i < n
    return sorted_key(i, n)
  end
end

local function sort_stretch(p)
  local unit = p.KEYS > 0 and 256 * p.KEYS or 16
  return unit * ceil_div(p.n, unit * p.device.compute_units * p.stretches)
end

-- The divisor 29 keeps n from being a power of two. Otherwise the evenly spread keys would make every digit's output
-- start in the same cache set.
with_sizes("sort", 29, {
  about = "Radix-sorts n 32-bit keys. The byte count assumes four passes that read and write each key.",
  source = "../kernels/reduce_sort.cl",
  tune = function(device) return {
    BITS = by_class { cpu = { 8, 11 }, integrated = { 4, 6 }, discrete = { 8 } },
    LINES = by_class { cpu = { 4, false }, other = { false } },
    KEYS = by_class { cpu = { 0 }, integrated = { 0 }, discrete = { 15, 9, 23 } },
  } end,
  params = { stretches = by_class { cpu = { 2, 8 }, integrated = { 256, 64 }, discrete = { 12, 24 } } },
  local_size = function(p) return p.KEYS > 0 and 256 or p.device.class == "cpu" and 1 or 16 end,
  where = function(p) return not p.LINES or p.BITS <= 8 end, -- 64 KiB of private memory
  baseline = function(device)
    return { BITS = 4, LINES = false, KEYS = 0, stretches = device.class == "cpu" and 2 or 256 }
  end,
  skip = function(p) return p.n >= 1 << 31 and "it counts in 32 bits" or p.KEYS > 0 and p.BITS ~= 8
    and "tiles need BITS=8" end,
  args = function(p) return {
    output("sorted", "uint", p.n), input("keys", "uint", p.n, shuffled_keys(p.n)), scratch("spare", "uint", p.n),
    scratch("table", "uint", ceil_div(p.n, sort_stretch(p)) << p.BITS), scratch("totals", "uint", 1 << p.BITS),
    value("n", "uint", p.n),
  } end,
  steps = function(p)
    local steps, from, passes = {}, "keys", ceil_div(32, p.BITS)
    local count = ceil_div(p.n, sort_stretch(p))
    local items, stretch = p.KEYS > 0 and 256 * count or count, value("stretch", "uint", sort_stretch(p))
    for pass = 1, passes do
      local to, shift = (passes - pass) % 2 == 0 and "sorted" or "spare", value("shift", "uint", (pass - 1) * p.BITS)
      steps[#steps + 1] = launch { kernel = "count", global_size = items,
        args = { "table", from, "n", stretch, shift } }
      steps[#steps + 1] = scan_rows(p, 1 << p.BITS, count)
      steps[#steps + 1] = launch { kernel = "scatter", global_size = items,
        args = { to, "totals", "table", from, "n", stretch, shift } }
      from = to
    end
    return steps
  end,
  expect = { sorted = function(i, _, p) return sorted_key(i, p.n) end },
  bytes = function(p) return 32 * p.n end,
  items = function(p) return p.n end,
  item = "key",
})

answer(function(best)
  local total, scan, sort = best("sum"), best("scan"), best("sort")
  local function per_number(row) return row.time_ns / row.n end
  local function cost(row) return per_number(row) / per_number(total) end
  return total and ("summing reads %.1f GB/s"):format(total.rate),
    total and scan and ("scanning takes %.1f times as long per element as summing"):format(cost(scan)),
    total and sort and ("sorting takes %.0f times as long per element as summing"):format(cost(sort))
end)
