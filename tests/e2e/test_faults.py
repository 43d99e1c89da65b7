"""Runs that are cut short or disturbed. tests/extra/test_fault_injection.py tries every possible moment."""

import os
import resource
import shutil
import signal
import subprocess
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest
from faults import (
    RUN,
    assert_sound,
    finished,
    layer,
    row_count,
    shim,
    started,
    wait_until,
    write_workload,
)
from test_checking import SLOW

from kernels import SCALE, many_factors, run, run_scale, statuses, write_suite

HANGS_LAST = "{ BUG = { 0, 6 } }"


def cut_short(clsweep, *words, env=None, rows=1):
    with started(clsweep, *RUN, *words, env=env):
        wait_until(lambda: row_count(clsweep) >= rows)
    assert_sound(clsweep)


@contextmanager
def held(clsweep):
    """Yields a run that hangs after its first row, and the id of the worker to kill to let it continue."""
    kernel = 'function(p) return p.scale or "scale" end'
    suite = write_suite(clsweep, tune='{ scale = { false, "second" } }', kernel=kernel)
    log = clsweep.write("calls", "")
    env = layer(fault="kernel=second:1:hang", counter="count", log=log)
    with started(clsweep, *RUN, suite, env=env) as process:
        wait_until(lambda: " fault " in log.read_text() and row_count(clsweep))
        yield (
            process,
            next(int(line.split()[0]) for line in log.read_text().splitlines() if " fault " in line),
        )


def states(clsweep):
    return [row["state"] for row in clsweep.query("SELECT state FROM runs ORDER BY id")]


def test_ctrl_c_in_a_terminal_stops_an_endless_kernel_and_blames_nothing(clsweep):
    with started(clsweep, *RUN, write_suite(clsweep, tune=HANGS_LAST), start_new_session=True) as process:
        wait_until(lambda: row_count(clsweep))
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(60) == 130 and "--resume" in process.stderr.read()
    clsweep.db = Path(shutil.copy(clsweep.db, clsweep.folder / "without-its-log.db"))
    assert_sound(clsweep)
    assert [(row["run_state"], row["status"]) for row in clsweep.results()] == [("interrupted", "ok")]


def test_a_worker_killed_from_outside_costs_no_row(clsweep):
    with held(clsweep) as (process, worker):
        os.kill(worker, signal.SIGKILL)
        assert process.wait(60) == 0
    assert [row["status"] for row in clsweep.results()] == ["ok", "ok"]


def test_resume_never_makes_a_run_complete_with_fewer_devices(clsweep):
    suite, board = write_suite(clsweep, tune=HANGS_LAST), layer(board="t628", watchdog_ms=0)
    cut_short(clsweep, suite, env=board)
    assert "without its device" in run(clsweep, "--resume", code=3)[0].stderr
    run(clsweep, suite, "--resume", "--device", "0:1", "--timeout", "0.1", env=board, code=None)
    assert states(clsweep) == ["running", "complete"]


def test_resume_drops_the_half_measured_size_that_the_suite_has_lost(clsweep):
    cut_short(clsweep, write_suite(clsweep, tune=HANGS_LAST))
    _, rows = run_scale(clsweep, "--resume", sizes="{ n = 512 }")
    assert [(row["run_id"], row["size"], row["is_best"]) for row in rows] == [(1, '{"n":512}', 1)]
    assert_sound(clsweep)


def test_a_night_is_not_complete_before_its_further_workers_have_measured(clsweep):
    words = ["nightly", write_suite(clsweep), "--effort", "quick"]
    with started(clsweep, *words, "--workers", "99") as process:
        wait_until(lambda: row_count(clsweep) and clsweep.query("SELECT 1 FROM samples WHERE worker > 1"))
        process.terminate()
        assert process.wait(60) == 143
    assert states(clsweep) == ["interrupted"]
    clsweep(*words, "--workers", "2", "--resume")
    assert states(clsweep) == ["complete"]
    assert_sound(clsweep)


def test_a_source_edited_during_a_run_is_not_timed_under_its_old_hash(clsweep):
    with held(clsweep) as (process, worker):
        clsweep.write("scale.cl", SCALE.replace("#if BUG", "#undef BUG\n#if BUG"))
        os.kill(worker, signal.SIGKILL)
        assert process.wait(60) == 2 and "changed during the run" in process.stderr.read()
    assert row_count(clsweep) == 1 and states(clsweep) == ["interrupted"]


