#!/usr/bin/env python3
"""Counts the evaluations that clsweep and Kernel Tuner need to get near the optimum of fully measured spaces.

Run `make replay` first, and use a Python that has Kernel Tuner. Prints a Markdown table of medians.
"""

import argparse
import math
import sqlite3
import statistics
import subprocess
import sys
from pathlib import Path

from spaces import Space, read_spaces


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("files", nargs="+", type=Path, help="Kernel Tuner caches (.json, .json.gz) or clsweep databases")
    add("--seeds", type=int, default=20, help="replays of each strategy")
    add("--budget", type=int, default=500, help="evaluations after which a replay has failed")
    add("--within", type=float, default=5, help="the goal, in percent above the best time")
    add("--batch", type=int, default=8, help="for the column that stands for parallel builds")
    add("--alone", action="store_true", help="leave Kernel Tuner out")
    add("--replay", type=Path, default=Path(__file__).parents[2] / "build/replay", help="the driver")
    return parser.parse_args()


def own_median(space: Space, goal: float, strategy: str, batch: int, options: argparse.Namespace) -> float:
    command = [options.replay, strategy, options.seeds, options.budget, batch, goal]
    done = subprocess.run(
        list(map(str, command)), input=space.as_words(), stdout=subprocess.PIPE, text=True, check=True
    )
    return statistics.median(map(float, done.stdout.split()))


def row_of(space: Space, options: argparse.Namespace) -> list[str]:
    def shown(median: float) -> str:
        return f"{median:g}" if math.isfinite(median) else f"over {options.budget}"

    goal = space.goal(options.within / 100)
    near = sum(time <= goal for time in space.times.values())
    at_random, auto, batched = (
        own_median(space, goal, strategy, batch, options)
        for strategy, batch in [("random", 1), ("auto", 1), ("auto", options.batch)]
    )
    row = [space.name, str(len(space.times)), str(near), shown(at_random), shown(auto), shown(batched)]
    if not options.alone:
        from peer import best_strategy

        name, theirs = best_strategy(space, goal, options.seeds, options.budget)
        row.append(f"{theirs:g} ({name})" if math.isfinite(theirs) else shown(theirs))
        row.append(f"{auto / theirs:.2f}" if math.isfinite(auto + theirs) else "")
    return row


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(cell.replace("|", r"\|") for cell in cells), "|", flush=True)


def main() -> int:
    options = parse_options()
    spaces = []
    for path in options.files:
        try:
            spaces += read_spaces(path)
        except (OSError, EOFError, ValueError, KeyError, TypeError, sqlite3.Error) as error:
            print(
                f"{path}: cannot read it as a Kernel Tuner cache or a clsweep database: {error}",
                file=sys.stderr,
            )
            return 2
    if not options.replay.exists():
        print(f"{options.replay} is missing; run 'make replay'", file=sys.stderr)
        return 3
    head = [
        "space",
        "allowed",
        f"within {options.within:g}%",
        "random",
        "auto",
        f"auto, {options.batch} at once",
    ]
    head += [] if options.alone else ["Kernel Tuner's best", "auto / that"]
    print_row(head)
    print_row(["---"] * len(head))
    for space in spaces:
        print_row(row_of(space, options))
    return 0


if __name__ == "__main__":
    sys.exit(main())
