"""Runs a copy of a built-in suite at small sizes, as any class of device, with or without a planted fault.

Each suite has a file tests/data/suites/NAME.toml:

    [device]                          # optional: properties that the suite sees in place of the real ones
    compute_units = 1

    [sizes]                           # for each benchmark, "*" for the rest; small enough for Oclgrind
    "*" = [{ n = 1 }, { n = 1031 }]

    [also_check]                      # optional, in the same form: replaces sizes that are too large
    sum = [{ exact = true }]

    [[fault]]                         # at least one; it runs at the benchmark's last size, at quick effort
    benchmark = "triad"
    file = "stream.cl"                # under kernels/
    old = "i < n"                     # occurs exactly once
    new = "i + 1 < n"
    class = "cpu"                     # optional
    set = { VEC = 4, local_size = 8 } # optional: as --set; pin every axis that you can, to build one program

A configuration runs if `where` allows it at any of the suite's own sizes. One that is invalid at some size
must say so in `skip`.
"""

import json
import shutil
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SUITES = sorted(path.stem for path in (ROOT / "suites").glob("*.lua"))
CLASSES = ["cpu", "integrated", "discrete"]


def facts_of(suite):
    return tomllib.loads((ROOT / f"tests/data/suites/{suite}.toml").read_text())


def lua(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"[{lua(key)}] = {lua(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "{" + ", ".join(map(lua, value)) + "}"
    return json.dumps(value)


def copy_suite(folder, suite, disguise):
    """The wrapper goes on the first line, so that messages keep the suite's own line numbers."""
    shutil.copytree(ROOT / "kernels", folder / "kernels", dirs_exist_ok=True)
    lines = Path(__file__).with_name("shrink.lua").read_text().splitlines()
    wrapper = " ".join(line for line in lines if not line.lstrip().startswith("--"))
    path = folder / f"suites/{suite}.lua"
    path.parent.mkdir(exist_ok=True)
    opening = f"local benchmark = (function() {wrapper} end)()({lua(disguise)}); "
    path.write_text(opening + (ROOT / f"suites/{suite}.lua").read_text())
    return path


def plant(folder, fault):
    path = folder / "kernels" / fault["file"]
    text = path.read_text()
    assert text.count(fault["old"]) == 1, f"{fault['old']!r} must occur once in {fault['file']}"
    path.write_text(text.replace(fault["old"], fault["new"]))


def measure(clsweep, path, *words, **options):
    done = clsweep(
        "run", path, "--effort", "quick", "--strategy", "exhaustive", "--no-charts", *words, **options
    )
    assert done.returncode in (0, 1), done.stdout + done.stderr
    return done, clsweep.results("run_id = (SELECT max(run_id) FROM results)")


def run_variants(clsweep, suite, device_class, *words, effort="normal", only=None, env=None, timeout=3600):
    """Every configuration that `effort` offers to that class. Returns the process and its rows."""
    disguise = facts_of(suite) | {"fault": []}
    disguise["device"] = disguise.get("device", {}) | {"class": device_class, "effort": effort}
    path = copy_suite(clsweep.folder, suite, disguise | ({"only": only} if only else {}))
    return measure(clsweep, path, *words, code=None, env=env, timeout=timeout)


def run_fault(clsweep, suite, fault, *, is_planted):
    """The configurations that `fault` names, with it or without it. Returns the process and its rows."""
    facts, name = facts_of(suite), fault["benchmark"]
    disguise = {
        "only": name,
        "no_baseline": True,
        "device": facts.get("device", {}) | {"class": fault.get("class", "cpu")},
        "sizes": {name: facts["sizes"].get(name, facts["sizes"].get("*"))[-1:]},
        "also_check": facts.get("also_check", {}),
    }
    path = copy_suite(clsweep.folder, suite, disguise)
    if is_planted:
        plant(clsweep.folder, fault)
    sets = [f"{axis}={json.dumps(value).strip(chr(34))}" for axis, value in fault.get("set", {}).items()]
    return measure(clsweep, path, *(word for text in sets for word in ("--set", text)), code=None)


def complaints(rows):
    """A line for each row that is neither right nor skipped."""
    return [
        "{benchmark} {size} {config} local {local_size}: {status}: {message}".format(**row)
        for row in rows
        if row["status"] not in ("ok", "skipped")
    ]
