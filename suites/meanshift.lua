question "How much faster is a vector of pixels per work-item than a single pixel?"

local WINDOW, RADIUS = 7, 3

local function padded(numbers)
  return 16 * ceil_div(numbers, 16)
end

benchmark "distance" {
  about = "Finds the 5-D distance (x, y and colour) from each pixel to its nearest centre.",
  source = "../kernels/meanshift_distance.cl",
  sizes = function(device)
    local featured = { width = 1920, height = 1080, centres = device.class == "discrete" and 1024 or 64 }
    return device.effort == "quick" and featured
      or { { width = 1, height = 1, centres = 1 }, { width = 641, height = 359, centres = 61 }, featured }
  end,
  featured = function(p) return p.width == 1920 end,
  also_check = { { width = 131, height = 11, centres = 7 } },
  tune = function(device) return {
    VEC = { device.class == "cpu" and device.lanes or 4 },
    CHAINS = by_class { cpu = device.lanes == 16 and { 4, 2, 5 } or { 2, 1, 3 }, integrated = { 1, 2 },
                        discrete = { 3, 2, 4 } },
    CONSTANT = by_class { cpu = { false }, other = { true, false } },
  } end,
  params = { form = { "expanded" } },
  local_size = by_class { cpu = { 1 }, integrated = { 32, 64 }, discrete = { 128, 64 } },
  baseline = { form = "plain", VEC = 1, CHAINS = 1, CONSTANT = false, local_size = "auto" },
  contrast = { "form" },
  skip = function(p)
    return p.form == "expanded" and 2 * (p.width ^ 2 + p.height ^ 2 + 3 * 255 ^ 2) > 1 << 24
      and "the expanded form would round in an image this large"
      or p.CONSTANT and 32 * p.centres > p.device.constant_bytes and "the centres do not fit in constant memory"
  end,
  round_up = true,
  slice = true,
  args = function(p) return {
    output("out", "float", { p.width, p.height }),
    input("pixels", "uchar4", { padded(p.width), p.height }, random(0, 255)),
    input("points", "float", 5 * p.centres, function(i)
      return math.floor(noise(i) * (i % 5 == 0 and p.width or i % 5 == 1 and p.height or 256))
    end),
    scratch("terms", "float8", p.centres),
    value("count", "int", p.centres),
    value("width", "int", p.width),
    value("height", "int", p.height),
    value("pitch", "int", padded(p.width)),
  } end,
  steps = function(p)
    local function args(centres) return { "out", "pixels", centres, "count", "width", "height", "pitch" } end
    if p.form == "plain" then
      return { launch { kernel = "plain", args = args("points"), global_size = padded(p.width) * p.height } }
    end
    return {
      launch { kernel = "prepare", args = { "terms", "points", "count" }, global_size = p.centres },
      launch { kernel = "expanded", args = args("terms"),
        global_size = ceil_div(p.width, p.VEC * p.CHAINS) * p.height },
    }
  end,
  reference = function(p) return {
    source = "../kernels/meanshift_reference.cl", kernel = "nearest", global_size = { p.width, p.height },
    local_size = { 64, 1 }, round_up = true, slice = true,
    args = { "out", "pixels", "points", "count", "width", "pitch" },
  } end,
  expect = { out = function(i, v, p)
    local x, y, points, nearest = i % p.width, i // p.width, v.points, math.huge
    local at = 4 * (y * v.pitch + x)
    local red, green, blue = v.pixels[at], v.pixels[at + 1], v.pixels[at + 2]
    for k = 0, 5 * p.centres - 1, 5 do
      local squared = (x - points[k]) ^ 2 + (y - points[k + 1]) ^ 2
      if squared < nearest then
        squared = squared + (red - points[k + 2]) ^ 2 + (green - points[k + 3]) ^ 2 + (blue - points[k + 4]) ^ 2
        nearest = math.min(nearest, squared)
      end
    end
    return math.sqrt(nearest)
  end },
  -- The squares are whole numbers, so only the root is rounded.
  tolerance = { rel = 5e-7 },
  bytes = function(p) return 8 * p.width * p.height + 20 * p.centres end,
  flops = function(p) return 8 * p.width * p.height * p.centres end,
}

local function filter_pitch(p)
  return padded(p.width) + 16
end

