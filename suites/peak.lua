question "How fast is arithmetic when memory is not the limit?"

local function is_nvidia(device)
  return device.nvidia_sm > 0
end

--- The work grows with the number of compute units, so that a launch takes about as long on any device. The factor 15
--- makes the count divisible by 10 and by 12 chains.
local function numbers_for(device, kind)
  local per_unit = device.class ~= "discrete" and 1 << 24 or (kind.type == "float" or kind.type == "half") and 1 << 27
    or 1 << 26
  return device.compute_units * 15 * per_unit // kind.iterations
end

local function tuning(device, kind)
  local quick, single = device.effort == "quick", kind.scalar_only or kind.ptx and is_nvidia(device)
  if device.class == "cpu" then
    return { VEC = single and { 1 } or quick and { 8, 16 } or { 4, 8, 16 }, CHAINS = quick and { 10 }
      or { 4, 8, 10, 12 },
             BODY = { 32 } }
  elseif device.class == "integrated" then
    return { VEC = single and { 1 } or { 2, 4, 8 }, CHAINS = quick and { 2 } or { 1, 2, 4 }, BODY = { 32 } }
  end
  return { VEC = single and { 1 } or { 1, 2 }, CHAINS = quick and { 8 } or { 2, 4, 8 },
           BODY = device.effort == "full" and { 128, 256, 512, 1024 } or { 512 } }
end

local REFERENCE_OPTIONS = {
  float = "-DNUMBER=float", double = "-DNUMBER=double -DFP64", half = "-DNUMBER=float -DHALF", uint = "-DNUMBER=uint",
}

