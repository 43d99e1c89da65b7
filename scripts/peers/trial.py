"""One side-by-side trial on one device: runs commands with cold caches, and keeps figures in a folder."""

import json
import os
import shlex
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import opencl

HERE = Path(__file__).resolve().parent
CACHES = ("POCL_CACHE_DIR", "CUDA_CACHE_PATH", "XDG_CACHE_HOME", "CLSWEEP_CACHE")
Row = dict[str, Any]


class Failed(Exception):
    """A tool is missing or gave no result. Its figures are then absent, and the rest go on."""


class Output(NamedTuple):
    text: str
    seconds: float


def find_program(name: str, variable: str) -> str:
    path = shutil.which(os.environ.get(variable, name))
    if not path:
        raise Failed(f"{name} is not on PATH, and ${variable} does not name it")
    return os.path.abspath(path)


class Trial:
    def __init__(self, device: opencl.Device, folder: Path, tiny: bool) -> None:
        self.device, self.folder, self.tiny = device, folder.resolve(), tiny
        self.folder.mkdir(parents=True, exist_ok=True)
        self.file = self.folder / "figures.json"
        about = f"{device.name} ({device.platform})" + (", tiny sizes: not a measurement" if tiny else "")
        fresh = {"about": about, "figures": {}, "sizes": {}, "ties": {}, "notes": {}}
        self.saved: dict[str, Any] = json.loads(self.file.read_text()) if self.file.exists() else fresh
        if self.saved["about"] != about:
            raise SystemExit(f"{folder} holds figures of {self.saved['about']}; give another --out")

    def record(self, work: str, tool: str, figure: float | None) -> None:
        self.saved["figures"].setdefault(work, {})[tool] = figure
        self.save()

    def save(self) -> None:
        self.file.write_text(json.dumps(self.saved, indent=1) + "\n")

    def run(self, *words: object, codes: tuple[int, ...] = (0,)) -> Output:
        command = [str(word) for word in words]
        print("+", shlex.join(command)[:200], file=sys.stderr)
        with tempfile.TemporaryDirectory() as cache:
            env = {"POCL_AFFINITY": "1"} | dict(os.environ) | dict.fromkeys(CACHES, cache)
            start = time.perf_counter()
            done = subprocess.run(command, env=env, capture_output=True, errors="replace", check=False)
            seconds = time.perf_counter() - start
        with (self.folder / "log.txt").open("a") as log:
            log.write(f"+ {shlex.join(command)}\n{done.stderr}{done.stdout}[{seconds:.2f} s]\n\n")
        if done.returncode not in codes:
            raise Failed(
                f"exit {done.returncode} from {shlex.join(command[:2])}: {done.stderr[-400:].strip()}"
            )
        return Output(done.stdout, seconds)

    def script(self, name: str, variable: str, *words: object) -> tuple[Any, float]:
        """Runs one of the time_ scripts with the Python that `variable` names: its JSON, and its seconds."""
        output = self.run(os.environ.get(variable, sys.executable), HERE / name, *words)
        return json.loads(output.text.splitlines()[-1]), output.seconds

    def expect_device(self, tool: str, name: str) -> None:
        if name.strip() != self.device.name:
            raise Failed(f"{tool} ran on {name}, not on {self.device.name}")

    def clsweep(self, *words: object) -> tuple[list[Row], float]:
        """`clsweep run`: its rows with checked answers, and its seconds."""
        built = HERE.parents[1] / "build/clsweep"
        program = find_program(str(built) if built.exists() else "clsweep", "CLSWEEP")
        db = self.folder / "clsweep.db"
        effort = ["--effort=quick"] if self.tiny else []
        command = [program, "run", f"--device={self.device.indices}", f"--db={db}", *effort, *words]
        seconds = self.run(*command, codes=(0, 1)).seconds  # a finding leaves the checked rows good
        with closing(sqlite3.connect(db)) as connection:
            connection.row_factory = sqlite3.Row
            query = "SELECT * FROM results WHERE status = 'ok' AND run_id = (SELECT max(run_id) FROM results)"
            rows = [json.loads(row["metrics"] or "{}") | dict(row) for row in connection.execute(query)]
        self.expect_device("clsweep", rows[0]["device"] if rows else "nothing")
        return rows, seconds

    def record_winner(self, rows: list[Row], work: str, column: str) -> Row | None:
        """Records the winner at the benchmark's largest problem, and that problem's n."""
        winners = [row for row in rows if row["benchmark"] == work and row["is_best"]]
        if not winners:
            self.record(work, "clsweep", None)
            return None
        winner = max(winners, key=lambda row: row[column] * row["median_ns"])
        self.saved["sizes"][work] = json.loads(winner["size"]).get("n")
        self.record(work, "clsweep", winner[column])
        return winner