--- Returns output element i: one channel of a pixel's colour after the mean-shift steps.
local function shifted(i, v, p)
  local image, pitch, pixels = v["in"], v.pitch, p.width * p.height
  local plane = pitch * (p.height + 2 * RADIUS)
  local start = (i % pixels // p.width + RADIUS) * pitch + i % p.width + RADIUS
  local window, spatial, tonal = {}, v.per_pixel ^ 2, v.per_level ^ 2
  for k = 0, WINDOW * WINDOW - 1 do
    local dx, dy = k % WINDOW - RADIUS, k // WINDOW - RADIUS
    local at = start + dy * pitch + dx
    window[k + 1] = { dx, dy, image[at], image[at + plane], image[at + 2 * plane] }
  end
  local x, y, red, green, blue = table.unpack(window[#window // 2 + 1])
  for _ = 1, p.iterations do
    local total, xs, ys, reds, greens, blues = 0, 0, 0, 0, 0, 0
    for k = 1, #window do
      local o = window[k]
      local weight = 1 - spatial * ((o[1] - x) ^ 2 + (o[2] - y) ^ 2)
        - tonal * ((o[3] - red) ^ 2 + (o[4] - green) ^ 2 + (o[5] - blue) ^ 2)
      if weight > 0 then
        total, xs, ys = total + weight, xs + weight * o[1], ys + weight * o[2]
        reds, greens, blues = reds + weight * o[3], greens + weight * o[4], blues + weight * o[5]
      end
    end
    x, y, red, green, blue = xs / total, ys / total, reds / total, greens / total, blues / total
  end
  return (select(i // pixels + 1, red, green, blue))
end

local function filter_size(device)
  local width = ({ cpu = device.compute_units >= 8 and 1280, discrete = 2560 })[device.class] or 512
  return { width = width, height = width * 9 // 16, iterations = 4 }
end

benchmark "filter" {
  about = "Takes four 5-D mean-shift steps within each pixel's 7x7 window.",
  source = "../kernels/meanshift_filter.cl",
  kernel = function(p) return p.form end,
  options = function(p) return "-DWINDOW=" .. WINDOW .. (p.device.nvidia_sm > 0 and " -DPTX" or "") end,
  sizes = function(device)
    local featured = filter_size(device)
    if device.effort == "quick" then return featured end
    return { { width = 1, height = 1, iterations = 4 }, { width = 251, height = 127, iterations = 4 }, featured }
  end,
  featured = function(p) return p.width == filter_size(p.device).width end,
  also_check = { { width = 37, height = 5 } },
  tune = function(device) return {
    VEC = by_class { cpu = { device.lanes, device.lanes // 2 }, other = { 4, 2 } },
    ALIGNED = by_class { cpu = { false }, integrated = { false, true }, discrete = { true } },
  } end,
  params = { form = { "vectors" } },
  local_size = by_class { cpu = { { 1, 1 } }, integrated = { { 8, 4 }, { 16, 4 } },
                          discrete = { { 32, 4 }, { 16, 4 }, { 16, 16 } } },
  baseline = { form = "plain", VEC = 1, ALIGNED = false, local_size = "auto" },
  contrast = { "form" },
  global_size = function(p) return { p.form == "plain" and padded(p.width) or ceil_div(p.width, p.VEC), p.height } end,
  round_up = true,
  slice = true,
  args = function(p) return {
    output("out", "float", { p.width, p.height, 3 }),
    input("in", "float", { filter_pitch(p), p.height + 2 * RADIUS, 3 }, random(0, 1)),
    value("per_pixel", "float", 0.1875),
    value("per_level", "float", 1.25),
    value("iterations", "int", p.iterations),
    value("width", "int", p.width),
    value("height", "int", p.height),
    value("pitch", "int", filter_pitch(p)),
  } end,
  reference = function(p) return {
    source = "../kernels/meanshift_reference.cl", kernel = "shift", global_size = { p.width, p.height },
    local_size = { 64, 1 }, round_up = true, slice = true,
    args = { "out", "in", "per_pixel", "per_level", "iterations", "width", "height", "pitch",
      value("radius", "int", RADIUS) },
  } end,
  expect = { out = shifted },
  tolerance = { abs = 2e-5 },
  bytes = function(p) return 12 * (p.width * p.height + (p.width + 2 * RADIUS) * (p.height + 2 * RADIUS)) end,
  flops = function(p) return 19 * WINDOW * WINDOW * p.iterations * p.width * p.height end,
}

answer(function(best)
  local function gain(name, form)
    return versus(best(name, { form = form }), ("the vectorised %s kernel"):format(name),
      best(name, { form = "plain" }), ("the plain %s kernel"):format(name))
  end
  return gain("distance", "expanded"), gain("filter", "vectors")
end)
