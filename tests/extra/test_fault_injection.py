"""Every OpenCL call and every allocation fails in turn, and a run is killed at random moments.

FAULTS_EVERY=1 takes every call and allocation of a clean run. Any other N takes every Nth allocation, and
every Nth of the calls that differ in the calls before them."""

import os
import random
import shutil
import sqlite3
import subprocess
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from faults import RUN, assert_sound, finished, has_schema, layer, row_count, shim, started, write_workload

from kernels import many_factors, run, run_code, statuses, write_suite

pytestmark = pytest.mark.long

EVERY = int(os.environ.get("FAULTS_EVERY", "4"))
# The hole follows a right configuration, whose output would pass if it were left in place.
TUNE, TRUTH = "{ BUG = { 0, 2 } }", {0: "ok", 2: "wrong"}
FAILURES = {"launch_error", "crashed", "timeout", "build_error"}


def in_turn(clsweep, cases, attempt, at_once=2):
    """Runs each case in its own folder, reports all that fail, and counts the values that they return."""
    faults = []

    def one(numbered):
        own = type(clsweep)(clsweep.folder / f"case{numbered[0]}")
        try:
            outcome = attempt(own, write_workload(own), numbered[1])
        except AssertionError as error:
            faults.append(f"{numbered[1]} in {own.folder}: {str(error)[:400]}")
            return "failed"
        shutil.rmtree(own.folder)
        return outcome or "passed"

    with ThreadPoolExecutor(at_once) as pool:
        outcomes = Counter(pool.map(one, enumerate(cases)))
    print(len(cases), "cases:", dict(outcomes))
    assert cases and not faults, f"{len(faults)} of {len(cases)}:\n" + "\n".join(faults)
    return outcomes


def assert_nothing_false(clsweep, code):
    """A fault may leave a row without a result, but never swaps right and wrong, and is reported."""
    assert code in (1, 3)
    assert_sound(clsweep)
    rows = clsweep.results() if has_schema(clsweep) else []
    for row in rows:
        assert row["status"] in FAILURES | {TRUTH[int(row["build_options"][-1])]}, row["message"]
    assert code == 3 or [row["run_state"] for row in rows] == ["complete"] * 2


def calls_of_a_clean_run(clsweep, context=None):
    """(function, N) for every call, or for the first of each function after each `context` other calls."""
    for log in ("cold", "calls"):  # a launch is polled for as long as the driver compiles
        rows = run(clsweep, write_workload(clsweep), env=layer(log=log), code=1)[1]
    assert statuses(rows) == TRUTH
    names = [line.split()[1] for line in (clsweep.folder / "calls").read_text().splitlines()]
    first, counts = {}, Counter()
    for at, name in enumerate(names):
        counts[name] += 1
        key = at if context is None else tuple(names[max(0, at - context) : at + 1])
        first.setdefault(key, (name, counts[name]))
    return list(first.values())


def fail_call(clsweep, suite, fault):
    """Returns whether the fault struck: the number of samples, and so of calls, differs from run to run."""
    env = layer(fault=fault, counter="count", log="calls")
    words = []
    if fault.endswith("hang"):
        env["CLSWEEP_LISTING_TIMEOUT"], words = "3", ["--timeout", "1", "--build-timeout", "3"]
    assert_nothing_false(clsweep, finished(clsweep, *RUN, suite, *words, env=env)[0])
    if not words and has_schema(clsweep):  # on a busy machine, the short deadlines may cost another
        assert sum(row["status"] in FAILURES for row in clsweep.results()) <= 1
    return "struck" if " fault " in (clsweep.folder / "calls").read_text() else "not reached"


@pytest.mark.parametrize(("what", "context"), [("error", 3), ("crash", 1), ("hang", 0)])
def test_each_opencl_call_fails(clsweep, what, context):
    calls = calls_of_a_clean_run(clsweep, None if EVERY == 1 else context)
    cases = [f"{name}:{n}:{what}" for name, n in calls[:: EVERY if context else 1]]
    assert in_turn(clsweep, cases, fail_call, at_once=12 if what == "hang" else 2)["struck"]  # hangs are idle


def test_each_launch_and_copy_fails_after_it_was_accepted(clsweep):
    late = ("clEnqueueNDRangeKernel", "clEnqueueCopy")
    cases = [f"{name}:{n}:late" for name, n in calls_of_a_clean_run(clsweep) if name.startswith(late)]
    assert in_turn(clsweep, cases[::EVERY], fail_call)["struck"]


@pytest.mark.unsanitized
@pytest.mark.parametrize("role", ["supervisor", "worker"])
def test_each_allocation_fails(clsweep, role):
    def attempt(own, suite, site):
        code, errors = finished(own, *RUN, suite, env=shim(role=role, site=site, log="sites"))
        assert code in (1, 3), f"{code}: {errors}"
        assert_nothing_false(own, code)
        if code == 3 and has_schema(own) and own.query("SELECT 1 FROM runs WHERE state != 'complete'"):
            assert statuses(run(own, suite, "--resume", code=1)[1]) == TRUTH

    run(clsweep, write_workload(clsweep), env=shim(role=role, log="sites"), code=1)
    in_turn(clsweep, range(1, (clsweep.folder / "sites").stat().st_size + 1, EVERY), attempt)


