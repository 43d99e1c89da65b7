question "How much faster is register tiling than the textbook kernel?"

--- The number of floats at which the input and output together are much larger than the caches.
local function largest(device)
  return device.uncached_bytes // (device.class == "cpu" and 16 or 4)
end

--- The power of two that is about the side of a square or cube of `count` points.
local function side_of(count, dimensions)
  return 1 << math.floor(math.log(count, 2) / dimensions + 0.01)
end

local STREAMING = by_class { cpu = { true, false }, other = { false } }

local function curve(device, small, featured)
  if device.effort == "quick" then return { featured } end
  small[#small + 1] = featured
  return small
end

local function padded(floats)
  return 16 * ceil_div(floats, 16)
end

local function form(p)
  return p.form
end

--- Only the plain kernels are sliced. The tiled ones loop in steps of the global size, which slicing would break, and
--- are fast enough without it.
local function sliced_if_plain(p)
  return { launch { slice = p.form == "plain" } }
end

local function image_pitch(p)
  return padded(p.width) + padded(p.window - 1)
end

benchmark "convolve" {
  about = "Convolves a 2-D image of floats with 5x5 or 9x9 weights.",
  source = "../kernels/signal_convolve.cl",
  kernel = form,
  options = function(p) return "-DWINDOW=" .. p.window end,
  sizes = function(device)
    local width = side_of(largest(device), 2)
    return curve(device, { { width = 1, height = 1, window = 5 }, { width = 1021, height = 769, window = { 5, 9 } } },
      { width = width, height = largest(device) // width, window = 5 })
  end,
  featured = function(p) return p.width * p.height == largest(p.device) end,
  also_check = { { width = 67, height = 19 } },
  tune = function(device) return {
    VEC = by_class { cpu = { device.line_lanes }, other = { 4 } },
    ROWS = by_class { cpu = { 4, 2, 1 }, integrated = { 2, 4, 1 }, discrete = { 4, 8, 2 } },
    ALIGNED = by_class { cpu = { false }, integrated = { true, false }, discrete = { true } },
    STREAMING = STREAMING,
  } end,
  params = { form = { "tiled" } },
  local_size = by_class { cpu = { { 1, 1 } }, integrated = { { 16, 2 }, { 64, 1 } },
                          discrete = { { 32, 4 }, { 128, 1 }, { 32, 8 } } },
  where = function(p) return p.window == 5 or p.ROWS == 4 and not p.STREAMING end,
  baseline = { form = "plain", VEC = 1, ROWS = 1, ALIGNED = false, STREAMING = false, local_size = "auto" },
  contrast = { "form" },
  global_size = function(p)
    local takes_rows = p.device.class == "cpu" and p.form == "tiled"
    if p.form == "plain" then return { padded(p.width), p.height } end
    return { takes_rows and 1 or ceil_div(p.width, p.VEC), ceil_div(p.height, p.ROWS) }
  end,
  round_up = true,
  steps = sliced_if_plain,
  args = function(p) return {
    output("out", "float", { p.width, p.height }),
    input("in", "float", { image_pitch(p), p.height + p.window - 1 }, random(-1, 1)),
    input("weights", "float", { p.window, p.window }, random(0.25, 1)),
    value("width", "int", p.width),
    value("height", "int", p.height),
    value("pitch", "int", image_pitch(p)),
  } end,
  reference = function(p) return {
    source = "../kernels/signal_reference.cl", kernel = "convolve", global_size = { p.width, p.height },
    local_size = { 64, 1 }, round_up = true, slice = true,
    args = { "out", "in", "weights", "width", "pitch", value("window", "int", p.window) },
  } end,
  expect = { out = function(i, v, p)
    local corner, total = i // p.width * v.pitch + i % p.width, 0
    for dy = 0, p.window - 1 do
      total = total + dot(v.weights, v["in"], p.window, dy * p.window, 1, corner + dy * v.pitch)
    end
    return total
  end },
  tolerance = function(p) return { abs = 3e-7 * p.window * p.window } end,
  bytes = function(p) return 4 * (p.width * p.height + (p.width + p.window - 1) * (p.height + p.window - 1)) end,
  flops = function(p) return (2 * p.window * p.window - 1) * p.width * p.height end,
}

benchmark "stencil" {
  about = "Applies a 7-point stencil to a 3-D block of floats.",
  source = "../kernels/signal_stencil.cl",
  kernel = form,
  sizes = function(device)
    local side = side_of(largest(device), 3)
    return curve(device, { { nx = 1, ny = 1, nz = 1 }, { nx = 131, ny = 127, nz = 113 } },
      { nx = side, ny = side, nz = largest(device) // (side * side) })
  end,
  featured = function(p) return p.nx * p.ny * p.nz == largest(p.device) end,
  also_check = { { nx = 37, ny = 11, nz = 13 } },
  tune = function(device) return {
    VEC = by_class { cpu = { device.line_lanes }, other = { 4 } },
    PLANES = by_class { cpu = { 2, 1, 4 }, integrated = { 2, 1, 4 }, discrete = { 4, 2, 8 } },
    STREAMING = STREAMING,
  } end,
  params = { form = { "tiled" } },
  local_size = by_class { cpu = { { 1, 1, 1 } }, integrated = { { 16, 2, 1 }, { 16, 4, 1 } },
                          discrete = { { 32, 4, 1 }, { 32, 8, 1 }, { 128, 1, 1 } } },
  baseline = { form = "plain", VEC = 1, PLANES = 1, STREAMING = false, local_size = "auto" },
  contrast = { "form" },
  global_size = function(p)
    if p.form == "plain" then return { padded(p.nx), p.ny, p.nz } end
    local slabs = ceil_div(p.nz, p.PLANES)
    return p.device.class == "cpu" and { 1, 1, slabs } or { ceil_div(p.nx, p.VEC), p.ny, slabs }
  end,
  round_up = true,
  steps = sliced_if_plain,
  args = function(p) return {
    output("out", "float", { p.nx, p.ny, p.nz }),
    input("in", "float", { padded(p.nx), p.ny, p.nz }, random(0, 1)),
    value("own", "float", 0.25),
    value("other", "float", 0.125),
    value("nx", "int", p.nx),
    value("ny", "int", p.ny),
    value("nz", "int", p.nz),
    value("pitch", "int", padded(p.nx)),
  } end,
  reference = function(p) return {
    source = "../kernels/signal_reference.cl", kernel = "stencil", global_size = { p.nx, p.ny, p.nz },
    local_size = { 64, 1, 1 }, round_up = true, slice = true,
  } end,
  expect = { out = function(i, v, p)
    local heat, at = v["in"], i // p.nx * v.pitch + i % p.nx
    local function pair(place, extent, step)
      return heat[place > 0 and at - step or at] + heat[place < extent - 1 and at + step or at]
    end
    return v.own * heat[at] + v.other *
      (pair(i % p.nx, p.nx, 1) + pair(i // p.nx % p.ny, p.ny, v.pitch) + pair(i // (p.nx * p.ny), p.nz, v.pitch * p.ny))
  end },
  tolerance = { abs = 5e-7 },
  bytes = function(p) return 8 * p.nx * p.ny * p.nz end,
  flops = function(p) return 8 * p.nx * p.ny * p.nz end,
}

local function bits_of(length)
  return math.floor(math.log(length, 2) + 0.5)
end

--- The real (part 0) or imaginary (part 1) part of exp(-2 pi i turns).
local function root(turns, part)
  return part == 0 and math.cos(2 * math.pi * turns) or -math.sin(2 * math.pi * turns)
end

local function radix_two_steps(p)
  local bits, points = bits_of(p.length), value("points", "uint", p.length * p.batch)
  local steps = { launch { kernel = "reorder", global_size = p.length * p.batch,
    args = { "out", "in", value("bits", "uint", bits), points } } }
  for stage = 1, bits do
    local span, root_step = value("span", "uint", 1 << stage - 1), value("root_step", "uint", p.length >> stage)
    steps[stage + 1] = launch { kernel = "combine", global_size = p.length * p.batch // 2,
      args = { "out", "roots", span, root_step, points } }
  end
  return steps
end

local circles = {}

--- One number of the transform, straight from its definition.
local function fourier(i, v, p)
  local length, signal = p.length, v["in"]
  if not circles[length] then
    circles[length] = {}
    for j = 0, 2 * length - 1 do circles[length][j] = root(j // 2 / length, j % 2) end
  end
  local circle, frequency, part, total = circles[length], i // 2 % length, i % 2, 0
  local first, sign = i - i % (2 * length), 2 * part - 1
  for j = 0, 2 * length - 2, 2 do
    local at = j * frequency % (2 * length)
    total = total + signal[first + j] * circle[at + part] + sign * signal[first + j + 1] * circle[at + 1 - part]
  end
  return total
end

benchmark "fft" {
  about = "Computes a batch of 1-D complex FFTs of 256 or 1024 points.",
  source = { "../kernels/signal_fft_plain.cl", "../kernels/signal_fft.cl" },
  options = function(p) return "-DSIDE=" .. (p.form == "plain" and 2 or side_of(p.length, 2)) end,
  sizes = function(device)
    return curve(device, { { length = 256, batch = { 1, 1021 } }, { length = 1024, batch = largest(device) // 2048 } },
      { length = 256, batch = largest(device) // 512 })
  end,
  featured = function(p) return p.length == 256 and p.batch == largest(p.device) // 512 end,
  also_check = { { length = 256, batch = 3 } },
  tune = function(device) return {
    VEC = by_class { cpu = { device.lanes }, integrated = { 1, 4 }, discrete = { 1 } },
    STREAMING = STREAMING,
  } end,
  params = { form = { "tiled" } },
  local_size = by_class { cpu = { 1 }, integrated = { 32, 64 }, discrete = { 128, 64, 256, 32 } },
  baseline = { form = "plain", VEC = 1, STREAMING = false, local_size = "auto" },
  contrast = { "form" },
  skip = function(p)
    local side = side_of(p.length, 2)
    if p.length ~= 1 << bits_of(p.length) then return "the length must be a power of two" end
    if p.form == "plain" then return false end
    if side * side ~= p.length or side < (p.VEC > 1 and math.max(4, p.VEC) or 2) or side > 32 then
      return "the length must be a square, from VEC^2 to 1024, and with vectors at least 16"
    end
    return p.VEC == 1 and (p.local_size == "auto" or p.local_size % side ~= 0) and "a work-group takes whole transforms"
  end,
  round_up = true,
  slice = true,
  args = function(p)
    local side = side_of(p.length, 2)
    return {
      output("out", "float2", { p.length, p.batch }),
      input("in", "float2", { p.length, p.batch }, random(-1, 1)),
      input("roots", "float2", p.length, function(i) return root(i // 2 / p.length, i % 2) end),
      input("twiddles", "float", 2 * p.length, function(i)
        return root(i % p.length // side * (i % side) / p.length, i // p.length)
      end),
      value("batch", "uint", p.batch),
    }
  end,
  steps = function(p)
    if p.form == "plain" then return radix_two_steps(p) end
    local side, args = side_of(p.length, 2), { "out", "in", "twiddles", "batch" }
    if p.VEC > 1 then return { launch { kernel = "alone", global_size = p.batch, args = args } } end
    args[#args + 1] = local_array("squares", "float2", p.local_size * (side + 1))
    return { launch { kernel = "shared", global_size = side * p.batch, args = args } }
  end,
  reference = function(p) return {
    source = "../kernels/signal_reference.cl", kernel = "fft", global_size = p.batch,
    local_size = 64, round_up = true, slice = true,
    args = { "out", "in", "roots", "batch", value("length", "uint", p.length) },
  } end,
  expect = { out = fourier },
  tolerance = function(p) return { abs = 3e-7 * bits_of(p.length) * math.sqrt(p.length) } end,
  bytes = function(p) return 16 * p.length * p.batch end,
  flops = function(p) return 5 * bits_of(p.length) * p.length * p.batch end,
}

answer(function(best)
  local function gain(name, what)
    return versus(best(name, { form = "tiled" }), "the tiled " .. what, best(name, { form = "plain" }),
      "the plain " .. what)
  end
  return gain("convolve", "convolution"), gain("stencil", "stencil"), gain("fft", "FFT")
end)
