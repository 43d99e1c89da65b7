"""Runs the replay tool, without Kernel Tuner, on a space whose optimum is known."""

import itertools
import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from conftest import EXECUTABLE, ROOT

AXES = {"TILE": list(range(1, 13)), "UNROLL": list(range(1, 9)), "local": [16, 32, 64, 128, 256]}
ALLOWED = [config for config in itertools.product(*AXES.values()) if config[0] >= config[1]]


def time_of(tile, unroll, local):
    return None if tile * local > 2048 else 10 + abs(tile - 8) + abs(unroll - 4) + abs(local - 64) / 32


def compare(path):
    command = [sys.executable, "-B", ROOT / "scripts/replay/compare.py", "--alone", "--seeds=5", path]
    command += ["--replay", EXECUTABLE.with_name("replay")]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def figures(path):
    done = compare(path)
    assert done.returncode == 0, done.stderr
    (row,) = done.stdout.splitlines()[2:]
    return [float(cell) for cell in row.split("|")[2:-1]]


def test_a_cache_and_a_database_of_one_space_replay_alike(tmp_path):
    rows = {
        str(config): dict(zip(AXES, config, strict=True), time=time_of(*config) or "RuntimeFailedConfig")
        for config in ALLOWED
    }
    cache = tmp_path / "cache.json"
    cache.write_text(json.dumps({"tune_params_keys": list(AXES), "tune_params": AXES, "cache": rows}))
    with closing(sqlite3.connect(tmp_path / "run.db")) as database, database:
        database.executescript((ROOT / "harness/store/schema/format-1/10-results.sql").read_text())
        database.executescript(
            """INSERT INTO runs (id, uuid, state, label, started_at, host, origin)
            VALUES (1, '', '', '', '', '', '');
            INSERT INTO devices (id, run, device_id, name) VALUES (1, 1, 'd', 'd');
            INSERT INTO workloads (id, suite, benchmark, size) VALUES (1, 's', 'b', '{}');
            INSERT INTO problems (id, device, workload, headline, is_featured, is_finished)
            VALUES (1, 1, 1, 0, 0, 1)"""
        )
        database.executemany(
            """INSERT INTO trials
            (problem, config, local_size, median_ns, status, samples, is_best, is_baseline, is_tie)
            VALUES (1, json_object('TILE', ?, 'UNROLL', ?), ?, ?, 'ok', 1, 0, 0, 0)""",
            [(*config, time_of(*config)) for config in ALLOWED],
        )
    allowed, near, at_random, auto, batched = figures(cache)
    assert (allowed, near) == (len(ALLOWED), 1)
    assert auto < at_random / 2
    assert batched % 8 == 0
    assert figures(tmp_path / "run.db") == [allowed, near, at_random, auto, batched]


@pytest.mark.parametrize("name", ["bad.json", "bad.json.gz", "bad.db"])
def test_a_file_that_is_no_space_is_refused(tmp_path, name):
    (tmp_path / name).write_text("{}")
    done = compare(tmp_path / name)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"{name}: cannot read it" in done.stderr