def test_200_kills_lose_no_row_and_resume_completes_each_run(clsweep):
    sizes = ", ".join(str(1024 * i) for i in range(1, 9))
    suite = write_suite(clsweep, tune=TUNE, sizes=f"{{ n = {{ {sizes} }} }}", **many_factors(3))
    for _ in range(2):
        start_s = time.monotonic()
        run(clsweep, suite, "--db", "clean.db", code=1)
    window_s, rng, kills, settled = (time.monotonic() - start_s) / 2, random.Random(8), 0, set()
    identity = "SELECT run_id, size, config, status, is_best FROM results"
    while kills < 200:
        with started(clsweep, *RUN, suite, "--resume") as process:
            try:
                assert process.wait(rng.uniform(0, window_s)) == 1
                window_s *= 0.8  # about one try in twelve ends by itself, however busy the machine is
            except subprocess.TimeoutExpired:
                kills, window_s = kills + 1, window_s * 1.02
        assert_sound(clsweep)
        rows = [tuple(row.values()) for row in clsweep.query(identity)] if has_schema(clsweep) else []
        now = {row[:4] for row in rows} | {row for row in rows if row[4]}
        assert settled <= now
        settled = now
    run(clsweep, suite, "--resume", code=1)
    runs = clsweep.query(
        """SELECT run_state, count(*) AS rows, sum(is_best) AS winners, sum(status = 'wrong') AS wrong,
        sum(status = 'ok' AND config LIKE '%"BUG":0%') AS ok FROM results GROUP BY run_id"""
    )
    assert {tuple(row.values()) for row in runs} == {("complete", 48, 8, 24, 24)}
    print(len(runs), "runs")


def test_four_writers_and_a_reader(clsweep):
    """Each has locks of its own, as if on hardware of its own. They also race to make the file."""
    suite = write_suite(clsweep, **many_factors(120))
    with ThreadPoolExecutor(4) as pool:
        writers = [
            pool.submit(finished, clsweep, *RUN, suite, env={"CLSWEEP_LOCKS": f"locks{i}"}) for i in range(4)
        ]
        reads = 0
        while not all(writer.done() for writer in writers):
            if row_count(clsweep):
                clsweep("show", "--configs")
                clsweep("export", "--format", "json", "--samples")
                reads += 1
    assert reads and [writer.result()[0] for writer in writers] == [0] * 4
    assert_sound(clsweep)
    assert len(clsweep.results("run_state = 'complete' AND status = 'ok'")) == 480
    clsweep("report", "-o", "report")


def test_a_lock_that_is_never_given_up(clsweep):
    suite = write_suite(clsweep)
    run(clsweep, suite)
    with closing(sqlite3.connect(clsweep.db, isolation_level=None)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        assert "database is locked" in run(clsweep, suite, code=3)[0].stderr
    assert row_count(clsweep) == 1


@pytest.mark.parametrize("size_kib", [4, 40, 100, 400])
def test_a_small_file_system_fills_up(clsweep, size_kib):
    suite = write_suite(clsweep, **many_factors(40))
    script = f"""mkdir results && mount -t tmpfs -o size={size_kib}k none results || exit 99
        "$@"; [ $? = 3 ] && mount -o remount,size=16m results && "$@" --resume && cp -r results kept"""
    code, errors = finished(clsweep, *RUN, suite, prefix=["unshare", "-Urm", "sh", "-c", script, "sh"])
    if code == 99 or errors.startswith("unshare"):
        pytest.skip("no user namespaces")
    assert code == 0, errors
    clsweep.db = clsweep.folder / "kept/clsweep.db"
    assert_sound(clsweep)
    assert [(row["run_state"], row["status"]) for row in clsweep.results()] == [("complete", "ok")] * 40


def test_a_buffer_over_4_gib_is_checked_to_its_last_number(clsweep):
    """A 32-bit offset writes the start twice and leaves the end as it was."""
    source = """__kernel void k(__global uint *y) {
        for (ulong i = get_global_id(0) << 20, end = i + (1 << 20); i < end; i++)
            *(__global uint *)((__global char *)y + (OFFSET)(4 * i)) = (uint)i & 255; }"""
    fields = """tune = { OFFSET = { "ulong", "uint" } }, global_size = 1025, local_size = { 1 },
        bytes = 4100 << 20, args = { output("y", "uint", 1025 << 20) },
        expect = { y = function(i) return i & 255 end }"""
    clsweep.env["POCL_MEMORY_LIMIT"] = "64"
    _, rows = run_code(clsweep, source, fields, "--timeout", "120", code=None)
    if rows[0]["status"] == "skipped":
        pytest.skip(rows[0]["message"])
    right, wrong = sorted(rows, key=lambda row: row["status"])
    assert right["gb_per_s"] * right["median_ns"] == pytest.approx(4100 << 20)
    assert (wrong["OFFSET"], wrong["status"]) == ("uint", "wrong") and f"y[{1 << 30}]" in wrong["message"]
