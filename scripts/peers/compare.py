#!/usr/bin/env python3
"""Times installed peers beside clsweep on one device, and prints the figures against the project's targets.

Every command starts with cold caches. Figures add up in the folder --out, so steps can be run one at a time.
docs/peers.md says what each step does and how each peer is found.
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

import hardware
import libraries
import opencl
import sweeps
import targets
from trial import Failed, Trial


def main() -> int:
    steps: dict[str, Callable[[Trial], None]] = {
        "stream": hardware.stream_and_peak,
        "clpeak": hardware.clpeak,
        "babelstream": hardware.babelstream,
        "repeat": hardware.repeat,
        "linalg": libraries.linalg_and_reduce,
        "clblast": libraries.clblast,
        "tuners": lambda trial: libraries.tuners(trial, args.tuner_seconds, args.tuner_options.split()),
        "tuned": libraries.clblast_tuned,
        "pytorch": libraries.pytorch,
        "reference": sweeps.reference,
        "programs": sweeps.programs,
        "table": lambda _: None,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"{', '.join(steps)} (default: all)")
    parser.add_argument("--device", required=True, help="cpu, gpu, PLATFORM:DEVICE or a piece of a name")
    parser.add_argument("--out", type=Path, help="the folder for results (default: results/peers/cpu or gpu)")
    parser.add_argument("--tiny", action="store_true", help="tiny sizes, to see that everything runs")
    parser.add_argument("--limit-gflops", type=float, help="the hardware's fp32 limit, from its datasheet")
    parser.add_argument("--limit-gbs", type=float, help="the memory's bandwidth, from its datasheet")
    parser.add_argument("--tuner-seconds", type=float, default=600, help="for each of CLBlast's six tuners")
    parser.add_argument("--tuner-options", default="", help="more arguments for them")
    args = parser.parse_intermixed_args()
    if unknown := set(args.steps) - set(steps):
        parser.error(f"no step named {min(unknown)}; there are {', '.join(steps)}")

    device = opencl.select(args.device)
    trial = Trial(device, args.out or Path("results/peers", device.kind), args.tiny)
    for unit, limit in (("GFLOP/s", args.limit_gflops), ("GB/s", args.limit_gbs)):
        if limit:
            trial.record("limit", unit, limit)
    status = 0
    for step in args.steps or steps:
        try:
            steps[step](trial)
        except Failed as failure:
            print(f"{step}: {failure}", file=sys.stderr)
            status = 1
    table = targets.report(trial.saved, device.kind)
    (trial.folder / "table.md").write_text(table)
    print(table, end="")
    return status


if __name__ == "__main__":
    sys.exit(main())
