"""`--on HOST`, through the system's ssh to a real sshd on loopback."""

import fcntl
import json
import os
import platform
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from faults import layer
from roots import CHECKOUT, run
from sharing import EIGHTY, KERNEL, STALLING, SUITE, configurations, wait_until, write_suite
from sshd import Board, write_program

QUICK = ("--effort=quick", "--no-charts")
EXECUTABLE = Path(os.environ.get("CLSWEEP", CHECKOUT / "build/clsweep")).resolve()


@pytest.fixture
def board(clsweep, tmp_path_factory):
    write_suite(clsweep)
    board = Board(tmp_path_factory.mktemp("board"), clsweep)
    yield board
    board.power_off()


def start_run(clsweep):
    words = [EXECUTABLE, "run", "scale.lua", "--on=board", EIGHTY, *QUICK]
    return subprocess.Popen(
        words, cwd=clsweep.folder, env=clsweep.env, stderr=subprocess.PIPE, text=True, start_new_session=True
    )


def start_slow_run(clsweep, board):
    """Returns the process, and some rows that the board has finished. Only this one login stalls."""
    board.on_login(shlex.join(["export", *map("=".join, layer(**STALLING).items())]))
    process = start_run(clsweep)
    early = wait_until(board.results)
    board.on_login("true")
    return process, early


def assert_resumed_whole(clsweep, board, early):
    rows = clsweep.results()
    assert len(rows) == len(set(configurations(rows))) == 80
    assert {(row["run_uuid"], row["run_state"]) for row in rows} == {(early[0]["run_uuid"], "complete")}
    searched = clsweep.query(
        "SELECT config, times_ns FROM samples JOIN trials ON trials.id = trial WHERE phase = 'search'"
    )
    medians = {row["config"]: np.median(json.loads(row["times_ns"])) for row in searched}
    assert len(searched) == len(medians) == 80, "a finished configuration was measured again"
    # An early row may be confirmed from fresh samples, so compare with its samples from the search.
    assert [medians[row["config"]] for row in early] == pytest.approx([row["median_ns"] for row in early])
    assert not board.databases()


def test_several_hosts_at_once_and_one_that_fails(clsweep, board):
    done = clsweep("run", "scale.lua", "--on=one,two", "--on=stranger", "--effort=quick", code=3)
    assert "stranger: Host key verification failed" in done.stderr
    for host in ("one", "two"):
        assert f"{host}: [" in done.stderr, "no progress was shown"
        assert f"on {host}: complete" in done.stdout
        assert len(clsweep.results("host = ? AND status = 'ok'", host)) == 12
        assert list((clsweep.db.parent / host).glob("**/*.svg"))
    assert len({row["device_id"] for row in clsweep.results()}) == 2
    assert len(list(board.state.glob("clsweep/bin/*"))) == 1
    assert not list(clsweep.db.parent.glob("*.transfer"))


def test_it_sends_what_the_suite_reads_and_nothing_else(clsweep, board):
    folder, label = "my 'suites' $(x) `y`;\n*", 'it\'s "$HOME"; `x`\\'
    clsweep.write(f"{folder}/kernels/scale.cl", '#include "../../common/a.h"\n#include "b.h"\n' + KERNEL)
    clsweep.write("common/a.h", f'#include "{clsweep.write("elsewhere/absolute.h", "")}"\n')
    clsweep.write("real/b.h", "")
    (clsweep.folder / folder / "linked").symlink_to("../real")
    clsweep.write(f"{folder}/private.txt", "not for the board")
    x = np.linspace(0, 1, 4096, dtype=np.float32)
    for repeat in (1, 2):
        np.save(clsweep.folder / folder / f"x{repeat}.npy", x)
    suite = SUITE.replace('"scale.cl"', '"kernels/scale.cl", options = "-I linked"')
    path = clsweep.write(
        f"{folder}/own.lua", suite.replace("random(-1, 1)", 'npy("x" .. p["repeat"] .. ".npy")')
    )

    clsweep("run", path, "--on=board", "--set=repeat=1,2", f"--label={label}", "--dump=out", *QUICK)
    assert board.files() == ["a.h", "absolute.h", "b.h", "own.lua", "scale.cl", "x1.npy", "x2.npy"]
    assert [(row["label"], row["status"]) for row in clsweep.results()] == [(label, "ok")] * 4
    (dump,) = (clsweep.folder / "out").iterdir()
    assert np.array_equal(np.load(dump), 2 * x)

    clsweep.write("real/b.h", "#undef FACTOR\n#define FACTOR 3\n")
    clsweep("run", f"{folder}/own.lua", "--on=board", "--set=repeat=1", *QUICK, code=1)
    assert {row["status"] for row in clsweep.results("run_id = 2")} == {"wrong"}
    assert "x2.npy" not in board.files()


