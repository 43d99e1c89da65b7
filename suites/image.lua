question "Is it faster to read from a buffer or from an image?"

local MASK, ZOOM, PERIOD = 0xFFFFFFFF, 4, 2048

--- The values of `via`, and the kernel defines for each. `components` is the number of floats per read. The ways that
--- the answer compares all use the same kind of store. Two more are for CPUs only: `streamed` is vload16 with
--- non-temporal stores, and `prefetched` is vload4 with software prefetching.
local WAYS = {
  scalar = { components = 1 }, vload4 = { components = 4 }, vload8 = { components = 8 }, vload16 = { components = 16 },
  float4 = { components = 4, defines = "-DALIGNED" },
  streamed = { components = 16, defines = "-DSTREAMING", is_for_cpu = true },
  prefetched = { components = 4, defines = "-DAHEAD=128", is_for_cpu = true },
  image1 = { components = 1, is_image = true }, image4 = { components = 4, is_image = true },
  float4x4 = { components = 4, pixels = 4, defines = "-DALIGNED" },
  sampler = { components = 4, is_image = true, defines = "-DSAMPLER" },
}

--- Returns the width and height in pixels. 1-D data is one row of n pixels.
local function extent(p, dimensions)
  if dimensions == 1 then return p.n, 1 end
  return p.width, p.height
end

