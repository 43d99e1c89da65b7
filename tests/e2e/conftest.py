"""Runs the built executable as a user would, each test in a folder of its own."""

import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
EXECUTABLE = Path(os.environ.get("CLSWEEP", ROOT / "build/clsweep")).resolve()


class Clsweep:
    """Calling it runs one command; `code` is the exit code that the test expects, or None for any."""

    def __init__(self, folder):
        self.folder = folder
        self.db = folder / "results/clsweep.db"
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("CLSWEEP_")}
        self.env.pop("OCL_ICD_FILENAMES", None)
        self.env.update(OCL_ICD_VENDORS="/etc/OpenCL/vendors/pocl.icd", CLSWEEP_HOST="testhost")
        self.env.update(CLSWEEP_CACHE=str(folder / "cache"), CLSWEEP_LOCKS=str(folder / "locks"))

    def __call__(self, *words, code=0, env=None, timeout=240):
        done = subprocess.run(
            [EXECUTABLE, *map(str, words)],
            cwd=self.folder,
            env=self.env | (env or {}),
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout,
            check=False,
        )
        assert code in (None, done.returncode), f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
        return done

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, newline="")
        return path

    def query(self, sql, *values, db=None):
        with closing(sqlite3.connect(db or self.db)) as connection:
            connection.row_factory = sqlite3.Row
            return [dict(row) for row in connection.execute(sql, values)]

    def results(self, where="1", *values):
        return self.query(f"SELECT * FROM results WHERE {where}", *values)


@pytest.fixture
def clsweep(tmp_path):
    return Clsweep(tmp_path)