def test_a_kernel_file_is_sent_with_its_includes(clsweep, board):
    clsweep.write("headers/factor.h", "#define FACTOR 2\n#define EXTRA 0\n")
    path = clsweep.write("lone.cl", "#include <factor.h>\n" + KERNEL)
    words = ("--global=4096", "--local=64", "--arg=repeat=1", "-I", clsweep.folder / "headers")
    clsweep("run", path, "--on=board", *words, *QUICK)
    assert board.files() == ["factor.h", "lone.cl"]
    assert clsweep.results("is_best AND host = 'board'")


def test_the_expected_answer_is_sent_too(clsweep, board):
    path = clsweep.write("count.cl", "kernel void count(global int *y) { y[get_global_id(0)] = STEP; }")
    np.save(clsweep.folder / "twos.npy", np.full(256, 2, np.int32))
    words = ("--global=256", "--local=64", "--set=STEP=1,2", "--expect=y=twos.npy")
    clsweep("run", path, "--on=board", *words, *QUICK, code=1)
    assert board.files() == ["count.cl", "twos.npy"]
    assert {row["config"]: row["status"] for row in clsweep.results()} == {
        '{"STEP":1}': "wrong",
        '{"STEP":2}': "ok",
    }


def test_a_local_winner_is_measured_on_the_remote_host(clsweep, board):
    clsweep("run", "scale.lua", "--set=repeat=1", *QUICK)
    clsweep("run", "scale.lua", "--set=repeat=900,2", *QUICK)
    clsweep("run", "--from=2", "--on=board", "--no-charts")
    wanted = clsweep.results("run_id = 2 AND (is_best OR is_baseline)")
    assert configurations(clsweep.results("host = 'board'")) == configurations(wanted)


def test_the_remote_hosts_refusals_keep_their_words_and_exit_codes(clsweep, board):
    assert "no device matches 'mali'" in clsweep("run", "--on=board", "--device=mali", code=3).stderr
    assert (
        "did you mean 'repeat'" in clsweep("run", "scale.lua", "--on=board", "--set=repaet=1", code=2).stderr
    )
    assert not clsweep.results()


def test_a_full_remote_disk_is_named(clsweep, board):
    board.on_login('mkdir -p "$XDG_STATE_HOME" && mount -t tmpfs -o size=256k none "$XDG_STATE_HOME"')
    done = clsweep("run", "scale.lua", "--on=board", code=3)
    assert "No space left" in done.stderr
    assert len(done.stderr.splitlines()) == 1, "the shell took the rest of the executable for commands"


def test_a_lost_connection_loses_nothing(clsweep, board):
    process, early = start_slow_run(clsweep, board)
    board.drop_connections()
    assert "--resume" in process.communicate()[1]
    assert process.returncode == 3
    assert set(configurations(early)) <= set(configurations(clsweep.results("run_state = 'interrupted'")))
    shutil.rmtree(board.state)  # the local copy is enough to resume from
    clsweep("run", "scale.lua", "--on=board", EIGHTY, "--resume", *QUICK)
    assert_resumed_whole(clsweep, board, early)


def test_a_reboot_loses_nothing(clsweep, board):
    process, early = start_slow_run(clsweep, board)
    board.power_off()
    assert "--resume" in process.communicate()[1]
    assert process.returncode == 3
    board.boot()
    clsweep("run", "--on=board", "--resume", "--no-charts")
    assert_resumed_whole(clsweep, board, early)


def test_a_run_that_ended_while_disconnected_is_fetched_and_not_repeated(clsweep, board):
    locks = board.folder / "locks"
    clsweep("run", "scale.lua", "--set=repeat=1", "--db=other.db", *QUICK, env={"CLSWEEP_LOCKS": str(locks)})
    with next(locks.iterdir()).open() as lock:  # the run must not end before the local process stops
        fcntl.flock(lock, fcntl.LOCK_EX)
        process = start_run(clsweep)
        assert any("waiting for it" in line for line in process.stderr)
        os.killpg(process.pid, signal.SIGSTOP)
    wait_until(lambda: {row["run_state"] for row in board.results()} == {"complete"})
    there = board.results()
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate()
    assert ": complete" in clsweep("run", "scale.lua", "--on=board", EIGHTY, "--resume", *QUICK).stdout
    assert len(there) == 80 and clsweep.results() == there
    assert not board.databases()


