question "How close does linear algebra come to the device's limits?"

local function round_up(a, b)
  return ceil_div(a, b) * b
end

--- Whole numbers sum without rounding, so that one dropped term shows.
local function data(p)
  return p.exact and nonzero(8) or random(-1, 1)
end

--- Returns the short and the long side of a matrix that is much larger than the caches.
local function large_sides(device)
  local numbers, side = device.uncached_bytes // (device.effort == "quick" and 16 or 4), 1
  while 4 * side * side <= numbers do side = 2 * side end
  return side, numbers // side
end

-- A shape is "TMxTN" for register tiles alone, with TN in vectors, or "BMxBNxBK/TMxTN" for tiles in local memory.
local SHAPES = {
  float = {
    cpu = { "6x4", "8x3", "6x2", "4x3" },
    integrated = { "4x1", "4x2", "8x1", "2x2" },
    discrete = { "128x128x8/16x8", "128x64x8/16x8", "256x128x8/16x8", "128x128x16/8x8", "128x128x8/8x8",
                 "64x64x16/4x4" },
  },
  double = {
    cpu = { "6x4", "8x3", "6x2" },
    integrated = { "4x1", "2x2" },
    discrete = { "64x64x16/8x4", "64x64x16/8x8", "128x64x8/8x8", "64x64x16/4x4" },
  },
}

