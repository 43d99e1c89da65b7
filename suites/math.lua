question "What do the math functions cost, and how much accuracy do the fast versions lose?"

local ULP = 2 ^ -23

local function padded(n, multiple)
  return multiple * ceil_div(n, multiple)
end

local WIDTHS = per_device(function(device)
  return (device.class == "cpu" or device.effort == "quick") and { device.lanes } or { 1, device.lanes }
end)
local GROUP_SIZE = by_class { cpu = { 1 }, integrated = { 64 }, discrete = { 256 } }

--- With more iterations, the rounding errors that OpenCL allows could hide a missing one.
local MOST_ITERATIONS = 1024

benchmark "sqrt_chain" {
  about = "Runs a chain of dependent square roots.",
  source = "../kernels/math_chain.cl",
  sizes = function(device) return {
    n = device.compute_units * (device.class == "integrated" and 1 << 12 or 1 << 13),
    iterations = ({ quick = { 127, 1024 }, normal = { 1, 16, 127, 1024 },
                    full = { 1, 4, 16, 64, 127, 256, 512, 1024 } })[device.effort],
  } end,
  featured = function(p) return p.iterations == MOST_ITERATIONS end,
  tune = { VEC = WIDTHS, CHAINS = by_class { cpu = { 4, 8 }, other = { 1, 2 } } },
  local_size = GROUP_SIZE,
  baseline = { VEC = 1, CHAINS = 1, local_size = "auto" },
  skip = function(p)
    return p.iterations > MOST_ITERATIONS and "rounding could hide a missing iteration past 1024"
      or 128 % (p.VEC * p.CHAINS) ~= 0 and "VEC x CHAINS does not divide 128"
  end,
  global_size = function(p) return padded(p.n, 128) // (p.VEC * p.CHAINS) end,
  round_up = true,
  slice = true,
  args = function(p) return {
    output("y", "float", padded(p.n, 128)),
    input("x", "float", padded(p.n, 128), random(1, 4)),
    value("n", "uint", padded(p.n, 128)),
    value("iterations", "uint", p.iterations),
    value("step", "float", 1),
  } end,
  expect = { y = function(i, v, p) return math.sqrt(v.x[i] ^ 2 + p.iterations) end },
  -- Each iteration may be off by 4 ULP, and on average half of that error reaches the final result.
  tolerance = function(p) return { rel = 4 * ULP * (p.iterations / 2 + 10) } end,
  items = function(p) return p.n * p.iterations end,
  item = "sqrt",
  roof = false,
}

local REPEATS, PROBES, HALF_ULPS = 256, 4096, 8192
local FLAVOURS = { "precise", "half", "native" }

--- The distance between floats at x.
local function ulp_at(x)
  return ULP * 2 ^ math.max(-126, math.floor(math.log(math.abs(x), 2)))
end

--- OpenCL sets no error bound for native_ functions, so they are held to the bound of half_ functions. For results
--- below 1 it is an absolute bound, because hardware sines and logarithms have no relative accuracy near their zeros.
local function measure_error(f, out, v, p)
  local worst, total, farthest, limit = 0, 0, 0, p.flavour == "precise" and f.ulps or HALF_ULPS
  for i = 0, v.probes - 1 do
    local x, got = v.points[i], out.values[i]
    local want = f.exact(x, rounded("float", x + v.other))
    local off = math.abs(got - want)
    local ulps = off / ulp_at(want)
    local is_right = ulps <= limit or p.flavour == "native" and off <= HALF_ULPS * ULP
    if not is_right then
      return false, ("at %.9g it gave %.9g for %.9g: %.1f ULP off, past %g"):format(x, got, want, ulps, limit)
    end
    worst, total, farthest = math.max(worst, ulps), total + ulps, math.max(farthest, off)
  end
  return true, { max_ulp = worst, mean_ulp = total / v.probes, max_abs_error = farthest }
end

local names = {}

