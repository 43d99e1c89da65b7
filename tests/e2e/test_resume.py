"""`--resume`: which run goes on, and what it keeps."""

import signal
import sqlite3
from contextlib import closing

import pytest
from faults import RUN, assert_sound, layer, row_count, started, wait_until

from kernels import SCALE, run, statuses, write_suite

# The last configuration never ends where the layer holds its kernel, and is fine without.
HELD = {
    "code": '"#if BUG == 9\\n#define scale held\\n#endif"',
    "kernel": 'function(p) return p.BUG == 9 and "held" or "scale" end',
    "tune": "{ BUG = { 0, 1, 9 } }",
}


def cut_short(clsweep, *words, rows=2, number=signal.SIGTERM):
    with started(clsweep, *words, env=layer(fault="kernel=held:1+:hang")) as process:
        wait_until(lambda: row_count(clsweep) >= rows or process.poll() is not None)
        process.send_signal(number)
        assert process.wait() in (128 + number, -number)


def states(clsweep):
    return [row["state"] for row in clsweep.query("SELECT state FROM runs ORDER BY id")]


@pytest.mark.parametrize(("number", "state"), [(signal.SIGINT, "interrupted"), (signal.SIGKILL, "running")])
def test_it_completes_a_run_and_keeps_its_rows(clsweep, number, state):
    cut_short(clsweep, *RUN, write_suite(clsweep, **HELD), number=number)
    assert {(row["run_state"], row["is_best"]) for row in clsweep.results()} == {(state, 0)}
    _, rows = run(clsweep, "--resume", code=1)
    assert statuses(rows) == {0: "ok", 1: "wrong", 9: "ok"}
    assert {(row["run_id"], row["run_state"]) for row in rows} == {(1, "complete")}
    assert len(clsweep.query("SELECT * FROM samples WHERE phase = 'search'")) == 2
    assert "no unfinished 'run'" in run(clsweep, "--resume", code=2)[0].stderr
    assert states(clsweep) == ["complete"]


def test_it_measures_again_where_the_source_changed(clsweep):
    suite = write_suite(clsweep, **HELD)
    cut_short(clsweep, *RUN, suite)
    clsweep.write("scale.cl", SCALE.replace("#if BUG", "#undef BUG\n#if BUG"))
    _, rows = run(clsweep, suite, "--resume")
    assert statuses(rows) == {0: "ok", 1: "ok", 9: "ok"} and rows[0]["run_id"] == 1


def test_a_run_goes_on_only_as_what_it_began_as(clsweep):
    suite = write_suite(clsweep, **HELD)
    cut_short(clsweep, "nightly", suite, "--effort", "quick")
    run(clsweep, "--resume", code=2)
    run(clsweep, suite, code=1)
    cut_short(clsweep, *RUN, suite, rows=7)
    run(clsweep, suite, "--from", "2", "--resume")
    assert states(clsweep) == ["interrupted", "complete", "interrupted", "complete"]


def test_a_stored_row_that_is_both_baseline_and_chosen_still_wins(clsweep):
    suite = write_suite(clsweep)
    run(clsweep, suite)
    run(clsweep, "--from", "1")
    with closing(sqlite3.connect(clsweep.db)) as database:  # as if cut short while the leaders were measured
        database.executescript(
            """UPDATE runs SET state = 'interrupted' WHERE id = 2;
            UPDATE problems SET is_finished = 0 WHERE id = 2;
            UPDATE trials SET is_best = 0 WHERE problem = 2"""
        )
    _, rows = run(clsweep, "--resume")
    assert [(row["run_id"], row["is_best"], row["is_tie"]) for row in rows] == [(2, 1, 0)]
    assert_sound(clsweep)