--- `kind.answer(x, iterations)` returns the expected result for the input x.
local function arithmetic(name, kind)
  local function packing(p) return kind.type == "half" and is_nvidia(p.device) and 2 or 1 end
  local function items(p) return p.n // (p.VEC * p.CHAINS * packing(p)) end
  local function operations(p) return (kind.operations or 2) * p.n * p.iterations end
  benchmark(name) {
    about = kind.about,
    source = "../kernels/peak.cl",
    kernel = "peak",
    requires = kind.requires,
    options = function(p)
      if kind.ptx and is_nvidia(p.device) then return "-DPTX -D" .. name:upper() end
      -- Khronos's dot product of bytes is declared only in OpenCL C 3.0.
      return "-D" .. name:upper() .. (name == "int8_dot" and p.device.version >= 300 and " -cl-std=CL3.0" or "")
    end,
    sizes = function(device) return { n = numbers_for(device, kind), iterations = kind.iterations } end,
    tune = function(device) return tuning(device, kind) end,
    local_size = per_device(function(device)
      return ({ cpu = { 1 }, integrated = { "auto", 64 }, discrete = device.effort == "full" and { 128, 256 }
        or { 128 } })[device.class]
    end),
    baseline = { VEC = 1, CHAINS = 1, local_size = "auto" },
    skip = function(p)
      return p.n % (p.VEC * p.CHAINS * packing(p)) ~= 0 and "VEC x CHAINS does not divide n"
        or p.iterations % p.BODY ~= 0 and "BODY does not divide the iterations"
    end,
    global_size = items,
    slice = true,
    args = function(p) return {
      output("y", kind.type, p.n),
      input("x", kind.type, p.n, kind.data),
      input("factors", kind.type, 3 * packing(p), function(i) return kind.factors[i // packing(p) + 1] end),
      value("items", "uint", items(p)),
      value("iterations", "uint", p.iterations),
    } end,
    reference = function(p) return {
      source = "../kernels/peak_reference.cl", kernel = kind.reference_kernel or "multiply_adds",
      options = REFERENCE_OPTIONS[kind.type], global_size = p.n, local_size = 64, round_up = true, slice = true,
      args = { "y", "x", "factors", value("copies", "uint", packing(p)), value("n", "uint", p.n), "iterations" },
    } end,
    expect = { y = function(i, v, p) return kind.answer(v.x[i], p.iterations) end },
    tolerance = { abs = 0 },
    flops = kind.type ~= "uint" and operations or nil,
    items = kind.type == "uint" and operations or nil,
    item = "op",
    roof = false,
  }
end

--- With these factors two iterations add 1, and whole numbers of this size are never rounded.
local function real(name, about, type, iterations, data, requires)
  arithmetic(name, { about = about, type = type, iterations = iterations, data = data, requires = requires,
    ptx = type == "half", factors = { -1, 5, 6 }, answer = function(x, count) return x + count // 2 end })
end

real("fp32", "Runs single-precision multiply-adds.", "float", 16384, nonzero(1 << 23))
real("fp64", "Runs double-precision multiply-adds.", "double", 16384, nonzero(1 << 30), "cl_khr_fp64")
real("fp16", "Runs half-precision multiply-adds.", "half", 4096, integers(-2000, -10), function(device)
  return device.has("cl_khr_fp16") or device.nvidia_sm >= 53, "the device lacks cl_khr_fp16"
end)

local A, B, C, MASK = 1664525, 1013904223, 12345, 0xFFFFFFFF
local jumps = {}

arithmetic("int32", {
  about = "Runs 32-bit integer multiply-adds.", type = "uint", iterations = 16384, data = random(1, MASK),
  factors = { A, B, C },
  answer = function(x, iterations)
    if not jumps[iterations] then
      local factor, offset = 1, 0
      for _ = 1, iterations // 2 do factor, offset = factor * A * A & MASK, (offset * A + B) * A + C & MASK end
      jumps[iterations] = { factor, offset }
    end
    return x * jumps[iterations][1] + jumps[iterations][2] & MASK
  end,
})

arithmetic("int8_dot", {
  about = "Adds dot products of four bytes to a 32-bit sum. Each counts as 8 operations.",
  type = "uint", iterations = 8192, operations = 8, data = random(1, MASK), ptx = true, scalar_only = true,
  factors = { 0x6B53C597, 0, 0 }, -- the bytes -105, -59, 83 and 107
  requires = function(device)
    return device.nvidia_sm >= 61 or device.has("cl_arm_integer_dot_product_accumulate_int8")
      or device.has("cl_khr_integer_dot_product"), "the device lacks cl_khr_integer_dot_product"
  end,
  reference_kernel = "int8_dot",
  answer = function(x, iterations)
    for _ = 1, iterations do
      local bytes = x ~ 0x80808080 -- each signed byte, plus 128
      x = x - 105 * (bytes & 255) - 59 * (bytes >> 8 & 255) + 83 * (bytes >> 16 & 255)
        + 107 * (bytes >> 24) - 26 * 128 & MASK
    end
    return x
  end,
})

benchmark "tensor_fp16" {
  about = "Multiplies fp16 matrices on tensor cores, and sums in fp32.",
  source = "../kernels/peak_tensor.cl",
  kernel = "tensor",
  requires = function(device) return device.nvidia_sm >= 80,
    "it needs NVIDIA's tensor cores, compute capability 8.0 or later" end,
  sizes = function(device) return { tiles = device.compute_units * 384, iterations = 16384 } end,
  tune = { CHAINS = { 1, 2, 4, 8 } },
  local_size = { 128, 256 },
  baseline = { CHAINS = 1, local_size = 32 },
  skip = function(p)
    return (p.tiles % p.CHAINS ~= 0 or p.iterations % 16 ~= 0 or p.local_size == "auto" or p.local_size % 32 ~= 0)
      and "it takes whole warps, CHAINS tiles to each, and iterations in sixteens"
  end,
  global_size = function(p) return 32 * p.tiles // p.CHAINS end,
  args = function(p) return {
    output("d", "float", 128 * p.tiles),
    input("a", "half", 256, nonzero(7)),
    input("b", "half", 128 * p.tiles, nonzero(7)),
    value("iterations", "uint", p.iterations),
  } end,
  reference = { source = "../kernels/peak_reference.cl", kernel = "tensor", options = REFERENCE_OPTIONS.float },
  expect = { d = function(i, v, p) return p.iterations * dot(v.a, v.b, 16, i // 8 % 16 * 16, 1,
    i // 128 * 128 + i % 8 * 16) end },
  tolerance = { abs = 0 },
  flops = function(p) return 2 * 16 * 8 * 16 * p.tiles * p.iterations end,
  roof = false,
}

answer(function(best)
  local fp32 = best("fp32")
  local function share(name)
    local other = best(name)
    return fp32 and other and ("%s runs at %.2f times the fp32 rate"):format(name, other.rate / fp32.rate)
  end
  return fp32 and ("fp32 reaches %.0f GFLOP/s"):format(fp32.rate), share("fp64"), share("fp16"), share("tensor_fp16")
end)
