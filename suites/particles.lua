question "Is an array of structs (AoS) faster than a struct of arrays (SoA)?"

local X, MASS, VX, FIELDS = 0, 3, 4, 8
local Parameters = struct("Parameters", {
  { "dt", "float" }, { "gravity", "float" }, { "softening_squared", "float" }, { "count", "uint" }, { "pitch", "uint" },
})

--- A pitch of 0 stands for an array of structs.
local function parameters(p, pitch)
  return value("parameters", Parameters,
    { dt = 0.25, gravity = 1 / p.n, softening_squared = 1 / 64, count = p.n, pitch = p.layout == "soa" and pitch or 0 })
end

local function index_of(body, field, pitch)
  return pitch > 0 and field * pitch + body or FIELDS * body + field
end

local function body_and_field(i, pitch)
  if pitch > 0 then return i % pitch, i // pitch end
  return i // FIELDS, i % FIELDS
end

local function in_both_layouts(name, largest, awkward, fields)
  fields.kernel = function(p) return p.form end
  fields.sizes = function(device)
    return { n = device.effort == "quick" and largest(device) or { 1, awkward, largest(device) } }
  end
  fields.featured = function(p) return p.n == largest(p.device) end
  fields.also_check = { { n = 131 } }
  fields.contrast = { "layout" }
  fields.round_up, fields.slice = true, true
  fields.reference = function(p) return {
    source = "../kernels/particles_reference.cl", kernel = name, global_size = p.n,
    local_size = 64, round_up = true, slice = true,
  } end
  benchmark(name)(fields)
end

local unpacked, pulls = {}, {}

--- Returns the sum of mass * d / |d|^3 over all bodies, for one body. The bodies are first copied to a Lua table, which
--- is faster to read.
local function pull_on(body, v)
  local n, pitch, softening = v.parameters.count, v.parameters.pitch, v.parameters.softening_squared
  if unpacked.n ~= n or unpacked.pitch ~= pitch then
    unpacked, pulls = { n = n, pitch = pitch, {}, {}, {}, {} }, {}
    for field = X, MASS do
      for j = 1, n do unpacked[field + 1][j] = v.bodies[index_of(j - 1, field, pitch)] end
    end
  end
  if not pulls[body] then
    local xs, ys, zs, masses = table.unpack(unpacked)
    local x, y, z, ax, ay, az = xs[body + 1], ys[body + 1], zs[body + 1], 0, 0, 0
    for j = 1, n do
      local dx, dy, dz = xs[j] - x, ys[j] - y, zs[j] - z
      local strength = masses[j] * (dx * dx + dy * dy + dz * dz + softening) ^ -1.5
      ax, ay, az = ax + strength * dx, ay + strength * dy, az + strength * dz
    end
    pulls[body] = { ax, ay, az }
  end
  return pulls[body]
end

local function bodies_for(device)
  if device.class == "discrete" then return math.max(16384, 256 * device.compute_units) end
  return device.class == "cpu" and 4096 * math.ceil(math.sqrt(device.compute_units)) or 4096
end

