#!/usr/bin/env python3
"""The nightly on a real device: unchanged nights must pass, and then a kernel made 25% slower must fail.

Usage: trial.py [--device SEL] [--nights N] [--db FILE]. Exits 1 where either does not hold.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CLSWEEP = os.environ.get("CLSWEEP", str(Path(__file__).resolve().parents[2] / "build/clsweep"))
SLOW_NIGHTS = 3

# Each step waits for the one before, so the time follows their number. The answer is the same for any number.
CHAIN = """
kernel void chain(global float *y, global const float *x, float one) {
    float value = x[get_global_id(0)];
    for (int i = 0; i < %d; i++)
        value *= one;
    y[get_global_id(0)] = value;
}
"""
COPY = """
kernel void copy(global float *y, global const float *x, float one) {
    y[get_global_id(0)] = one * x[get_global_id(0)];
}
"""
SUITE = """
for _, case in ipairs {
  { "edited", "chain", 1 << 13 }, { "compute", "chain", 1 << 13 },
  { "cached", "copy", 1 << 18 }, { "spilling", "copy", 1 << 21 }, { "memory", "copy", 1 << 23 },
} do
  benchmark(case[1]) {
    source = case[1] == "edited" and "edited.cl" or case[2] .. ".cl",
    kernel = case[2],
    sizes = { n = { case[3] } },
    local_size = { 64, 256 },
    global_size = function(p) return p.n end,
    args = function(p) return {
      output("y", "float", p.n), input("x", "float", p.n, 2), value("one", "float", 1),
    } end,
    expect = { y = function() return 2 end },
  }
end
"""


def night(folder: Path, options: list[str], title: str) -> set[str]:
    """The benchmarks with a finding that fails the night."""
    began = time.monotonic()
    command = [CLSWEEP, "nightly", "--quiet", "--no-charts", "--json", *options, str(folder / "trial.lua")]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode > 1:
        sys.exit(done.stderr)
    findings = json.loads(done.stdout)["findings"]
    words = [f"{f['kind']} {f['benchmark'] or 'device'} {f['ratio'] or 0:.2f}" for f in findings]
    print(
        f"{title}: exit {done.returncode} in {time.monotonic() - began:.1f} s", *words, sep="; ", flush=True
    )
    return {f["benchmark"] for f in findings if f["kind"] not in ("suspect", "improvement")}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--nights", type=int, default=30)
    parser.add_argument("--db", help="keep the history in this new file")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = {"trial.lua": SUITE, "chain.cl": CHAIN % 800, "edited.cl": CHAIN % 800, "copy.cl": COPY}
        for file, text in files.items():
            (folder / file).write_text(text)
        options = ["--device", given.device, "--db", given.db or str(folder / "trial.db")]
        alarms = sum(bool(night(folder, options, f"unchanged {i + 1}")) for i in range(given.nights))
        (folder / "edited.cl").write_text(CHAIN % 1000)
        caught = ["edited" in night(folder, options, f"slower {i + 1}") for i in range(SLOW_NIGHTS)]
    outcome = f"caught on night {caught.index(True) + 1}" if any(caught) else "missed"
    print(f"{alarms} of {given.nights} unchanged nights failed; the slowdown was {outcome}")
    return int(alarms > 0 or not any(caught))


if __name__ == "__main__":
    sys.exit(main())
