"""The same sweeps of triad.cl by clsweep and by Kernel Tuner, each timed as a whole command."""

import json
import math
import shutil
from collections.abc import Mapping, Sequence
from string import Template

from trial import HERE, Failed, Row, Trial

Axes = Mapping[str, Sequence[int]]
Config = dict[str, int]
REFERENCE = {"VEC": [1, 2, 4, 8], "UNROLL": [1, 2, 4, 8], "LOCAL": [8, 16, 32, 64, 128, 256]}
PROGRAMS = {
    "VEC": [1, 2, 4, 8],
    "UNROLL": list(range(1, 17)),
    "STRIDED": [0, 1],
    "FORM": [0, 1, 2, 3],
    "LOCAL": [64],
}
SUITE = """benchmark "triad" {
  source = "triad.cl",
  kernel = "triad",
  sizes = { n = { $n } },
  tune = { $tune },
  params = { LOCAL = $local },
  where = function(p) return $where end,
  local_size = function(p) return p.LOCAL end,
  global_size = function(p) return math.ceil(p.n / (p.VEC * p.UNROLL * p.LOCAL)) * p.LOCAL end,
  args = function(p) return {
    output("a", "float", p.n),
    input("b", "float", p.n, random(-1, 1)),
    input("c", "float", p.n, random(-1, 1)),
    value("n", "uint", p.n),
  } end,
  expect = { a = function(i, v) return v.b[i] + 3 * v.c[i] end },
  bytes = function(p) return 12 * p.n end,
}
"""


def lua_list(values: Sequence[int]) -> str:
    return "{ " + ", ".join(map(str, values)) + " }"


def run_ours(trial: Trial, name: str, n: int, axes: Axes, where: str = "true") -> tuple[list[Row], float]:
    tune = ", ".join(f"{axis} = {lua_list(values)}" for axis, values in axes.items() if axis != "LOCAL")
    suite = trial.folder / f"{name}.lua"
    suite.write_text(Template(SUITE).substitute(n=n, tune=tune, local=lua_list(axes["LOCAL"]), where=where))
    shutil.copy(HERE / "triad.cl", trial.folder)
    return trial.clsweep(suite, "--strategy=exhaustive")


def run_theirs(trial: Trial, n: int, axes: Axes, checked: bool) -> tuple[Config, float]:
    device = trial.device
    job = {"platform": device.platform, "device": device.name, "n": n, "axes": axes, "checked": checked}
    timed, seconds = trial.script("time_kernel_tuner.py", "KERNEL_TUNER_PYTHON", json.dumps(job))
    expect_whole("Kernel Tuner", len(timed), axes)
    return min(timed, key=lambda pair: pair[0])[1], seconds


def expect_whole(tool: str, timed: int, axes: Axes) -> None:
    whole = math.prod(map(len, axes.values()))
    if timed != whole:
        raise Failed(f"{tool} timed {timed} of the {whole} configurations")


def measure_winners(trial: Trial, name: str, n: int, axes: Axes, winners: dict[str, Config]) -> None:
    """Measures each tool's winner again in one clsweep run, where they take turns."""
    tests = [" and ".join(f"p.{axis} == {config[axis]}" for axis in axes) for config in winners.values()]
    rows = run_ours(trial, f"{name}-winners", n, axes, " or ".join(tests))[0]
    work = f"{name} winner"
    by_tool = {tool: next(r for r in rows if json.loads(r["config"]) == c) for tool, c in winners.items()}
    trial.saved["ties"][work] = all(row["is_best"] or row["is_tie"] for row in rows)
    trial.saved["notes"][work] = f"{work}s: " + "; ".join(
        f"{t} {row['config']}" for t, row in by_tool.items()
    )
    for tool, row in by_tool.items():
        trial.record(work, tool, row["gb_per_s"])


def compare(trial: Trial, name: str, n: int, whole: Axes, checked_too: bool) -> None:
    axes = {axis: values[-2:] if axis == "VEC" else values[-1:] for axis, values in whole.items()}
    axes, n = (axes, 1 << 16) if trial.tiny else (dict(whole), n)
    work = f"{name} sweep (s)"
    trial.saved["sizes"][work] = n
    rows, seconds = run_ours(trial, name, n, axes)
    expect_whole("clsweep", len(rows), axes)
    trial.record(work, "clsweep", seconds)
    ours = next(json.loads(row["config"]) for row in rows if row["is_best"])
    theirs, seconds = run_theirs(trial, n, axes, checked=False)
    trial.record(work, "Kernel Tuner", seconds)
    if checked_too:
        trial.record(work, "Kernel Tuner checked", run_theirs(trial, n, axes, checked=True)[1])
    measure_winners(trial, name, n, axes, {"clsweep": ours, "Kernel Tuner": theirs})


def reference(trial: Trial) -> None:
    compare(trial, "reference", 1 << (26 if trial.device.kind == "gpu" else 24), REFERENCE, checked_too=True)


def programs(trial: Trial) -> None:
    compare(
        trial, "512-program", 1 << (24 if trial.device.kind == "gpu" else 20), PROGRAMS, checked_too=False
    )
