"""What the tests of faults share: runs in the background, and what must hold after any of them."""

import contextlib
import os
import subprocess
import time
from pathlib import Path

from layer import LAYER, ROOT

SHIM = LAYER.with_name("shim.so")
EXECUTABLE = Path(os.environ.get("CLSWEEP", ROOT / "build/clsweep")).resolve()
RUN = ["run", "--effort", "quick", "--no-charts"]


def library(path):
    assert path.exists(), "`make test-programs` builds it"
    return str(path)


def layer(**variables):
    return {"OPENCL_LAYERS": library(LAYER)} | {f"LAYER_{k.upper()}": str(v) for k, v in variables.items()}


def shim(**variables):
    return {"LD_PRELOAD": library(SHIM)} | {f"SHIM_{k.upper()}": str(v) for k, v in variables.items()}


@contextlib.contextmanager
def started(clsweep, *words, env=None, prefix=(), **options):
    """The process, with its standard error as a pipe. It is killed where the test leaves it running."""
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True} | options
    command = [*prefix, EXECUTABLE, *map(str, words)]
    with subprocess.Popen(command, cwd=clsweep.folder, env=clsweep.env | (env or {}), **options) as process:
        try:
            yield process
        finally:
            process.kill()


def finished(clsweep, *words, **options):
    """The exit code and standard error."""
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
    """No worker is left, the database is whole, and so is every run that says it is."""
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
