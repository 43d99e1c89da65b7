"""Helpers for the tests of faults: they start runs in the background, and check the state afterwards."""

import contextlib
import os
import subprocess
import time
from pathlib import Path

from layer import LAYER, ROOT

SHIM = LAYER.with_name("shim.so")
EXECUTABLE = Path(os.environ.get("CLSWEEP", ROOT / "build/clsweep")).resolve()
RUN = ["run", "--effort", "quick", "--no-charts"]
# One benchmark that uses every kind of transfer. The result of each step is checked.
WORKLOAD = """local function plus_1(i, v) return v.start[i] + 1 end
benchmark "all" { kernel = "k", tune = { BUG = { 0, 2 } }, global_size = 64, local_size = { 64 },
  code = [[__kernel void k(__global int *y, __global int *sum, __global const int *x, read_only image2d_t in,
                           sampler_t nearest, write_only image2d_t out) {
      int i = get_global_id(0);
      write_imagei(out, (int2)(i % 8, i / 8), 2 * read_imagei(in, nearest, (int2)(i % 8, i / 8)));
      for (volatile int step = 0; step < 8000; step++) {} // long enough to be timed without batches
      sum[i] += x[i];
      if (BUG != 2 || i != 35) y[i] = x[i] + 1; }]],
  args = { input("start", "int", 64, integers(1, 99), { memory = "pinned" }), scratch("x", "int", 64),
    scratch("y", "int", 64), output("z", "int", 64, { memory = "shared" }), inout("sum", "int", 64, 7),
    input("in", image("int4"), { 8, 8 }, integers(1, 99)), output("out", image("int4"), { 8, 8 }),
    output("read", "int", 64, { memory = "host" }), output("mapped", "int", 64, { memory = "host" }) },
  steps = { write("x", "start"), launch { args = { "y", "sum", "x", "in", sampler("nearest"), "out" } },
    copy("z", "y"), read("read", "y"), map("mapped", "z") },
  expect = { sum = function(i, v) return 7 + v.start[i] end, out = function(i, v) return 2 * v["in"][i] end,
    z = plus_1, read = plus_1, mapped = plus_1 } }
"""
# Root ignores file permissions unless it drops these capabilities.
AS_USER = ["setpriv", "--bounding-set", "-dac_override,-dac_read_search"] if os.geteuid() == 0 else []


def write_workload(clsweep):
    return clsweep.write("mine.lua", WORKLOAD).name


def library(path):
    assert path.exists(), "`make test-programs` builds it"
    return str(path)


def layer(**variables):
    return {"OPENCL_LAYERS": library(LAYER)} | {f"LAYER_{k.upper()}": str(v) for k, v in variables.items()}


def shim(**variables):
    return {"LD_PRELOAD": library(SHIM)} | {f"SHIM_{k.upper()}": str(v) for k, v in variables.items()}


@contextlib.contextmanager
def started(clsweep, *words, env=None, prefix=(), **options):
    """Yields the process, with its standard error as a pipe. It is killed if the test leaves it running."""
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True} | options
    command = [*prefix, EXECUTABLE, *map(str, words)]
    with subprocess.Popen(command, cwd=clsweep.folder, env=clsweep.env | (env or {}), **options) as process:
        try:
            yield process
        finally:
            process.kill()


def finished(clsweep, *words, **options):
    """Runs a command to its end, and returns its exit code and standard error."""
    with started(clsweep, *words, **options) as process:
        errors = process.communicate(timeout=240)[1]
        return process.returncode, errors


def wait_until(condition, limit_s=60):
    end_s = time.monotonic() + limit_s
    while not condition():
        assert time.monotonic() < end_s
        time.sleep(0.01)


def has_schema(clsweep):
    return clsweep.db.exists() and bool(clsweep.query("SELECT 1 FROM sqlite_master"))


def row_count(clsweep):
    return len(clsweep.results()) if has_schema(clsweep) else 0


def workers(clsweep):
    """The ids of the live workers in this test's folder."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            is_here = (process / "cwd").readlink() == clsweep.folder
            if is_here and (process / "cmdline").read_bytes().endswith(b"\0worker\0"):
                found.append(int(process.name))
    return found


def assert_sound(clsweep):
    """Asserts that no worker is left, the database is intact, and each complete run has all its results."""
    wait_until(lambda: not workers(clsweep), 10)
    if not has_schema(clsweep):
        return
    assert clsweep.query("PRAGMA integrity_check") == [{"integrity_check": "ok"}]
    assert not clsweep.query("PRAGMA foreign_key_check")
    assert not clsweep.results("(median_ns IS NOT NULL) != (status IN ('ok', 'unchecked'))")
    assert not clsweep.query(
        """SELECT 1 FROM runs r JOIN devices d ON d.run = r.id JOIN problems p ON p.device = d.id
        LEFT JOIN trials t ON t.problem = p.id GROUP BY p.id
        HAVING r.state = 'complete' AND NOT is_finished
          OR total(is_best) != (is_finished AND count(median_ns) > 0)"""
    )
