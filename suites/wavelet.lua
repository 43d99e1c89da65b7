question "Do tiles in local memory help, and which tile shape is best?"

--- The number of pixels at which the image and its transform together are much larger than the caches.
local function largest(device)
  return device.uncached_bytes // (device.class == "cpu" and 16 or 4)
end

local function pitch(p)
  return 16 * ceil_div(p.width, 16)
end

local function is_tiled(p)
  return p.tile ~= "none"
end

local function tile_of(p)
  local width, height = tostring(p.tile):match("^(%d+)x(%d+)$")
  return tonumber(width), tonumber(height)
end

local function mirrored(i, extent)
  if extent == 1 then return 0 end
  i = i % (2 * extent - 2)
  return i < extent and i or 2 * extent - 2 - i
end

--- The i-th number of the 1-D transform of sample(0) to sample(extent - 1): the smooth half, then the details.
local function lifted(sample, i, extent)
  local function detail(odd)
    return sample(mirrored(odd, extent)) - (sample(mirrored(odd - 1, extent)) + sample(mirrored(odd + 1, extent))) // 2
  end
  local smooth = ceil_div(extent, 2)
  if i >= smooth then return detail(2 * (i - smooth) + 1) end
  return sample(2 * i) + (detail(2 * i - 1) + detail(2 * i + 1) + 2) // 4
end

local SPACES = {
  cpu = { ROWS = { 2, 1, 4 }, tile = { "none", "128x8", "256x16", "32x32" } },
  integrated = { ROWS = { 1, 2 }, tile = { "none", "128x8", "32x16" }, VEC = { 4, 2 } },
  discrete = { ROWS = { 2, 4 }, tile = { "none", "128x8", "128x16", "256x16", "32x32" }, VEC = { 2, 4 } },
}

local function choices(device, axis, few)
  local values = SPACES[device.class][axis] or { device.line_lanes }
  return device.effort == "quick" and table.move(values, 1, few, 1, {}) or values
end

benchmark "forward" {
  about = "Computes one level of JPEG 2000's reversible 5/3 transform, on 32-bit pixels.",
  source = "../kernels/wavelet.cl",
  kernel = function(p) return is_tiled(p) and "tiles" or p.form == "plain" and "plain" or "strips" end,
  options = function(p) return is_tiled(p) and ("-DTILE_WIDTH=%d -DTILE_HEIGHT=%d"):format(tile_of(p)) or "" end,
  sizes = function(device)
    local width = 256
    while 4 * width * width <= largest(device) do width = 2 * width end
    local featured = { width = width, height = largest(device) // width }
    if device.effort == "quick" then return featured end
    return { { width = 1, height = 1 }, { width = 1021, height = 769 }, featured }
  end,
  featured = function(p) return p.width * p.height == largest(p.device) end,
  -- The first size is one pixel more than a whole number of tiles, and the second is two pixels narrower than a tile.
  also_check = { { width = 257, height = 17 }, { width = 126, height = 34 } },
  tune = function(device) return {
    VEC = choices(device, "VEC", 1),
    ROWS = choices(device, "ROWS", 1),
    STREAMING = by_class { cpu = { true, false }, other = { false } },
  } end,
  params = function(device) return { form = { "vectors" }, tile = choices(device, "tile", 2) } end,
  local_size = function(p)
    if p.form == "plain" and not is_tiled(p) then return "auto" end
    local width, height = tile_of(p)
    if width then return { math.max(1, width // (2 * p.VEC)), math.max(1, height // (2 * p.ROWS)) } end
    return ({ cpu = { 1, 1 }, integrated = { 16, 2 }, discrete = { 32, 4 } })[p.device.class]
  end,
  where = function(p)
    local width, height = tile_of(p)
    if not width or p.device.effort == "full" then return true end
    if p.device.class ~= "discrete" then
      return p.ROWS == SPACES[p.device.class].ROWS[1] and p.STREAMING == (p.device.class == "cpu")
    end
    return width * height >= 128 * p.VEC * p.ROWS
  end,
  baseline = { form = "plain", tile = "none", VEC = 1, ROWS = 1, STREAMING = false },
  contrast = { "tile" },
  skip = function(p)
    local width, height = tile_of(p)
    local fits = width and width * height > 0 and width % math.max(4, 2 * p.VEC) == 0 and height % (2 * p.ROWS) == 0
    return is_tiled(p) and not fits and "a tile is WIDTHxHEIGHT, in whole pieces of 2 VEC x 2 ROWS pixels"
  end,
  global_size = function(p)
    if p.form == "plain" and not is_tiled(p) then return { pitch(p) // 2, ceil_div(p.height, 2) } end
    local takes_rows = p.device.class == "cpu" and not is_tiled(p)
    return { takes_rows and 1 or ceil_div(p.width, 2 * p.VEC), ceil_div(p.height, 2 * p.ROWS) }
  end,
  round_up = true,
  steps = function(p) return { launch { slice = p.form == "plain" and not is_tiled(p) } } end,
  args = function(p) return {
    output("out", "int", { p.width, p.height }),
    input("in", "int", { pitch(p), p.height }, random(-32768, 32767)),
    value("width", "int", p.width),
    value("height", "int", p.height),
    value("pitch", "int", pitch(p)),
  } end,
  reference = function(p) return {
    source = "../kernels/wavelet_reference.cl", kernel = "transform", global_size = { p.width, p.height },
    local_size = { 64, 1 }, round_up = true, slice = true,
  } end,
  expect = { out = function(i, v, p)
    local pixels, step = v["in"], v.pitch
    return lifted(function(x)
      return lifted(function(y) return pixels[y * step + x] end, i // p.width, p.height)
    end, i % p.width, p.width)
  end },
  bytes = function(p) return 8 * p.width * p.height end,
  items = function(p) return p.width * p.height end,
  item = "pixel",
  roof = "",
}

answer(function(best)
  local tiled = best("forward", function(row) return row.is_featured and is_tiled(row) end)
  local name = tiled and ("a %s tile"):format(tiled.tile)
  return tiled and versus(tiled, name .. " in local memory", best("forward", { tile = "none" }), "the untiled kernel"),
    tiled and tiled.tile ~= "128x8" and versus(tiled, name, best("forward", { tile = "128x8" }), "a 128x8 tile")
end)
