"""A small suite for the tests that spread a run over shards or machines."""

import time

# Two programs and twelve configurations.
SUITE = """benchmark "scale" {
  source = "scale.cl",
  kernel = "scale",
  sizes = { n = { 4096 } },
  tune = { FACTOR = { 2 }, EXTRA = { 0, 1 } },
  params = { ["repeat"] = { 1, 2, 3, 4, 5, 6 } },
  local_size = { 64 },
  global_size = function(p) return p.n end,
  args = function(p) return {
    output("y", "float", p.n), input("x", "float", p.n, random(-1, 1)), value("repeat", "int", p["repeat"]),
  } end,
  expect = { y = function(i, v) return 2 * v.x[i] end },
  bytes = function(p) return 8 * p.n end,
}
"""
KERNEL = """__kernel void scale(__global volatile float *y, __global const float *x, int repeat) {
    for (int i = 0; i < repeat + EXTRA; i++)
        y[get_global_id(0)] = FACTOR * x[get_global_id(0)];
}
"""
# These are for a test that interrupts a run. EIGHTY gives eighty configurations. Under STALLING each worker
# hangs after a few of them and is replaced 5 s later, so the run is slow on any machine and no configuration
# fails.
EIGHTY = "--set=repeat=" + ",".join(map(str, range(1, 41)))
STALLING = {"fault": "kernel=scale:100+:hang"}


def write_suite(clsweep):
    clsweep.write("scale.lua", SUITE)
    clsweep.write("scale.cl", KERNEL)


def configurations(rows):
    return sorted((row["benchmark"], row["size"], row["config"], row["local_size"]) for row in rows)


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (outcome := condition()):
        assert time.monotonic() < deadline, f"the condition was still false after {seconds} s"
        time.sleep(0.05)
    return outcome
