"""Fully measured spaces, from Kernel Tuner's cache files and from clsweep's databases."""

import gzip
import json
import math
import re
import sqlite3
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

Value = int | float | str
Config = tuple[Value, ...]


@dataclass
class Space:
    name: str
    axes: list[list[Value]]
    times: dict[Config, float]  # of every allowed configuration; NaN where it failed

    def goal(self, within: float) -> float:
        return min(time for time in self.times.values() if not math.isnan(time)) * (1 + within)

    def as_words(self) -> str:
        """What replay.c reads."""
        lines = [str(len(self.axes))]
        for axis in self.axes:
            lines.append(" ".join([str(len(axis)), *(re.sub(r"\s|^$", "_", str(value)) for value in axis)]))
        digits = [{value: digit for digit, value in enumerate(axis)} for axis in self.axes]
        rows = []
        for config, time in self.times.items():
            index = 0
            for digit_of, value in zip(digits, config, strict=True):
                index = index * len(digit_of) + digit_of[value]
            rows.append((index, time))
        return "\n".join(lines + [f"{index} {time!r}" for index, time in sorted(rows)])


def time_or_nan(time: object) -> float:
    return float(time) if isinstance(time, int | float) and 0 < time < 1e19 else math.nan


def read_cache(path: Path) -> Space:
    content = path.read_bytes()
    cache = json.loads(gzip.decompress(content) if path.suffix.lower() == ".gz" else content)
    names = cache["tune_params_keys"]
    times = {
        tuple(row[name] for name in names): time_or_nan(row.get("time")) for row in cache["cache"].values()
    }
    return Space(path.name.split(".json")[0], [cache["tune_params"][name] for name in names], times)


def natural_order(value: Value) -> tuple[list[float], str]:
    if isinstance(value, str):
        return [float(digits) for digits in re.findall(r"\d+", value)], value
    return [value], ""


def space_of_rows(name: str, rows: list[tuple[str, str, float | None]]) -> Space:
    # A local size that follows from the tuning values is no axis.
    local_is_axis = len({config for config, _, _ in rows}) < len(rows)
    times = {}
    for config, local_size, median_ns in rows:
        values = [int(value) if isinstance(value, bool) else value for value in json.loads(config).values()]
        if local_is_axis:
            values.append(int(local_size) if local_size.isdigit() else local_size)
        times[tuple(values)] = time_or_nan(median_ns)
    return Space(name, [sorted(set(column), key=natural_order) for column in zip(*times, strict=True)], times)


def read_database(path: Path) -> list[Space]:
    """One space for each run, device and problem. The run must have been exhaustive."""
    query = """SELECT printf('%s/%s %s, %s, run %d', suite, benchmark, size, device, run_id), device_id,
                      config, local_size, median_ns FROM results"""
    problems = defaultdict(list)
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
        for name, device_id, config, local_size, median_ns in database.execute(query):
            problems[name, device_id].append((config, local_size, median_ns))
    return [space_of_rows(name, rows) for (name, _), rows in problems.items()]


def read_spaces(path: Path) -> list[Space]:
    """Leaves out a space in which nothing has a time."""
    spaces = [read_cache(path)] if ".json" in path.name.lower() else read_database(path)
    timed = [space for space in spaces if not all(map(math.isnan, space.times.values()))]
    if not timed:
        raise ValueError("no configuration has a number for its time")
    return timed