def test_ctrl_c_stops_the_board_and_fetches_its_results(clsweep, board):
    process, early = start_slow_run(clsweep, board)
    os.killpg(process.pid, signal.SIGINT)
    assert "--resume" in process.communicate()[1]
    assert process.returncode == 130
    assert set(configurations(early)) <= set(configurations(clsweep.results("run_state = 'interrupted'")))
    assert not board.databases()


def test_the_nightly_works_from_the_local_history(clsweep, board):
    for words in (
        ["init", "-q"],
        ["add", "scale.lua"],
        ["-c", "user.name=a", "-c", "user.email=a@b", "commit", "-qm."],
    ):
        run("git", *words, cwd=clsweep.folder)
    for date in ("+0d", "-3000d"):  # before the second night, the board forgets the date
        board.on_login(f"export DONT_FAKE_MONOTONIC=1; exec faketime -m -f {date} sh")
        done = clsweep("nightly", "scale.lua", "--on=board", "--workers=2", "--json", *QUICK)
        shutil.rmtree(board.state)
    assert json.loads(done.stdout) == json.loads(clsweep("check", "--json").stdout)
    assert [len(clsweep.results("run_id = ? AND label = 'nightly'", night)) for night in (1, 2)] == [12, 1]
    assert len(clsweep.query("SELECT DISTINCT trial FROM samples")) == 13
    commit = run("git", "rev-parse", "HEAD", cwd=clsweep.folder).stdout.strip()
    assert clsweep.query("SELECT value FROM conditions WHERE name = 'commit'") == [{"value": commit}] * 2
    assert clsweep.query("SELECT id FROM runs ORDER BY started_at") == [{"id": 1}, {"id": 2}]
    assert (clsweep.db.parent / "nightly/junit.xml").exists()


def test_an_executable_from_other_sources_is_refused(clsweep, board):
    write_program(board.folder / "fake/uname", "#!/bin/sh\necho Linux armv7l\n")
    board.on_login("PATH=$HOME/fake:$PATH")
    env = {"CLSWEEP_EXECUTABLES": str(clsweep.folder / "built")}
    assert "'make cross CROSS=armhf'" in clsweep("run", "--on=board", code=3, env=env).stderr
    write_program(clsweep.folder / "built/clsweep-armhf", "#!/bin/sh\necho fingerprint 0\n")
    assert "from other sources" in clsweep("run", "--on=board", code=3, env=env).stderr


def make_bench(clsweep):
    values = ["ON=board", f"SUITE={clsweep.folder}/scale.lua", f"DB={clsweep.db}", "EFFORT=quick"]
    subprocess.run(["make", "bench", *values], cwd=CHECKOUT, env=clsweep.env, check=True)
    assert len(clsweep.results("status = 'ok' AND host = 'board'")) == 12


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the host has to be a PC")
@pytest.mark.long
def test_make_bench_builds_for_a_host_that_lacks_the_libraries(clsweep, board):
    board.on_login("mount --bind /dev/null /usr/lib/x86_64-linux-gnu/libcsv.so.3")
    env = {"CLSWEEP_EXECUTABLES": str(clsweep.folder)}
    assert "libcsv" in clsweep("run", "--on=board", code=3, env=env).stderr
    make_bench(clsweep)


@pytest.mark.long
def test_make_bench_builds_for_a_32_bit_arm_board(clsweep, board):
    root = board.folder / "root"
    packages = "--include=pocl-opencl-icd,ocl-icd-libopencl1,coreutils,dash,findutils"
    run("mmdebstrap", "--variant=extract", "--architectures=armhf", packages, "bookworm", root)
    board.on_login(f"exec {CHECKOUT}/tests/extra/enter.sh {root} arm env OCL_ICD_VENDORS=libpocl.so.2 sh")
    make_bench(clsweep)
    assert clsweep.query("SELECT json_extract(facts, '$.address_bits') AS bits FROM devices") == [
        {"bits": 32}
    ]
    shutil.rmtree(root)
