-- The kernel that `clsweep doctor` launches on each device. Its output is right only if it really ran.
benchmark "trial" {
  code = [[
    __kernel void trial(__global int *y, __global const int *x) {
        size_t i = get_global_id(0);
        y[i] = 3 * x[i] + (int)i;
    }]],
  global_size = 1 << 16,
  args = function()
    return { output("y", "int", 1 << 16), input("x", "int", 1 << 16, integers(-1000, 1000)) }
  end,
  expect = { y = function(i, v) return 3 * v.x[i] + i end },
}