--- The largest size, in pixels of 16 bytes. An image with one component needs four texels per pixel.
local function largest(device, dimensions, limit)
  local pixels = device.uncached_bytes // (device.class == "cpu" and 64 or 32)
  if dimensions == 1 then return { n = limit and limit > 0 and math.min(pixels, limit // 4) or pixels } end
  local width = device.class == "discrete" and 4096 or 1024
  return { width = width, height = math.min(pixels // width, 8192) }
end

--- The sizes to measure. `last` is the largest, and is the featured one.
local function curve(device, dimensions, last)
  local list = {}
  for i, size in ipairs(({ quick = {}, normal = { { 127, 61 } },
                           full = { { 1, 1 }, { 127, 61 }, { 256, 256 }, { 1021, 509 } } })[device.effort]) do
    list[i] = dimensions == 1 and { n = size[1] * size[2] } or { width = size[1], height = size[2] }
  end
  list[#list + 1] = last
  return list
end

local function streams(p, bytes)
  return p.device.class == "cpu" and bytes > p.device.last_cache_bytes and " -DSTREAMING" or ""
end

--- A work-group is one row of work-items, so that 1-D and 2-D sizes can share their programs.
local GROUP_SIZE = by_class { discrete = { { 256, 1 } }, other = { { 64, 1 } } }

local function source(p, dimensions, width, height, is_buffered)
  local way, data = WAYS[p.via], random(0, 1, "source")
  if not way.is_image then return input("source", "float4", width * height, data) end
  local across = width * 4 // way.components
  return input("source", image(way.components == 1 and "float" or "float4", { buffer = is_buffered }),
    dimensions == 1 and across or { across, height }, data)
end

--- `job.ways` are the values of `via`, the baseline first; quick effort takes those in `job.few`.
local function over_pixels(name, dimensions, job, fields)
  local function last(device) return largest(device, dimensions, job.is_buffered and device.max_image_buffer) end
  local function pixels(p)
    local width, height = extent(p, dimensions)
    return width * height
  end
  fields.sizes = function(device) return curve(device, dimensions, last(device)) end
  fields.featured = function(p) return pixels(p) == pixels(last(p.device)) end
  fields.also_check = { dimensions == 1 and { n = 1021 } or { width = 67, height = 5 } }
  fields.params = function(device) return { via = device.effort == "quick" and job.few or job.ways } end
  fields.where = function(p) return not (WAYS[p.via] or {}).is_for_cpu or p.device.class == "cpu" end
  fields.contrast = { "via" }
  fields.skip = function(p)
    for _, way in ipairs(job.ways) do
      if way == p.via then return nil end
    end
    return "'via' is one of " .. table.concat(job.ways, ", ")
  end
  fields.options = function(p)
    local way = WAYS[p.via]
    return ("-DCOMPONENTS=%d %s"):format(way.components, way.defines or "")
      .. (job.kernel == "zoom" and (" -DPIXELS=%d -DDIMENSIONS=%d"):format(way.pixels or 1, dimensions) or "")
      .. (way.is_image and " -DIMAGE=" .. dimensions .. (job.is_buffered and " -DBUFFERED" or "") or "")
      .. (job.kernel == "at_random" and streams(p, 16 * pixels(last(p.device))) or "")
  end
  fields.kernel, fields.local_size, fields.round_up, fields.slice = job.kernel, GROUP_SIZE, true, true
  fields.global_size = function(p)
    local width, height = extent(p, dimensions)
    local floats = job.kernel == "in_order" and WAYS[p.via].components or 4 * (WAYS[p.via].pixels or 1)
    return { ceil_div(4 * width, floats), height }
  end
  fields.reference = function(p)
    local way = WAYS[p.via]
    return {
      source = "../kernels/image_reference.cl", kernel = job.kernel, global_size = { extent(p, dimensions) },
      options = way.is_image and ("-DIMAGE=%d -DCOMPONENTS=%d%s"):format(dimensions, way.components,
        job.is_buffered and " -DBUFFERED" or "") or "",
      local_size = { 64, 1 }, round_up = true, slice = true,
    }
  end
  benchmark(("%s_%dd"):format(name, dimensions))(fields)
end

local function scrambled(word)
  word = word * 2654435761 & MASK
  return (word ~ word >> 15) * 2246822519 & MASK
end

local function reading(name, about, dimensions, job, expected)
  job.is_buffered = dimensions == 1
  over_pixels(name, dimensions, job, {
    about = about:format(dimensions),
    source = "../kernels/image_read.cl",
    args = function(p)
      local width, height = extent(p, dimensions)
      return {
        output("out", "float4", width * height),
        source(p, dimensions, width, height, job.is_buffered),
        value("width", "uint", width),
        value("height", "uint", height),
      }
    end,
    expect = { out = expected },
    tolerance = { abs = 0 },
    bytes = function(p)
      local width, height = extent(p, dimensions)
      return 32 * width * height
    end,
  })
end

local function zooming(dimensions)
  local function source_extent(p)
    local width, height = extent(p, dimensions)
    return math.min(ceil_div(width, ZOOM), PERIOD) + 1, dimensions == 2 and ceil_div(height, ZOOM) + 1 or 1
  end
  over_pixels("interpolate", dimensions, {
    kernel = "zoom", ways = { "float4", "float4x4", "image4", "sampler" }, few = { "float4", "float4x4", "sampler" },
  }, {
    about = ("Enlarges %d-D data four times, interpolating in the sampler or in the kernel."):format(dimensions),
    source = "../kernels/image_zoom.cl",
    tune = { STREAMING = by_class { cpu = { true, false }, other = { false } } },
    baseline = { via = "float4", STREAMING = false },
    args = function(p)
      local width, height = extent(p, dimensions)
      local columns, rows = source_extent(p)
      return {
        output("out", "float4", width * height),
        source(p, dimensions, columns, rows, false),
        value("width", "uint", width),
        value("height", "uint", height),
        value("columns", "uint", columns),
      }
    end,
    expect = { out = function(i, v)
      local x, y, numbers = i // 4 % v.width, i // 4 // v.width, v.source
      local at, across = 4 * (y // ZOOM * v.columns + x // ZOOM % PERIOD) + i % 4, x % ZOOM / ZOOM
      local upper = numbers[at] + (numbers[at + 4] - numbers[at]) * across
      if y % ZOOM == 0 then return upper end
      at = at + 4 * v.columns
      return upper + (numbers[at] + (numbers[at + 4] - numbers[at]) * across - upper) * (y % ZOOM / ZOOM)
    end },
    -- OpenCL does not specify a sampler's precision. Hardware interpolates with 8 fractional bits.
    tolerance = function(p) return { abs = p.via == "sampler" and 2 ^ -9 or 5e-7 } end,
    bytes = function(p)
      local width, height = extent(p, dimensions)
      local columns, rows = source_extent(p)
      return 16 * (width * height + columns * rows)
    end,
  })
end

for dimensions = 1, 2 do
  reading("linear", "Copies %d-D data in order, from a buffer or an image.", dimensions, {
    kernel = "in_order", few = { "scalar", "vload4", "streamed", "image4" },
    ways = { "scalar", "vload4", "vload8", "vload16", "float4", "streamed", "image1", "image4" },
  }, function(i, v)
    return v.source[i]
  end)
  reading("random", "Gathers 16-byte pixels from random positions in a %d-D buffer or image.", dimensions, {
    kernel = "at_random", few = { "vload4", "image4" }, ways = { "vload4", "float4", "prefetched", "image1", "image4" },
  }, function(i, v)
    local across = scrambled(i // 4)
    return v.source[4 * ((scrambled(across) * v.height >> 32) * v.width + (across * v.width >> 32)) + i % 4]
  end)
  zooming(dimensions)
end

local function frame(device)
  return ({ cpu = { width = 8192, height = 4096 }, integrated = { width = 3840, height = 2160 },
            discrete = { width = 16384, height = 8192 } })[device.class]
end

local function pitch_of(p)
  return 16 * ceil_div(p.width, 16)
end

local function channel(sum)
  return math.min(255, math.max(0, (sum + 128) // 256))
end

local FRAME_PIXELS = { scalar = 1, uchar4 = 4, uchar8 = 8, uchar16 = 16, image4 = 4 }

benchmark "nv12_to_rgb" {
  about = "Converts a video frame from NV12 to 8-bit RGBA, reading buffers or images.",
  source = "../kernels/image_nv12.cl",
  kernel = "to_rgba",
  sizes = function(device) return curve(device, 2, frame(device)) end,
  featured = function(p) return p.width == frame(p.device).width end,
  also_check = { { width = 67, height = 5 } },
  params = function(device)
    if device.effort ~= "quick" then return { via = { "scalar", "uchar4", "uchar8", "uchar16", "image4" } } end
    return { via = { "scalar", device.class == "cpu" and "uchar16" or "uchar4", "image4" } }
  end,
  contrast = { "via" },
  skip = function(p) return not FRAME_PIXELS[p.via] and "'via' is one of scalar, uchar4, uchar8, uchar16, image4" end,
  options = function(p)
    return "-DPIXELS=" .. FRAME_PIXELS[p.via] .. (p.via == "image4" and " -DIMAGE" or "")
      .. streams(p, 4 * frame(p.device).width * frame(p.device).height)
  end,
  local_size = GROUP_SIZE,
  global_size = function(p)
    if p.via == "scalar" then return { pitch_of(p), p.height } end
    return { pitch_of(p) // FRAME_PIXELS[p.via], ceil_div(p.height, 2) }
  end,
  round_up = true,
  slice = true,
  args = function(p)
    local texels = p.via == "image4" and image("uchar4") or "uchar4"
    return {
      output("rgba", "uint", { pitch_of(p), p.height }),
      input("luma", texels, { pitch_of(p) // 4, p.height }, random(0, 255)),
      input("chroma", texels, { pitch_of(p) // 4, ceil_div(p.height, 2) }, random(0, 255)),
      value("pitch", "uint", pitch_of(p)),
      value("height", "uint", p.height),
    }
  end,
  reference = function(p) return {
    source = "../kernels/image_reference.cl", kernel = "to_rgba", global_size = { pitch_of(p) // 4, p.height },
    local_size = { 64, 1 }, round_up = true, slice = true,
    options = p.via == "image4" and "-DIMAGE=2" or "",
  } end,
  expect = { rgba = function(i, v)
    local pair = i // v.pitch // 2 * v.pitch + i % v.pitch // 2 * 2
    local light, blue, red = 298 * (v.luma[i] - 16), v.chroma[pair] - 128, v.chroma[pair + 1] - 128
    return channel(light + 409 * red) | channel(light - 100 * blue - 208 * red) << 8
      | channel(light + 516 * blue) << 16 | 0xFF000000
  end },
  bytes = function(p) return 5 * p.width * p.height + 2 * ceil_div(p.width, 2) * ceil_div(p.height, 2) end,
}

answer(function(best)
  local function storage(name, job)
    local function from(is_image)
      return best(name, function(row)
        return row.is_featured and not WAYS[row.via].is_for_cpu and (row.via:find("^image") ~= nil) == is_image
      end)
    end
    local verdict = versus(from(false), "a buffer", from(true), "an image")
    return verdict and ("for %s, %s"):format(job, verdict)
  end
  local arithmetic = best("interpolate_2d", function(row) return row.is_featured and row.via ~= "sampler" end)
  return storage("linear_1d", "sequential 1-D reads"), storage("linear_2d", "sequential 2-D reads"),
    storage("random_2d", "random 2-D reads"),
    versus(arithmetic, "interpolating in the kernel", best("interpolate_2d", { via = "sampler" }), "using the sampler")
end)
