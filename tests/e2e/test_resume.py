"""`--resume`: which run is continued, and which of its results are kept."""

import signal
import sqlite3
from contextlib import closing

import pytest
from faults import RUN, assert_sound, layer, row_count, started, wait_until

from kernels import SCALE, run, statuses, write_suite

# The last configuration has a kernel of its own, which the fault layer can hang. Without the layer it is
# correct.
HELD = {
    "code": '"#if BUG == 9\\n#define scale held\\n#endif"',
    "kernel": 'function(p) return p.BUG == 9 and "held" or "scale" end',
    "tune": "{ BUG = { 0, 1, 9 } }",
}


def interrupt_run(clsweep, *words, rows=2, number=signal.SIGTERM):
    with started(clsweep, *words, env=layer(fault="kernel=held:1+:hang")) as process:
        wait_until(lambda: row_count(clsweep) >= rows or process.poll() is not None)
        process.send_signal(number)
        assert process.wait() in (128 + number, -number)


def states(clsweep):
    return [row["state"] for row in clsweep.query("SELECT state FROM runs ORDER BY id")]


@pytest.mark.parametrize(("number", "state"), [(signal.SIGINT, "interrupted"), (signal.SIGKILL, "running")])
def test_it_completes_a_run_and_keeps_its_rows(clsweep, number, state):
    interrupt_run(clsweep, *RUN, write_suite(clsweep, **HELD), number=number)
    assert {(row["run_state"], row["is_best"]) for row in clsweep.results()} == {(state, 0)}
    _, rows = run(clsweep, "--resume", code=1)
    assert statuses(rows) == {0: "ok", 1: "wrong", 9: "ok"}
    assert {(row["run_id"], row["run_state"]) for row in rows} == {(1, "complete")}
    assert len(clsweep.query("SELECT * FROM samples WHERE phase = 'search'")) == 2
    assert "no unfinished 'run'" in run(clsweep, "--resume", code=2)[0].stderr
    assert states(clsweep) == ["complete"]


def test_it_measures_again_where_the_source_changed(clsweep):
    suite = write_suite(clsweep, **HELD)
    interrupt_run(clsweep, *RUN, suite)
    clsweep.write("scale.cl", SCALE.replace("#if BUG", "#undef BUG\n#if BUG"))
    _, rows = run(clsweep, suite, "--resume")
    assert statuses(rows) == {0: "ok", 1: "ok", 9: "ok"} and rows[0]["run_id"] == 1


def test_a_run_is_resumed_only_by_the_same_kind_of_command(clsweep):
    suite = write_suite(clsweep, **HELD)
    interrupt_run(clsweep, "nightly", suite, "--effort", "quick")
    run(clsweep, "--resume", code=2)
    run(clsweep, suite, code=1)
    interrupt_run(clsweep, *RUN, suite, rows=7)
    run(clsweep, suite, "--from", "2", "--resume")
    assert states(clsweep) == ["interrupted", "complete", "interrupted", "complete"]


def test_a_stored_row_that_is_both_baseline_and_chosen_still_wins(clsweep):
    suite = write_suite(clsweep)
    run(clsweep, suite)
    run(clsweep, "--from", "1")
    with closing(sqlite3.connect(clsweep.db)) as database:  # as if interrupted during the confirmation
        database.executescript(
            """UPDATE runs SET state = 'interrupted' WHERE id = 2;
            UPDATE problems SET is_finished = 0 WHERE id = 2;
            UPDATE trials SET is_best = 0 WHERE problem = 2"""
        )
    _, rows = run(clsweep, "--resume")
    assert [(row["run_id"], row["is_best"], row["is_tie"]) for row in rows] == [(2, 1, 0)]
    assert_sound(clsweep)


def test_the_stored_selection_keeps_the_spelling_that_older_runs_have(clsweep):
    """--resume finds a run by comparing these members as text."""
    suite = write_suite(clsweep)
    words = ("run", f"./{suite}", "--effort=quick", "--set=BUG=0", '--label=a "b"', "--no-charts")
    clsweep(*words)
    (stored,) = clsweep.query("SELECT selection FROM runs")
    assert stored["selection"] == (
        f'{{"targets":["./{suite}"],"set":["BUG=0"],'
        r'"options":["--effort=quick","--set=BUG=0","--label=a \"b\"","--no-charts"],'
        '"command":"run","kind":"search","shard":null,"device":"all","effort":"quick"}'
    )
