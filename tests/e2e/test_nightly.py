"""nightly, prune and the interleaved compare, on PoCL."""

import json
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from kernels import write_suite

KERNEL = """
kernel void chain(global float *y, float one) {
    float value = %s;
    for (int i = 0; i < STEPS * %d; i++)
        value *= one;
    y[get_global_id(0)] = value;
}
"""
SUITE = """
benchmark "chain" {
  source = "chain.cl", kernel = "chain", sizes = { n = { 256 } },
  tune = { STEPS = { %s } }, local_size = { 64 },
  global_size = function(p) return p.n end,
  args = function(p) return { output("y", "float", p.n), value("one", "float", 1) } end,
  expect = { y = function() return 2 end },
}
"""


def write(clsweep, folder=".", steps="200, 8000", factor=1, answer=2):
    clsweep.write(f"{folder}/chain.cl", KERNEL % (answer, factor))
    clsweep.write(f"{folder}/own.lua", SUITE % steps)


def nightly(clsweep, *words, code=0, workers=1):
    words = ("--effort", "quick", "--no-charts", "--json", "--workers", workers, *words)
    return json.loads(clsweep("nightly", "own.lua", *words, code=code).stdout)


def measured(clsweep, run, where="1"):
    rows = clsweep.results(f"run_id = ? AND {where}", run)
    return sorted(json.loads(row["config"])["STEPS"] for row in rows)


def change(clsweep, sql):
    with closing(sqlite3.connect(clsweep.db)) as connection, connection:
        connection.execute(sql)


def workers_of(clsweep, run):
    return clsweep.query(
        "SELECT count(DISTINCT worker) AS n FROM samples s JOIN trials t ON t.id = s.trial AND is_best"
        " JOIN problems p ON p.id = t.problem JOIN devices d ON d.id = p.device"
        " WHERE run = ? AND phase = 'confirm' GROUP BY t.id",
        run,
    )[0]["n"]


def test_it_sweeps_only_when_due(clsweep):
    write(clsweep)
    nightly(clsweep)
    nightly(clsweep)
    assert (measured(clsweep, 1), measured(clsweep, 2)) == ([200, 8000], measured(clsweep, 1, "is_best"))
    change(clsweep, "UPDATE runs SET started_at = '2020-01-01T00:00:00.000Z' WHERE id = 1")
    nightly(clsweep)
    change(clsweep, "UPDATE devices SET driver = 'older'")
    nightly(clsweep)
    assert measured(clsweep, 3) == measured(clsweep, 4) == [200, 8000]
    write(clsweep, steps="210")
    nightly(clsweep)
    assert measured(clsweep, 5) == [210]


@pytest.mark.parametrize(
    "fields",
    [
        {"params": "{ share = { 0.5, 1 / 3, 1e-5 } }", "skip": "function(p) return p.share ~= 1 / 3 end"},
        {"params": "{ share = 1e-5 }"},
        {"baseline": "{ BUG = 0 }", "where": "function() return false end"},
    ],
    ids=["a third", "an exponent", "a baseline outside the space"],
)
def test_the_pinned_configuration_is_the_one_that_won(clsweep, fields):
    for _ in range(2):
        clsweep("nightly", write_suite(clsweep, **fields), "--effort=quick", "--no-charts", "--workers=2")
    first, second = clsweep.results("is_best")
    assert first["config"] == second["config"]
    assert workers_of(clsweep, 1) == 2
    assert workers_of(clsweep, 2) >= 2  # on a busy machine it may look slower, and be measured again


def test_the_verdict_never_replaces_the_database(clsweep):
    write(clsweep, steps="200")
    done = clsweep("nightly", "own.lua", "--effort=quick", "--workers=1", "-o", clsweep.db, code=2)
    assert "is the database" in done.stderr and measured(clsweep, 1) == [200]


def test_a_slower_kernel_is_measured_again_reported_and_accepted(clsweep):
    def commit():
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        for words in (
            ["init"],
            ["add", "own.lua", "chain.cl"],
            ["commit", "-m", "kernel"],
            ["rev-parse", "HEAD"],
        ):
            done = subprocess.run(
                ["git", *identity, *words], cwd=clsweep.folder, capture_output=True, check=True
            )
        return done.stdout.decode().strip()

    write(clsweep, steps="200")
    before = commit()
    for _ in range(5):
        report = nightly(clsweep)
    assert (report["conditions"]["commit"], report["too_little_history"]) == (before, 1)
    assert "os_kernel" in report["conditions"]
    change(clsweep, "UPDATE trials SET median_ns = (SELECT min(median_ns) FROM trials)")  # a quiet machine
    write(clsweep, steps="200", factor=200)
    after = commit()
    (finding,) = nightly(clsweep, code=1)["findings"]
    assert (finding["kind"], finding["subject"], finding["since_run"]) == ("regression", "best", 6)
    assert f"commit {before} -> {after}" in finding["changed"]
    assert workers_of(clsweep, 6) == 5
    assert "regression" in (clsweep.folder / "results/nightly/check.md").read_text()
    clsweep("accept", "chain", "--reason", "more steps")
    clsweep("check")
    clsweep("nightly", "own.lua", "--effort", "quick", "--workers", 1, "--report", "report", code=None)
    assert "own/chain" in (clsweep.folder / "report/history.svg").read_text()


def test_a_wrong_answer_fails_without_history(clsweep):
    write(clsweep, steps="200", answer=3)
    assert "failed: own/chain" in clsweep("nightly", "own.lua", code=1).stdout


def test_two_at_once_take_turns_and_prune_keeps_summaries(clsweep):
    write(clsweep)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: nightly(clsweep, workers=2), range(2)))
    assert measured(clsweep, 2) == measured(clsweep, 1, "is_best")
    assert workers_of(clsweep, 1) == workers_of(clsweep, 2) == 2

    results, samples = clsweep.results(), clsweep.query("SELECT * FROM samples")
    clsweep("prune", code=2)
    clsweep("prune", "--keep", 0, "--dry-run")
    clsweep("prune", "--older-than", 1)
    assert clsweep.query("SELECT * FROM samples") == samples
    assert "of 1 run" in clsweep("prune", "--keep", 1).stdout
    assert workers_of(clsweep, 2) == 2
    with pytest.raises(IndexError):
        workers_of(clsweep, 1)
    assert clsweep.results() == results


def test_two_versions_are_compared_in_one_run(clsweep):
    write(clsweep, "old", steps="200")
    write(clsweep, "new", steps="200", factor=500)
    words = ("old/own.lua", "new/own.lua", "--effort", "quick", "--rounds", 4, "--json")
    (row,) = json.loads(clsweep("compare", *words).stdout)["devices"][0]["rows"]
    assert (row["basis"], row["a"]["run_id"], row["b"]["run_id"]) == ("rounds", 1, 1)
    assert row["ratio_low"] < row["ratio"] < row["ratio_high"]
    assert row["ratio"] > 2
    assert workers_of(clsweep, 1) == 4
    assert {result["suite"] for result in clsweep.results()} == {"own@A", "own@B"}


def test_two_kernel_files_are_compared_whatever_their_kernels_are_called(clsweep):
    for name in ("old", "new"):
        clsweep.write(
            f"{name}.cl", f"kernel void {name}_fill(global float *y) {{ y[get_global_id(0)] = 1; }}"
        )
    words = (
        "old.cl",
        "new.cl",
        "--global",
        4096,
        "--local",
        64,
        "--effort",
        "quick",
        "--rounds",
        2,
        "--json",
    )
    (row,) = json.loads(clsweep("compare", *words).stdout)["devices"][0]["rows"]
    assert row["basis"] == "rounds"
