-- The byte count is past 32 bits on purpose.
benchmark "scale" {
  source = "scale.cl",
  kernel = "scale",
  sizes = { n = { 4096 }, past_32_bits = { 1 << 40 } },
  tune = { BROKEN = { 0, 1 } },
  local_size = { 16, 64 },
  global_size = function(p) return p.n end,
  args = function(p) return { output("y", "float", p.n), input("x", "float", p.n, random(-1, 1)) } end,
  expect = { y = function(i, v) return 2 * v.x[i] end },
  bytes = function(p) return p.past_32_bits end,
}
