"""scripts/slurm.sh on a real slurmctld and two slurmd, which cluster.sh starts in namespaces of their own."""

import os
import sqlite3
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from faults import layer
from roots import CHECKOUT
from sharing import EIGHTY, STALLING, SUITE, configurations, wait_until, write_suite
from sshd import write_program

SCRIPT = CHECKOUT / "scripts/slurm.sh"
FOLDER = "it's 100%a $(split) \\run"

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="slurmd needs root")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    words = [
        "unshare",
        "--net",
        "--pid",
        "--mount-proc",
        "--kill-child",
        CHECKOUT / "tests/extra/cluster.sh",
        folder,
    ]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "ready\n"
        yield process.pid, folder


@pytest.fixture
def login(cluster, clsweep):
    """Runs a command where the cluster can be reached."""
    pid, folder = cluster
    write_suite(clsweep)
    env = {name: value for name, value in clsweep.env.items() if name != "CLSWEEP_HOST"}
    env |= {"SLURM_CONF": str(folder / "slurm.conf"), "TMPDIR": str(clsweep.folder / "local")}
    Path(env["TMPDIR"]).mkdir()

    def run(*words, code=0):
        command = ["nsenter", f"--net=/proc/{pid}/ns/net", *words]
        done = subprocess.run(
            command, cwd=clsweep.folder, env=env, capture_output=True, text=True, timeout=60, check=False
        )
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


def wait_for_status(login, code=0):
    wait_until(lambda: not login("squeue", "--noheader"), seconds=300)
    return login(SCRIPT, "status", FOLDER, code=code)


def gathered(clsweep, where):
    return clsweep.query(f"SELECT * FROM results WHERE {where}", db=clsweep.folder / FOLDER / "results.db")


def test_the_shards_equal_the_whole_run_and_only_a_failed_one_is_resubmitted(clsweep, login):
    clsweep.write("my 'scale'.lua", SUITE)
    words = ("my 'scale'.lua", "--effort=quick")
    clsweep("run", *words, "--no-charts")
    login(SCRIPT, "submit", FOLDER, "3", "--hold", "--nodelist", "one", "--", *words, "--label", "a $label")
    # The node of shard 2 has lost its driver.
    executable = clsweep.folder / FOLDER / "clsweep"
    real = executable.rename(clsweep.folder / "real")
    write_program(
        executable,
        f'#!/bin/sh\n[ "$SLURM_ARRAY_TASK_ID" != 2 ] || export OCL_ICD_VENDORS=/none\nexec {real} "$@"\n',
    )
    assert "still queued" in login(SCRIPT, "again", FOLDER, code=2)
    release_held_jobs(login)
    status = wait_for_status(login, code=1)
    assert "2 of 3 shards have finished\nshard 2 failed" in status
    assert "did not finish: 2/3" in (clsweep.folder / FOLDER / "gather.log").read_text()
    assert not gathered(clsweep, "label = 'a $label'")
    first = {row["run_uuid"] for row in gathered(clsweep, "1")}

    real.rename(executable)
    assert "shards 2:" in login(SCRIPT, "again", FOLDER, "--nodelist=two")
    release_held_jobs(login)
    assert "winning configuration" in wait_for_status(login)
    shares, finals = gathered(clsweep, "label = 'a $label.shards'"), gathered(clsweep, "label = 'a $label'")
    assert configurations(shares) == configurations(clsweep.results())
    assert first < {row["run_uuid"] for row in shares}
    assert {row["host"] for row in shares} == {"one", "two"}
    assert len({row["device_id"] for row in finals}) == sum(row["is_best"] for row in finals) == 1
    assert set(configurations(row for row in shares if row["is_best"])) <= set(configurations(finals))
    assert not list((clsweep.folder / "local").iterdir())


def release_held_jobs(login):
    login("scontrol", "release", ",".join(login("squeue", "--noheader", "--format=%F").split()))


def test_a_cancelled_shard_keeps_what_it_had_finished(clsweep, login):
    def measured():
        rows = []
        for db in (clsweep.folder / "local").glob("*/work.db"):
            with suppress(sqlite3.Error):
                rows += clsweep.query("SELECT * FROM results", db=db)
        return rows

    submit = ("submit", FOLDER, "1", "--nodelist=one", "--", "scale.lua", "--effort=quick", EIGHTY)
    login("env", *map("=".join, layer(**STALLING).items()), SCRIPT, *submit)
    early = wait_until(measured)
    login("scancel", "--name=clsweep-shard")
    assert "shard 1 failed" in wait_for_status(login, code=1)
    assert set(configurations(early)) <= set(configurations(gathered(clsweep, "run_state = 'interrupted'")))
    login(SCRIPT, "again", FOLDER, "1")
    wait_for_status(login)
    rows = gathered(clsweep, "label = 'shards'")
    assert [(row["run_uuid"], row["status"]) for row in rows] == [(early[0]["run_uuid"], "ok")] * 80


def test_mistakes_are_refused_before_anything_is_queued(login):
    assert "number of shards" in login(SCRIPT, "submit", FOLDER, "0", code=2)
    assert "put -- before" in login(SCRIPT, "submit", FOLDER, "2", "scale.lua", code=2)
    assert "--db has no place" in login(SCRIPT, "submit", FOLDER, "2", "--", "--db=x", code=2)
    assert "did you mean '--effort'" in login(SCRIPT, "submit", FOLDER, "2", "--", "--efort=full", code=2)
    assert "is not empty" in login(SCRIPT, "submit", ".", "2", code=2)
    assert "holds no split run" in login(SCRIPT, "again", FOLDER, code=2)
    assert not login("squeue", "--noheader")