local function shape_of(p, size_bytes)
  local numbers = {}
  for digits in p.shape:gmatch("%d+") do numbers[#numbers + 1] = tonumber(digits) end
  if #numbers == 5 then
    return { BM = numbers[1], BN = numbers[2], BK = numbers[3], TM = numbers[4], TN = numbers[5],
      VEC = 16 // size_bytes }
  end
  local lanes = #numbers == 0 and 1 or (p.device.class == "cpu" and p.device.lanes or 4) * 4 // size_bytes
  return { TM = numbers[1] or 1, TN = (numbers[2] or 1) * lanes, VEC = lanes }
end

local function gemm_steps(p, shape)
  local function uints(...)
    local values = {}
    for i, number in ipairs { ... } do values[i] = value("extent", "uint", number) end
    return table.unpack(values)
  end
  local function product(kernel, a, b)
    return launch { kernel = kernel, args = { "c", a, b, uints(p.m, p.n, p.k) }, slice = true }
  end
  local function pad(to, from, rows, columns, width, transposes)
    local depth = round_up(p.k, shape.BK)
    return launch { kernel = "pad", args = { to, from, uints(rows, columns, depth, width, transposes) },
                    global_size = { width, ceil_div(depth, 32) * 8 }, local_size = { 32, 8 } }
  end
  if p.shape == "plain" then return { product("plain", "a", "b") } end
  if not shape.BM then
    return {
      launch { kernel = "pack", args = { "b_packed", "b", uints(p.n, p.k) }, global_size = p.k,
        local_size = p.local_size[1] },
      product("in_registers", "a", "b_packed"),
    }
  end
  local b_is_whole = p.n % shape.BN == 0 and p.k % shape.BK == 0
  local steps = { pad("a_packed", "a", p.m, p.k, round_up(p.m, shape.BM), 1) }
  steps[2] = not b_is_whole and pad("b_packed", "b", p.k, p.n, round_up(p.n, shape.BN), 0) or nil
  steps[#steps + 1] = product("tiled", "a_packed", b_is_whole and "b" or "b_packed")
  return steps
end

local function gemm(name, type, size_bytes, epsilon, sides)
  local function largest(device) return sides[device.class] // (device.effort == "quick" and 2 or 1) end
  benchmark(name) {
    about = ("Multiplies row-major %s matrices. The time includes any packing."):format(type),
    code = [[
      #ifdef BM
      #include "../kernels/linalg_gemm_tiled.cl"
      #else
      #include "../kernels/linalg_gemm.cl"
      #endif
    ]],
    requires = type == "double" and "cl_khr_fp64" or nil,
    sizes = function(device)
      local sizes = {}
      for _, n in ipairs(device.effort == "quick" and { largest(device) } or { 1, 251, largest(device) }) do
        sizes[#sizes + 1] = { m = n, n = n, k = n }
      end
      return sizes
    end,
    featured = function(p) return p.n == largest(p.device) end,
    params = function(device) return {
      shape = by_class(SHAPES[type]),
      async = device.nvidia_sm >= 80 and { true, false } or { false },
    } end,
    where = function(p)
      local shapes = SHAPES[type][p.device.class]
      return p.n > 256 or p.shape == "plain" or not p.async
        and (p.shape == shapes[1] or p.n > 1 and p.shape == shapes[#shapes])
    end,
    baseline = { shape = "plain", async = false },
    options = function(p)
      local shape, options = shape_of(p, size_bytes), { "-DREAL=" .. type }
      for _, key in ipairs { "VEC", "TM", "TN", "BM", "BN", "BK" } do
        options[#options + 1] = shape[key] and ("-D%s=%d"):format(key, shape[key])
      end
      if shape.BM then
        options[#options + 1] = "-DWHOLE=" .. (p.m % shape.BM == 0 and p.n % shape.BN == 0 and 1 or 0)
        options[#options + 1] = "-DBODY=" .. (shape.BK > 8 and 2 or shape.BK)
        options[#options + 1] = p.async and "-DASYNC" or nil
        -- With at most 128 registers per work-item, two work-groups fit on one multiprocessor.
        options[#options + 1] = p.device.nvidia_sm > 0 and shape.TM * shape.TN * size_bytes == 256
          and "-cl-nv-maxrregcount=128" or nil
      end
      return table.concat(options, " ")
    end,
    local_size = function(p)
      local shape = shape_of(p, size_bytes)
      if shape.BM then return { shape.BM // shape.TM * shape.BN // shape.TN, 1 } end
      return p.shape ~= "plain" and p.device.class == "cpu" and { 1, 1 } or { 16, 4 }
    end,
    global_size = function(p)
      local shape = shape_of(p, size_bytes)
      if shape.BM then return { ceil_div(p.n, shape.BN) * p.local_size[1], ceil_div(p.m, shape.BM) } end
      return p.shape == "plain" and { p.n, p.m } or { ceil_div(p.m, shape.TM), ceil_div(p.n, shape.TN) }
    end,
    round_up = true,
    args = function(p)
      local args = { output("c", type, { p.n, p.m }), input("a", type, { p.k, p.m }, data(p)),
        input("b", type, { p.n, p.k }, data(p)) }
      local shape = shape_of(p, size_bytes)
      local depth = round_up(p.k, shape.BK or 1)
      args[4] = p.shape ~= "plain" and scratch("b_packed", type, round_up(p.n, shape.BN or shape.TN) * depth) or nil
      args[5] = shape.BM and scratch("a_packed", type, round_up(p.m, shape.BM) * depth)
      return args
    end,
    steps = function(p) return gemm_steps(p, shape_of(p, size_bytes)) end,
    reference = function(p) return {
      source = "../kernels/linalg_reference.cl", kernel = "gemm", global_size = { (p.n + 7) // 8, p.m },
      local_size = { 64, 1 }, round_up = true, slice = true,
      options = type == "double" and "-DDOUBLES" or "",
      args = { "c", "a", "b", value("n", "uint", p.n), value("k", "uint", p.k) },
    } end,
    expect = { c = function(i, v, p) return dot(v.a, v.b, p.k, i // p.n * p.k, 1, i % p.n, p.n) end },
    also_check = { { m = 256, n = 256, k = 80, exact = true } },
    -- The running sum grows to about sqrt(k), and is rounded k times.
    tolerance = function(p) return { abs = p.exact and 0 or epsilon * (p.k + 4) } end,
    flops = function(p) return 2 * p.m * p.n * p.k end,
    bytes = function(p) return size_bytes * (p.m * p.k + p.k * p.n + p.m * p.n) end,
    headline = "flops",
    roof = type == "double" and "peak/fp64" or "peak/fp32",
  }
end

gemm("sgemm", "float", 4, 2 ^ -22, { cpu = 1024, integrated = 512, discrete = 4096 })
gemm("dgemm", "double", 8, 2 ^ -51, { cpu = 768, integrated = 256, discrete = 4096 })

local function matrix_sizes(rows, columns)
  return function(device)
    local short, long = large_sides(device)
    local sizes = device.effort == "quick" and {} or { { [rows] = 1, [columns] = 1 },
      { [rows] = 509, [columns] = 401 } }
    sizes[#sizes + 1] = { [rows] = long, [columns] = short }
    return sizes
  end
end

benchmark "gemv" {
  about = "Multiplies a row-major matrix by a vector.",
  source = "../kernels/linalg_gemv.cl",
  sizes = matrix_sizes("m", "n"),
  featured = function(p) return p.n == large_sides(p.device) end,
  tune = function(device) return {
    VEC = { device.lanes },
    ROWS = by_class { cpu = { 4, 1, 2, 8 }, integrated = { 2, 1, 4 }, discrete = { 2, 1, 4 } },
  } end,
  local_size = by_class { cpu = { 1 }, integrated = { 16, 1, 64 }, discrete = { 256, 128, 512 } },
  baseline = { VEC = 1, ROWS = 0, local_size = 64 },
  global_size = function(p) return p.ROWS == 0 and p.m or ceil_div(p.m, p.ROWS) * p.local_size end,
  round_up = true,
  args = function(p) return {
    output("y", "float", p.m), input("a", "float", { p.n, p.m }, data(p)), input("x", "float", p.n, data(p)),
    value("m", "uint", p.m), value("n", "uint", p.n), local_array("sums", "float", math.max(1, p.ROWS) * p.local_size),
  } end,
  reference = function(p) return {
    source = "../kernels/linalg_reference.cl", kernel = "gemv", global_size = p.m,
    local_size = 64, round_up = true, slice = true,
    args = { "y", "a", "x", "m", "n" },
  } end,
  expect = { y = function(i, v, p) return dot(v.a, v.x, p.n, i * p.n) end },
  also_check = { { m = 67, n = 4099, exact = true } },
  tolerance = function(p) return { abs = p.exact and 0 or 2 ^ -22 * (p.n + 4) } end,
  bytes = function(p) return 4 * (p.m * p.n + p.m + p.n) end,
  flops = function(p) return 2 * p.m * p.n end,
}

benchmark "transpose" {
  about = "Transposes a matrix of floats, out of place.",
  source = "../kernels/linalg_transpose.cl",
  sizes = matrix_sizes("height", "width"),
  featured = function(p) return p.width == large_sides(p.device) end,
  tune = function(device) return {
    TILE = by_class { cpu = { 0 }, integrated = { 0 }, discrete = { 64, 32 } },
    VEC = by_class { cpu = { device.lanes }, integrated = { 4 }, discrete = { 1 } },
    ROWS = by_class { cpu = { 2, 1, 4, 16 }, integrated = { 1, 2, 4 }, discrete = { 8, 4, 16 } },
    STREAMING = by_class { cpu = { true, false }, integrated = { false }, discrete = { false } },
  } end,
  baseline = { TILE = 0, VEC = 1, ROWS = 1, STREAMING = false },
  where = function(p) return p.width > 512 or p.ROWS <= 4 end,
  local_size = function(p) return p.TILE > 0 and { p.TILE, p.ROWS } or p.VEC > 4 and { 1, 1 } or { 8, 8 } end,
  global_size = function(p)
    if p.TILE > 0 then return { round_up(p.height, p.TILE), ceil_div(p.width, p.TILE) * p.ROWS } end
    return { ceil_div(p.width, p.VEC), ceil_div(p.height, p.VEC * p.ROWS) }
  end,
  round_up = true,
  args = function(p) return {
    output("to", "float", { p.height, p.width }), input("from", "float", { p.width, p.height }, random(-1, 1)),
    value("width", "uint", p.width), value("height", "uint", p.height),
  } end,
  reference = function(p) return {
    source = "../kernels/linalg_reference.cl", kernel = "transpose", global_size = { p.height, p.width },
    local_size = { 8, 8 }, round_up = true, slice = true,
  } end,
  expect = { to = function(i, v, p) return v.from[i % p.height * p.width + i // p.height] end },
  tolerance = { abs = 0 },
  bytes = function(p) return 8 * p.width * p.height end,
}

-- Rows have 9 to 55 entries, 32 on average, in runs of four columns that lie within 2048 of the diagonal.
local ENTRIES = 32

local function row_start(row, p)
  return ENTRIES * row + (row % p.rows == 0 and 0 or math.floor(24 * noise(row)))
end

local function spmv_rows(device)
  return math.min(device.uncached_bytes // (device.effort == "quick" and 64 or 16), 1 << 26) // ENTRIES
end

benchmark "spmv" {
  about = "Multiplies a banded sparse matrix in CSR format by a vector.",
  source = "../kernels/linalg_spmv.cl",
  sizes = function(device) return { rows = device.effort == "quick" and { spmv_rows(device) }
    or { 1, 10007, spmv_rows(device) } } end,
  featured = function(p) return p.rows == spmv_rows(p.device) end,
  tune = {
    SHARERS = by_class { discrete = { 4, 8 }, other = { 1 } },
    UNROLL = by_class { cpu = { 1 }, integrated = { 2, 4 }, discrete = { 4, 3, 5 } },
    BLOCK = by_class { cpu = { 32, 16, 128 }, other = { false } },
  },
  local_size = by_class { cpu = { 1 }, integrated = { 64, 16 }, discrete = { 512, 128 } },
  baseline = { SHARERS = 1, UNROLL = 1, BLOCK = false, local_size = 64 },
  global_size = function(p) return p.BLOCK and ceil_div(p.rows, p.BLOCK) or p.rows * p.SHARERS end,
  round_up = true,
  slice = true,
  args = function(p) return {
    output("y", "float", p.rows),
    input("starts", "uint", p.rows + 1, row_start),
    input("columns", "uint", ENTRIES * p.rows,
      function(i) return (i // ENTRIES + (i // 4 % 8 - 4) * 512 + (noise(i // 4) * 64) // 1 + i % 4) % p.rows end),
    input("values", "float", ENTRIES * p.rows, random(-1, 1)),
    input("x", "float", p.rows, random(-1, 1)),
    value("rows", "uint", p.rows),
    local_array("sums", "float", p.local_size),
  } end,
  reference = function(p) return {
    source = "../kernels/linalg_reference.cl", kernel = "spmv", global_size = p.rows,
    local_size = 64, round_up = true, slice = true,
    args = { "y", "starts", "columns", "values", "x", "rows" },
  } end,
  expect = { y = function(row, v)
    local total, values, columns, x = 0, v.values, v.columns, v.x
    for i = v.starts[row], v.starts[row + 1] - 1 do total = total + values[i] * x[columns[i]] end
    return total
  end },
  tolerance = { abs = 1e-5 },
  bytes = function(p) return (8 * ENTRIES + 12) * p.rows + 4 end,
  flops = function(p) return 2 * ENTRIES * p.rows end,
}

answer(function(best)
  local function gain(name)
    local tuned = best(name)
    local plain = best(name, function(row) return row.is_baseline and row.is_featured end)
    return tuned and plain
      and versus(tuned, ("tuned %s (%.0f %s)"):format(name, tuned.rate, tuned.unit), plain, "plain " .. name)
  end
  return gain("sgemm"), gain("gemv"), gain("transpose")
end)
