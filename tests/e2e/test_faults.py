"""Runs that are cut short or disturbed. tests/extra/test_fault_campaign.py does it at every moment."""

import os
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from faults import RUN, assert_sound, finished, layer, row_count, shim, started, wait_until, workers

from kernels import SCALE, run, run_scale, statuses, write_suite

HANGS_LAST = "{ BUG = { 0, 6 } }"


def cut_short(clsweep, *words, env=None, rows=1):
    with started(clsweep, *RUN, *words, env=env):
        wait_until(lambda: row_count(clsweep) >= rows)
    assert_sound(clsweep)


def states(clsweep):
    return [row["state"] for row in clsweep.query("SELECT state FROM runs ORDER BY id")]


def test_ctrl_c_in_a_terminal_stops_an_endless_kernel_and_blames_nothing(clsweep):
    with started(clsweep, *RUN, write_suite(clsweep, tune=HANGS_LAST), start_new_session=True) as process:
        wait_until(lambda: row_count(clsweep))
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(10) == 130 and "--resume" in process.stderr.read()
    clsweep.db = Path(shutil.copy(clsweep.db, clsweep.folder / "without-its-log.db"))
    assert_sound(clsweep)
    assert [(row["run_state"], row["status"]) for row in clsweep.results()] == [("interrupted", "ok")]


def test_a_worker_killed_from_outside_costs_no_row(clsweep):
    suite = write_suite(clsweep, tune=HANGS_LAST)
    with started(clsweep, *RUN, suite, "--timeout", "0.5") as process:
        wait_until(lambda: row_count(clsweep))
        for worker in workers(clsweep):
            os.kill(worker, signal.SIGKILL)
        assert process.wait(60) == 0
    assert [row["status"] for row in clsweep.results()] == ["ok", "timeout"]


def test_resume_never_makes_a_run_whole_with_fewer_devices(clsweep):
    suite, board = write_suite(clsweep, tune=HANGS_LAST), layer(board="t628", watchdog_ms=0)
    cut_short(clsweep, suite, env=board)
    assert "without its device" in run(clsweep, "--resume", code=3)[0].stderr
    run(clsweep, suite, "--resume", "--device", "0:1", "--timeout", "0.1", env=board)
    assert states(clsweep) == ["running", "complete"]


def test_resume_drops_the_half_measured_size_that_the_suite_has_lost(clsweep):
    cut_short(clsweep, write_suite(clsweep, tune=HANGS_LAST))
    _, rows = run_scale(clsweep, "--resume", sizes="{ n = 512 }")
    assert [(row["run_id"], row["size"], row["is_best"]) for row in rows] == [(1, '{"n":512}', 1)]
    assert_sound(clsweep)


def test_a_night_is_not_whole_before_its_further_workers_have_measured(clsweep):
    words = ["nightly", write_suite(clsweep), "--effort", "quick"]
    with started(clsweep, *words, "--workers", "20") as process:
        wait_until(lambda: row_count(clsweep) and clsweep.query("SELECT 1 FROM samples WHERE worker > 1"))
        process.terminate()
        assert process.wait(10) == 143
    assert states(clsweep) == ["interrupted"]
    clsweep(*words, "--workers", "2", "--resume")
    assert states(clsweep) == ["complete"]
    assert_sound(clsweep)


def test_a_source_edited_during_a_run_is_not_timed_under_its_old_hash(clsweep):
    suite = write_suite(clsweep, tune="{ BUG = { 0, 6, 1 } }")
    with started(clsweep, *RUN, suite) as process:
        wait_until(lambda: row_count(clsweep))
        clsweep.write("scale.cl", SCALE.replace("#if BUG", "#undef BUG\n#if BUG"))
        for worker in workers(clsweep):
            os.kill(worker, signal.SIGKILL)
        assert process.wait(60) == 2 and "changed during the run" in process.stderr.read()
    assert row_count(clsweep) == 1 and states(clsweep) == ["interrupted"]


def test_two_runs_take_turns_on_one_piece_of_hardware_under_any_host_name(clsweep):
    suite, other = write_suite(clsweep, tune=HANGS_LAST), {"CLSWEEP_HOST": "runner"}
    with started(clsweep, *RUN, suite) as first:
        wait_until(lambda: row_count(clsweep))
        with started(clsweep, *RUN, suite, "--set", "BUG=0", env=other) as second:
            assert "another clsweep is measuring" in second.stderr.readline()
            assert row_count(clsweep) == 1
            first.kill()
            assert second.wait(60) == 0
    assert states(clsweep) == ["running", "complete"]


def test_a_full_disk_keeps_the_rows_and_resume_completes_the_run(clsweep):
    suite = write_suite(clsweep, params="{ copy = { " + ", ".join(map(str, range(120))) + " } }")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2 << 20, 2 << 20))

    code, errors = finished(clsweep, *RUN, suite, preexec_fn=limit)
    assert code == 3 and "clsweep.db" in errors
    kept = clsweep.results()
    assert 0 < len(kept) < 120 and states(clsweep) != ["complete"]
    assert_sound(clsweep)
    _, rows = run(clsweep, "--resume")
    assert [row["status"] for row in rows] == ["ok"] * 120 and states(clsweep) == ["complete"]


def test_a_database_deleted_during_a_run_is_no_success(clsweep):
    suite = write_suite(clsweep, tune=HANGS_LAST)
    with started(clsweep, *RUN, suite, "--timeout", "0.5") as process:
        wait_until(lambda: row_count(clsweep))
        clsweep.db.unlink()
        assert process.wait(60) == 3 and "was deleted or moved" in process.stderr.read()


def test_a_closed_output_pipe_loses_no_result(clsweep):
    reader, writer = os.pipe()
    os.close(reader)
    code, _ = finished(clsweep, *RUN, write_suite(clsweep), stdout=writer, stderr=subprocess.STDOUT)
    os.close(writer)
    assert code == 3 and [(row["run_state"], row["is_best"]) for row in clsweep.results()] == [
        ("complete", 1)
    ]
    assert_sound(clsweep)


@pytest.mark.unsanitized
def test_a_stepping_clock_moves_no_deadline_and_no_time(clsweep):
    _, (row,) = run_scale(clsweep, "--budget", "600", env=shim(step_s=3600))
    assert row["status"] == "ok" and 0 < row["median_ns"] < 1e9
    assert clsweep.results("julianday(started_at) < julianday('now', '-59 minutes')")


def test_a_driver_that_dies_at_each_start_is_not_started_for_each_row(clsweep):
    env = layer(fault="clCreateContext:1+:crash", log="calls")
    _, rows = run_scale(clsweep, params="{ copy = { 1, 2, 3, 4, 5, 6, 7, 8 } }", env=env, code=1)
    assert statuses(rows, "copy") == dict.fromkeys(range(1, 9), "crashed")
    assert (clsweep.folder / "calls").read_text().count(" fault ") <= 4