def test_two_runs_take_turns_on_one_piece_of_hardware_under_any_host_name(clsweep):
    other = {"CLSWEEP_HOST": "runner"}
    with held(clsweep) as (first, _), started(clsweep, *RUN, "mine.lua", env=other) as second:
        assert "another clsweep is measuring" in second.stderr.readline()
        assert row_count(clsweep) == 1
        first.kill()
        assert second.wait(60) == 0
    assert states(clsweep) == ["running", "complete"]


def test_a_full_disk_keeps_the_rows_and_resume_completes_the_run(clsweep):
    suite = write_suite(clsweep, **many_factors(120))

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
    with held(clsweep) as (process, worker):
        clsweep.db.unlink()
        os.kill(worker, signal.SIGKILL)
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
    _, rows = run_scale(clsweep, local_size="{ 1, 2, 4, 8, 16, 32, 64, 128 }", env=env, code=1)
    assert [row["status"] for row in rows] == ["crashed"] * 8
    assert (clsweep.folder / "calls").read_text().count(" fault ") <= 4


@pytest.mark.parametrize("copy", ["CopyBuffer", "CopyBufferToImage", "CopyImageToBuffer"])
def test_a_copy_that_fails_after_it_was_accepted_is_named_and_makes_nothing_wrong(clsweep, copy):
    _, rows = run(clsweep, write_workload(clsweep), env=layer(fault=f"clEnqueue{copy}:1+:late"), code=1)
    assert statuses(rows) == {0: "launch_error", 2: "launch_error"}
    assert f"'clEnqueue{copy}' was accepted and then failed" in rows[0]["message"]


def test_a_wait_that_fails_gives_no_time_by_the_hosts_clock(clsweep):
    """The wait that ends the host's interval is the first one that is directly followed by another wait."""
    run_scale(clsweep, clock='"host"', env=layer(log="calls"))
    calls = [line.split() for line in (clsweep.folder / "calls").read_text().splitlines()]
    at = next(i for i, call in enumerate(calls) if call[1] == calls[i + 1][1] == "clWaitForEvents")
    number = calls[: at + 1].count(calls[at])
    _, (row,) = run_scale(clsweep, clock='"host"', env=layer(fault=f"clWaitForEvents:{number}:-6"), code=1)
    assert row["median_ns"] is None and "clWaitForEvents gave CL_OUT_OF_HOST_MEMORY" in row["message"]


def test_every_call_is_made_under_a_deadline(clsweep):
    """The suite's functions have an hour's deadline, so no OpenCL call may be made in their phase."""
    env = layer(log="calls")
    run(clsweep, write_workload(clsweep), env=env, code=1)
    verify = "function() return true end"
    run_scale(clsweep, tune="{ BUG = { 0, 1 } }", verify=verify, env=env, code=1, **SLOW)
    lines = (clsweep.folder / "calls").read_text().splitlines()
    assert {line.split()[1] for line in lines if line.endswith("unwatched")} == set()


def test_a_killed_worker_is_reported_as_perhaps_out_of_memory(clsweep):
    _, (row,) = run_scale(clsweep, env=layer(fault="kernel=scale:1+:kill"), code=1)
    assert row["status"] == "crashed" and "perhaps for lack of memory" in row["message"]


@pytest.mark.unsanitized
def test_a_memory_limit_costs_only_the_size_that_is_past_it(clsweep):
    clsweep.env.update(MALLOC_ARENA_MAX="1", POCL_KERNEL_CACHE="0")
    with held(clsweep) as (_, worker):
        peak_kib = int(Path(f"/proc/{worker}/status").read_text().split("VmPeak:")[1].split()[0])
    suite = write_suite(clsweep, sizes="{ n = { 1 << 25, 1024 } }")
    limit = partial(resource.setrlimit, resource.RLIMIT_AS, [(peak_kib << 10) + (100 << 20)] * 2)
    assert finished(clsweep, *RUN, suite, preexec_fn=limit)[0] == 1
    large, small = sorted(clsweep.results("run_id = 2"), key=lambda row: row["status"])
    assert (small["size"], small["status"]) == ('{"n":1024}', "ok")
    assert large["median_ns"] is None and "limit on memory" in large["message"]
