question "How fast are histograms and k-means, and what do skewed keys cost?"

local BINS, K, DIMENSIONS = 256, 16, 16

--- Up to these sizes, the host computes the whole answer. Larger sizes are compared with the reference kernel, which
--- the host checks at a small size along with every configuration.
local HOST_RECORDS, HOST_POINTS = 1 << 17, 1 << 12

local function curve(device, middle, largest)
  return { n = ({ quick = { largest }, normal = { middle, largest },
                  full = { 1, 1021, middle, largest // 8 + 1, largest } })[device.effort] }
end

--- Returns the chunk length that splits n into about `parts` chunks. It is a multiple of `unit`.
local function stretch_for(n, parts, unit)
  return unit * ceil_div(n, parts * unit)
end

local function first_difference(name, got, wanted)
  for i = 0, #got - 1 do
    if math.abs(got[i] - wanted[i]) > (math.type(wanted[i]) == "float" and 4e-7 * math.abs(wanted[i]) or 0)
      or got[i] ~= got[i] then
      return ("%s[%d] is %s, where the host has %s"):format(name, i, got[i], wanted[i])
    end
  end
end

local function miscount(counts, n)
  return sum(counts) ~= n and ("the counts add up to %.0f, not %d"):format(sum(counts), n) or nil
end

local function histogram_fault(counts, v)
  if v.n > HOST_RECORDS then return miscount(counts, v.n) end
  local wanted, records = {}, v.records
  for bin = 0, BINS - 1 do wanted[bin] = 0 end
  for i = 0, v.n - 1 do
    local record = records[i]
    local bin = record >> 24 >> (record & v.skew)
    wanted[bin] = wanted[bin] + 1
  end
  return first_difference("counts", counts, wanted)
end

local function histogram(name, about, skew)
  local function largest(device) return device.uncached_bytes // 8 end
  local function stretch(p)
    if p.counters == "global" and p.device.class ~= "cpu" then return 1 end
    return stretch_for(p.n, p.device.compute_units * p.per_unit, 1024)
  end
  benchmark(name) {
    about = about,
    source = "../kernels/mining_histogram.cl",
    options = function(p) return "-DIN_" .. p.counters:upper() end,
    sizes = function(device) return curve(device, 1000003, largest(device)) end,
    featured = function(p) return p.n == largest(p.device) end,
    also_check = { { n = 5003 } },
    tune = { COPIES = by_class { cpu = { 8, 4, 16 }, integrated = { 1, 4 }, discrete = { 8, 1, 32 } } },
    params = {
      counters = by_class { cpu = { "private" }, integrated = { "local", "private" }, discrete = { "local" } },
      per_unit = by_class { cpu = { 16 }, integrated = { 16, 256 }, discrete = { 8, 4 } },
    },
    local_size = by_class { cpu = { 1 }, integrated = { 64 }, discrete = { 512, 256 } },
    -- On a small device, global atomics take seconds.
    baseline = function(device)
      return { counters = device.class == "discrete" and "global" or "local", COPIES = 1 }
    end,
    skip = function(p) return p.counters == "local" and p.local_size == "auto" and "it needs a local size" end,
    steps = function(p)
      local is_shared = p.counters == "local"
      return { launch { kernel = "histogram", round_up = true, slice = not is_shared,
                        global_size = ceil_div(p.n, stretch(p)) * (is_shared and p.local_size or 1) } }
    end,
    args = function(p) return {
      inout("counts", "uint", BINS, 0),
      input("records", "uint", p.n, random(0, 0xFFFFFFFF)),
      value("n", "uint", p.n),
      value("skew", "uint", skew),
      value("stretch", "uint", stretch(p)),
    } end,
    reference = function(p) return {
      kernel = "plainly", global_size = ceil_div(p.n, 4096), slice = true, round_up = true,
      local_size = p.device.class == "cpu" and 1 or 32,
      args = { "counts", "records", "n", "skew", value("stretch", "uint", 4096) },
    } end,
    verify = function(out, v)
      local fault = histogram_fault(out.counts, v)
      return not fault, fault
    end,
    bytes = function(p) return 4 * p.n end,
  }
end

histogram("histogram_even", "Counts evenly distributed 32-bit records into 256 bins.", 0)
histogram("histogram_skewed", "Counts 32-bit records into 256 bins, with over half of them in one bin.", 15)

local function label_of(i, v)
  local label, least = 0, math.huge
  for c = 0, K - 1 do
    local score = dot(v.centres, v.centres, DIMENSIONS, c * DIMENSIONS, 1, c * DIMENSIONS)
      - 2 * dot(v.points, v.centres, DIMENSIONS, i * DIMENSIONS, 1, c * DIMENSIONS)
    if score < least then label, least = c, score end
  end
  return label
end

--- Checks the counts and the new centres, and returns a message if they are wrong. `expect` has already checked the
--- labels.
local function centres_fault(out, v, n)
  if n > HOST_POINTS then return miscount(out.counts, n) end
  local counts, means, points = {}, {}, v.points
  for c = 0, K - 1 do counts[c] = 0 end
  for i = 0, n - 1 do
    local label = out.labels[i]
    counts[label] = counts[label] + 1
    for d = 0, DIMENSIONS - 1 do
      means[label * DIMENSIONS + d] = (means[label * DIMENSIONS + d] or 0) + points[i * DIMENSIONS + d]
    end
  end
  for i = 0, K * DIMENSIONS - 1 do means[i] = means[i] and means[i] / counts[i // DIMENSIONS] or v.centres[i] end
  return first_difference("counts", out.counts, counts) or first_difference("moved", out.moved, means)
end

local function most_points(device)
  return device.uncached_bytes // (device.class == "discrete" and 64 or 128)
end

local PLAIN_STRETCH = 2048

local function points_in_stretch(p)
  if p.method == "plain" then return PLAIN_STRETCH end
  local parts = p.device.compute_units * p.per_unit
  return stretch_for(p.n, parts, p.method == "tiled" and p.GROUP * p.POINTS or 16)
end

local function kmeans_steps(p, method, stretch)
  local parts, n, length = ceil_div(p.n, stretch), value("n", "uint", p.n), value("stretch", "uint", stretch)
  local team = ({ cpu = 16, integrated = 64, discrete = math.min(1024, p.device.max_group_size) })[p.device.class]
  local move = launch { kernel = "move", global_size = K * team, local_size = team, args = { "moved", "counts", "sums",
    "tallies", "centres", value("parts", "uint", parts), local_array("own_sums", "float", team),
    local_array("own_tallies", "uint", team) } }
  if method == "plain" then
    return {
      launch { kernel = "assign", global_size = p.n, local_size = 64, round_up = true, slice = true,
               args = { "labels", "points", "centres", n } },
      launch { kernel = "gather", global_size = parts * DIMENSIONS, local_size = DIMENSIONS, slice = true,
               args = { "labels", "sums", "tallies", "points", n, length } },
      move,
    }
  end
  local group = method == "tiled" and p.GROUP or 1
  return {
    launch { kernel = method, global_size = parts * group, local_size = group,
             args = { "labels", "sums", "tallies", "points", "centres", n, length } },
    move,
  }
end

benchmark "kmeans" {
  about = "Runs one step of k-means on points of 16 floats, with 16 centres.",
  source = "../kernels/mining_kmeans.cl",
  options = function(p) return "-D" .. p.method:upper() end,
  sizes = function(device) return curve(device, 10007, most_points(device)) end,
  featured = function(p) return p.n == most_points(p.device) end,
  also_check = { { n = 1021 } },
  tune = {
    GROUP = by_class { cpu = { false }, integrated = { 64, false }, discrete = { 128 } },
    POINTS = by_class { cpu = { false }, integrated = { 1, false }, discrete = { 2 } },
    TOGETHER = by_class { cpu = { 8, 4 }, integrated = { false, 4 }, discrete = { false } },
    STAGED = by_class { discrete = { true }, other = { false } },
    AHEAD = by_class { discrete = { false, true }, other = { false } },
  },
  params = {
    method = by_class { cpu = { "vectors" }, integrated = { "tiled", "vectors" }, discrete = { "tiled" } },
    per_unit = by_class { cpu = { 16 }, integrated = { 64 }, discrete = { 20, 8, 40 } },
  },
  local_size = function(p) return p.GROUP or p.method == "plain" and 64 or 1 end,
  where = function(p)
    if p.method ~= "tiled" then return p.TOGETHER and not (p.GROUP or p.POINTS) end
    return p.GROUP and p.POINTS and not p.TOGETHER
      and p.GROUP * p.POINTS <= (p.STAGED and 256 or 1024) -- The tile must fit in local memory.
  end,
  skip = function(p)
    return p.GROUP and (p.GROUP % 32 ~= 0 or 512 % p.GROUP ~= 0) and "GROUP is a power of two from 32 to 512"
      or p.method == "vectors" and not (p.TOGETHER and 8 % p.TOGETHER == 0) and "TOGETHER divides 8"
      or p.STAGED and p.n >= 1 << 29 and "a staged tile's index would pass 32 bits"
  end,
  baseline = { method = "plain", GROUP = false, POINTS = false, TOGETHER = false, STAGED = false, AHEAD = false },
  -- The data are small whole numbers, so every score and sum is exact, and each point has one right label even in a
  -- tie.
  args = function(p)
    local parts = ceil_div(p.n, math.min(PLAIN_STRETCH, points_in_stretch(p)))
    return {
      output("labels", "uchar", p.n),
      output("moved", "float", K * DIMENSIONS),
      output("counts", "uint", K),
      scratch("sums", "float", parts * K * DIMENSIONS),
      scratch("tallies", "uint", parts * K),
      input("points", "float", p.n * DIMENSIONS, integers(-7, 7)),
      input("centres", "float", K * DIMENSIONS, integers(-3, 3)),
    }
  end,
  steps = function(p) return kmeans_steps(p, p.method, points_in_stretch(p)) end,
  reference = function(p)
    return { source = "../kernels/mining_kmeans.cl", options = "-DPLAIN",
             steps = kmeans_steps(p, "plain", PLAIN_STRETCH) }
  end,
  expect = { labels = label_of },
  verify = function(out, v, p)
    local fault = centres_fault(out, v, p.n)
    return not fault, fault
  end,
  tolerance = { labels = { abs = 0 }, counts = { abs = 0 }, moved = { rel = 4e-7 } },
  bytes = function(p) return (4 * DIMENSIONS + 1) * p.n end,
  flops = function(p) return (2 * K + 1) * DIMENSIONS * p.n end,
}

answer(function(best)
  local step = best("kmeans")
  local function skew_cost(filter)
    return versus(best("histogram_even", filter), "a histogram of even keys", best("histogram_skewed", filter),
      "a histogram of skewed keys")
  end
  local with_global = skew_cost { counters = "global" }
  return skew_cost(), with_global and "with global atomics, " .. with_global,
    step and ("k-means processes %.2f billion points per second"):format(step.n / step.time_ns)
end)