--- `f.ulps` is OpenCL's error bound for the precise function, and `f.range` is the interval where the error is
--- measured. The sums take arguments from `f.low` to `f.low + 2`, where all terms are positive and of similar size, so
--- that a missing term is noticed. On a CPU or an integrated GPU, a slow function's work is divided by `f.cost`.
local function flavoured(name, f)
  local sums, other = {}, f.other or 0
  local function featured(device)
    return device.compute_units * (device.class == "discrete" and 1 << 15 or (1 << 13) // (f.cost or 1))
  end
  names[#names + 1] = name
  benchmark(name) {
    about = ("Times the precise, half_ and native_ versions of %s, and measures their errors in ULP.")
      :format(f.about or name .. "(x)"),
    source = "../kernels/math.cl",
    options = ("-DPRECISE=%s -DHALF=half_%s -DNATIVE=native_%s"):format(name, name, name)
      .. (f.other and " -DBINARY" or ""),
    kernel = function(p) return "sum_" .. p.flavour end,
    sizes = function(device)
      return { n = device.effort == "full" and { 1, 509, featured(device) } or featured(device) }
    end,
    featured = function(p) return p.n == featured(p.device) end,
    also_check = function(device) return device.effort == "normal" and { { n = 61 } } or {} end,
    tune = { VEC = WIDTHS },
    params = { flavour = FLAVOURS },
    contrast = { "flavour" },
    local_size = GROUP_SIZE,
    baseline = { VEC = 1, flavour = "precise" },
    global_size = function(p) return padded(p.n, 16) // p.VEC end,
    round_up = true,
    slice = true,
    args = function(p)
      local probes = math.min(p.n, PROBES)
      return {
        output("sums", "float", padded(p.n, 16)),
        output("values", "float", padded(probes, 16)),
        input("starts", "float", padded(p.n, 16), integers(0, 255)),
        input("points", "float", padded(probes, 16), random(table.unpack(f.range))),
        value("n", "uint", p.n),
        value("probes", "uint", probes),
        value("repeats", "uint", REPEATS),
        value("low", "float", f.low),
        value("other", "float", other),
      }
    end,
    expect = { sums = function(i, v, p)
      local start = v.starts[i]
      if not sums[start] then
        sums[start] = 0
        for k = start, start + REPEATS - 1 do
          sums[start] = sums[start] + f.exact(f.low + k / 256, f.low + k / 256 + other)
        end
      end
      return i < p.n and sums[start] or nil
    end },
    tolerance = function(p) return { rel = ULP * (REPEATS / 2 + (p.flavour == "precise" and f.ulps or HALF_ULPS)) } end,
    verify = function(out, v, p) return measure_error(f, out, v, p) end,
    items = function(p) return REPEATS * p.n end,
    item = "call",
    roof = false,
  }
end

flavoured("sqrt", { exact = math.sqrt, ulps = 3, low = 2, range = { 0.001, 1000 } })
flavoured("divide", { about = "x / y", exact = function(x, y) return x / y end, ulps = 2.5, low = 2, other = 3,
                      range = { 0.001, 100 } })
flavoured("exp", { exact = math.exp, ulps = 3, low = -1, range = { -20, 20 } })
flavoured("log", { exact = function(x) return math.log(x) end, ulps = 3, low = 3, range = { 0.001, 100 } })
flavoured("sin", { exact = math.sin, ulps = 4, low = 0.5, range = { -math.pi, math.pi } })
flavoured("powr", { about = "x to the power y", exact = function(x, y) return x ^ y end, ulps = 16, low = 0.25,
                    other = -1.5, cost = 8, range = { 0.01, 10 } })

answer(function(best)
  local long, short, most = best("sqrt_chain"), best("sqrt_chain", { iterations = 127 }), nil
  for _, name in ipairs(names) do
    local precise, native = best(name, { flavour = "precise" }), best(name, { flavour = "native" })
    local gain = precise and native and native.rate / precise.rate
    if gain and (not most or gain > most.gain) then
      most = { gain = gain, name = name, precise = precise, native = native }
    end
  end
  local function with_error(prefix, row)
    return ("%s%s (error up to %.3g ULP)"):format(prefix, most.name, row.metrics.max_ulp)
  end
  return long and short and ("a chain of %d square roots takes %.1f times as long as a chain of %d"):format(
      long.iterations, long.time_ns / short.time_ns, short.iterations),
    most and "in the best case for native functions, "
      .. versus(most.native, with_error("native_", most.native), most.precise, with_error("precise ", most.precise))
end)
