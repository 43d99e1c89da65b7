question "Is it faster to launch more work-items, or to loop in each one?"

local function blurred(v, at)
  return v[at] + 2 * v[at + 1] + v[at + 2]
end

benchmark "filter" {
  about = "Applies a 3x3 blur, with 1 to 64 pixels per work-item.",
  source = "../kernels/unroll.cl",
  sizes = function(device)
    local pixels, width = device.uncached_bytes // (device.effort == "quick" and 64 or 16), 64
    while width * width < pixels do width = 2 * width end
    return { width = width, height = pixels // width }
  end,
  tune = function(device) return {
    PIXELS = device.effort == "quick" and { 1, 4, 16, 64 } or { 1, 2, 4, 8, 16, 32, 64 },
    STRIDED = { 0, 1 },
    UNROLLED = { 0, 1 },
  } end,
  options = function(p) return "-DWHOLE=" .. ((p.STRIDED == 1 and p.height or p.width) % p.PIXELS == 0 and 1 or 0) end,
  local_size = per_device(function(device)
    return device.effort == "quick" and { "auto" } or { "auto", { 128, 1 }, { 32, 4 } }
  end),
  where = function(p) return p.PIXELS > 1 or p.STRIDED == 0 and p.UNROLLED == 0 end,
  baseline = { PIXELS = 1, STRIDED = 0, UNROLLED = 0, local_size = "auto" },
  contrast = { "PIXELS", "STRIDED", "UNROLLED" },
  global_size = function(p)
    return p.STRIDED == 1 and { p.width, ceil_div(p.height, p.PIXELS) } or { ceil_div(p.width, p.PIXELS), p.height }
  end,
  round_up = true,
  slice = true,
  args = function(p) return {
    output("out", "float", { p.width, p.height }),
    input("in", "float", { p.width + 2, p.height + 2 }, random(0, 1)),
    value("width", "uint", p.width),
    value("height", "uint", p.height),
  } end,
  reference = function(p) return {
    source = "../kernels/unroll_reference.cl", kernel = "blur", global_size = { p.width, p.height },
    local_size = { 64, 1 }, round_up = true, slice = true,
  } end,
  expect = { out = function(i, v, p)
    local image, pitch = v["in"], p.width + 2
    local at = i // p.width * pitch + i % p.width
    return (blurred(image, at) + 2 * blurred(image, at + pitch) + blurred(image, at + 2 * pitch)) / 16
  end },
  tolerance = { abs = 5e-7 },
  bytes = function(p) return 4 * (p.width * p.height + (p.width + 2) * (p.height + 2)) end,
}

answer(function(best)
  local function several(axis, wanted)
    return best("filter", function(row) return row.PIXELS > 1 and (not axis or row[axis] == wanted) end)
  end
  local loop, single = several(), best("filter", { PIXELS = 1 })
  return loop and versus(loop, ("a loop over %d pixels"):format(loop.PIXELS), single, "one pixel per work-item"),
    versus(several("STRIDED", 1), "looping down a column", several("STRIDED", 0), "looping along a row"),
    versus(several("UNROLLED", 1), "an unrolled loop", several("UNROLLED", 0), "a plain loop")
end)
