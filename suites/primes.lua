question "How long does it take to find primes, and how much does the method matter?"

local MASK, LARGEST = 0xFFFFFFFF, 100000000

--- The largest n. The squares of the last primes in the tables must fit in 32 bits.
local MOST = 2000000000

local known = { 2, 3 }

--- Returns the i-th prime, where the first is 2.
local function nth_prime(i)
  local number = known[#known]
  while #known < i do
    number = number + 2
    local k = 2
    while known[k] * known[k] <= number and number % known[k] ~= 0 do k = k + 1 end
    if known[k] * known[k] > number then known[#known + 1] = number end
  end
  return known[i]
end

benchmark "first" {
  about = "Finds the first 500 primes in order, a job too small to fill a device.",
  source = "../kernels/primes_first.cl",
  kernel = function(p) return p.local_size == 1 and "serial" or "together" end,
  sizes = function(device) return { n = device.effort == "quick" and 500 or { 1, 500, 2003 } } end,
  featured = function(p) return p.n == 500 end,
  local_size = by_class { cpu = { 16 }, integrated = { 64, 128 }, discrete = { 1024, 256 } },
  baseline = { local_size = 1 },
  skip = function(p) return p.local_size == "auto" and "it needs a local size" end,
  global_size = function(p) return p.local_size end,
  args = function(p)
    local args = { output("primes", "uint", p.n), value("count", "uint", p.n) }
    if p.local_size == 1 then return args end
    -- Rosser's bound on the nth prime, which holds from the sixth.
    local limit = p.n < 6 and 14 or math.ceil(p.n * math.log(p.n * math.log(p.n))) + 1
    return { args[1], args[2], value("limit", "uint", limit), scratch("is_prime", "uchar", limit // 2),
             local_array("found", "uint", p.local_size) }
  end,
  expect = { primes = function(i) return nth_prime(i + 1) end },
  roof = false,
}

--- Counts the primes up to n without listing them. left[v] counts the numbers from 2 to v that no prime so far has
--- crossed out. Only the values v = n // i are ever needed.
local function primes_up_to(n)
  local values, left, v = {}, {}, n
  while v > 0 do
    values[#values + 1], left[v] = v, v - 1
    v = n // (n // v + 1)
  end
  for below = 0, n do
    local p = nth_prime(below + 1)
    if p * p > n then break end
    for _, bound in ipairs(values) do
      if bound < p * p then break end
      left[bound] = left[bound] - (left[bound // p] - below)
    end
  end
  return left[n] or 0
end

local function word_of(i, _, p)
  local first, odds = 32 * i, p.n // 2
  local word = (1 << math.min(32, odds - first)) - 1 & ~(i == 0 and 1 or 0)
  for k = 2, math.maxinteger do
    local prime = known[k] or nth_prime(k)
    local square = prime * prime // 2 - first
    if square >= 32 then return word end
    for bit = square >= 0 and square or square % prime, 31, prime do word = word & ~(1 << bit) end
  end
end

local function inverse_of(prime)
  local inverse = prime
  for _ = 1, 4 do inverse = inverse * (2 - prime * inverse) & MASK end
  return inverse
end

--- A kernel may read this many table entries beyond the last prime that it needs.
local SPARE_PRIMES = 272

local function table_of(name, p, from_prime)
  local length = 1
  while nth_prime(length + 1) ^ 2 <= p.n do length = length + 1 end
  length = 16 * ceil_div(length + SPARE_PRIMES, 16)
  return input(name, "uint", length, function(i) return from_prime(nth_prime(i + 2)) end)
end

local function words_of(p)
  return ceil_div(p.n // 2, 32)
end

--- `tables` makes the kernel's inputs from the odd primes; `items(p)` is its global size.
local function below(name, tables, items, fields)
  local unfit = fields.skip
  fields.skip = function(p) return (p.n < 3 or p.n > MOST) and ("n runs from 3 to %d"):format(MOST) or unfit(p) end
  fields.source = ("../kernels/primes_%s.cl"):format(name)
  fields.also_check = { { n = 10007 } }
  fields.args = function(p)
    local args = { output("bits", "uint", words_of(p)), inout("count", "uint", 1, 1) } -- 2 has no bit
    for i, each in ipairs(tables) do args[2 + i] = table_of(each[1], p, each[2]) end
    return args
  end
  fields.steps = function(p)
    local args, group = { "bits" }, ({ cpu = 1, integrated = 64, discrete = 256 })[p.device.class]
    local turns = group == 1 and 1 << 15 or 8
    for i, each in ipairs(tables) do args[1 + i] = each[1] end
    args[#args + 1] = value("odds", "uint", p.n // 2)
    return {
      launch { kernel = name, args = args, global_size = items(p), round_up = true, slice = true },
      launch { kernel = "count_bits", global_size = group * ceil_div(words_of(p), group * turns), local_size = group,
               args = { "count", "bits", value("words", "uint", words_of(p)), value("turns", "uint", turns) } },
    }
  end
  fields.reference = function(p) return {
    source = "../kernels/primes_reference.cl", kernel = "strike", global_size = (words_of(p) + 255) // 256,
    local_size = 64, round_up = true, slice = true,
    args = { "bits", value("odds", "uint", p.n // 2), value("words", "uint", 256) },
  } end
  fields.expect = { bits = word_of, count = function(_, _, p) return primes_up_to(p.n - 1) end }
  fields.items, fields.item, fields.roof = function(p) return p.n end, "number", false
  benchmark(name)(fields)
end

local PRIMES = { "primes", function(prime) return prime end }

local function trial_featured(device)
  return device.class == "discrete" and LARGEST or 4000000
end

below("trial", {
  PRIMES, { "inverses", inverse_of }, { "bounds", function(prime) return MASK // prime - 1 end },
}, words_of, {
  about = "Finds and counts the primes below n by trial division.",
  sizes = function(device)
    local is_long = device.effort == "full" or device.effort == "normal" and device.class ~= "integrated"
    return { n = is_long and { 99991, 4000000, LARGEST } or trial_featured(device) }
  end,
  featured = function(p) return p.n == trial_featured(p.device) end,
  tune = { BLOCKS = by_class { cpu = { 4, 2, 8 }, other = { 2, 1, 4 } } },
  local_size = by_class { discrete = { 128 }, other = { 64 } },
  where = function(p) return p.n <= trial_featured(p.device) or p.BLOCKS == 4 end,
  baseline = { BLOCKS = false },
  skip = function(p)
    return not p.BLOCKS and p.n > 4 * trial_featured(p.device) and "plain division takes seconds at this size"
      or p.BLOCKS and p.BLOCKS > 16 and "BLOCKS is at most 16"
  end,
})

below("sieve", { PRIMES }, function(p) return ceil_div(words_of(p), p.WORDS) * (p.GROUP or 1) end, {
  about = "Finds and counts the primes below n with a segmented sieve.",
  sizes = function(device) return { n = device.effort == "quick" and LARGEST or { 99991, 4000000, LARGEST } } end,
  featured = function(p) return p.n == LARGEST end,
  tune = {
    WORDS = by_class { cpu = { 8192 }, integrated = { 2048, 512 }, discrete = { 4096, 8192 } },
    GROUP = by_class { cpu = { 1 }, integrated = { 64 }, discrete = { 512 } },
    DENSE = by_class { cpu = { 64, 32, 128 }, integrated = { 16, 32 }, discrete = { 16, 32 } },
    VEC = by_class { cpu = { 16, 8 }, integrated = { 4 }, discrete = { 1 } },
    TEAM = by_class { cpu = { 1 }, integrated = { 4 }, discrete = { 8, 4 } },
  },
  local_size = function(p) return p.GROUP or p.device.class == "cpu" and 1 or 32 end,
  baseline = function(device)
    return { WORDS = device.class == "cpu" and 8192 or 128, GROUP = false, DENSE = false, VEC = false, TEAM = false }
  end,
  skip = function(p)
    return p.GROUP and (p.DENSE % 8 ~= 0 or p.DENSE < 8 or p.DENSE + p.GROUP // p.TEAM > SPARE_PRIMES
      or p.GROUP % p.TEAM ~= 0 or p.WORDS % p.VEC ~= 0 or p.WORDS < 32)
      and "DENSE, GROUP, TEAM, VEC and WORDS do not fit together; see primes_sieve.cl"
  end,
})

answer(function(best)
  local first, sieve = best("first"), best("sieve")
  return first and ("finding the first 500 primes takes %.0f us"):format(first.time_ns / 1e3),
    sieve and ("sieving all primes below 10^8 takes %.3g ms"):format(sieve.time_ns / 1e6),
    versus(sieve, "the sieve", best("trial", { n = LARGEST }), "trial division")
end)
