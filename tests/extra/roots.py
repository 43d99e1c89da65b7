"""Runs commands here and inside the Debian roots that the tests make."""

import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]


def run(*command, code=0, cwd=CHECKOUT):
    done = subprocess.run(
        command,
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
        timeout=900,
        check=False,
    )
    assert done.returncode == code, f"{command}: exit {done.returncode}\n{done.stdout}\n{done.stderr[-6000:]}"
    return done


def run_in(root, *command, qemu="", code=0):
    user = ["--map-root-user"] if qemu else []
    return run(
        "unshare", *user, "--mount", CHECKOUT / "tests/extra/enter.sh", root, qemu, *command, code=code
    )


def results_in(db):
    with closing(sqlite3.connect(db)) as connection:
        connection.row_factory = sqlite3.Row
        return connection.execute("SELECT * FROM results").fetchall()