in_both_layouts("nbody", bodies_for, 2053, {
  about = "Computes one step of gravity between all pairs of bodies.",
  source = "../kernels/particles_nbody.cl",
  options = function(p) return (p.layout == "soa" and "-DSOA" or "") .. (p.device.nvidia_sm > 0 and " -DPTX" or "") end,
  tune = function(device) return {
    VEC = by_class { cpu = { device.lanes }, integrated = { 4, 1 }, discrete = { 4, 8, 2 } },
    CHAINS = by_class { cpu = { 2, 1 }, other = { 1 } },
    ESTIMATE = by_class { cpu = { true, false }, integrated = { false, true }, discrete = { device.nvidia_sm > 0 } },
  } end,
  params = function(device)
    return { layout = { "aos", "soa" }, form = { device.class == "discrete" and "tiled" or "direct" } }
  end,
  local_size = by_class { cpu = { 1 }, integrated = { 32 }, discrete = { { 32, 8 }, { 32, 16 } } },
  where = function(p) return p.ESTIMATE or p.CHAINS == 1 end,
  baseline = { layout = "aos", form = "plain", VEC = 1, CHAINS = 1, ESTIMATE = false, local_size = "auto" },
  skip = function(p)
    local fits = type(p.local_size) == "table" and p.local_size[1] == 32
    return p.form == "tiled" and not fits and "the local size must be 32xN"
  end,
  global_size = function(p)
    if p.form == "plain" then return 16 * ceil_div(p.n, 16) end
    return p.form == "tiled" and { ceil_div(p.n, p.VEC), p.local_size[2] } or ceil_div(p.n, p.VEC * p.CHAINS)
  end,
  args = function(p) return {
    output("next", "float", FIELDS * p.n),
    input("bodies", "float", FIELDS * p.n, random(0.5, 1.5, p.layout)),
    parameters(p, p.n),
  } end,
  expect = { next = function(i, v)
    local given = v.parameters
    local body, field = body_and_field(i, given.pitch)
    -- The pull is computed even for a field that is only copied. The harness estimates the cost of `expect` from a few
    -- elements, so they should all cost the same.
    local pull, axis = pull_on(body, v), field % 4
    if axis == MASS then return v.bodies[i] end
    local velocity = v.bodies[index_of(body, VX + axis, given.pitch)] + given.dt * given.gravity * pull[axis + 1]
    return field >= VX and velocity or v.bodies[i] + given.dt * velocity
  end },
  tolerance = function(p) return { abs = (4 + 0.1 * math.sqrt(p.n)) * 1e-6 + 2e-5 / p.n } end,
  bytes = function(p) return 2 * 4 * FIELDS * p.n end,
  flops = function(p) return 19 * p.n * p.n end,
})

local function bodies_past_cache(device)
  return device.uncached_bytes // (4 * FIELDS) // (device.effort == "quick" and device.class == "cpu" and 2 or 1)
end

in_both_layouts("drift", bodies_past_cache, 262147, {
  about = "Computes position += dt * velocity, in place.",
  source = "../kernels/particles_drift.cl",
  options = function(p) return p.layout == "soa" and "-DSOA" or "" end,
  tune = function(device) return { VEC = by_class { cpu = { device.lanes, 4 }, integrated = { 4, 1 },
                                                    discrete = { 4, 1, 2 } } } end,
  params = { layout = { "aos", "soa" }, form = { "vectors" } },
  local_size = by_class { cpu = { 64 }, integrated = { 64 }, discrete = { 128, 256 } },
  baseline = { layout = "aos", form = "plain", VEC = 1, local_size = "auto" },
  global_size = function(p) return p.form == "plain" and 16 * ceil_div(p.n, 16) or ceil_div(p.n, p.VEC) end,
  args = function(p)
    local pitch = 16 * ceil_div(p.n, 16)
    return { inout("bodies", "float", FIELDS * pitch, random(0.5, 1.5, p.layout)), parameters(p, pitch) }
  end,
  expect = { bodies = function(i, v, p)
    local body, field = body_and_field(i, v.parameters.pitch)
    if body >= p.n or field >= MASS then return v.bodies[i] end
    return v.bodies[i] + v.parameters.dt * v.bodies[index_of(body, VX + field, v.parameters.pitch)]
  end },
  tolerance = { abs = 2.5e-7 },
  bytes = function(p) return 4 * 9 * p.n end,
  flops = function(p) return 6 * p.n end,
})

answer(function(best)
  local function layouts(name)
    local soa, aos = best(name, { layout = "soa" }), best(name, { layout = "aos" })
    local verdict = versus(soa, "a struct of arrays", aos, "an array of structs")
    return verdict and ("for %s, %s"):format(name, verdict)
  end
  return layouts("drift"), layouts("nbody")
end)
