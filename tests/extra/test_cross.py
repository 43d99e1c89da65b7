"""The ARM executables, on Debian's ARM PoCL under qemu-user. Their times mean nothing; their answers do."""

import json
import re
import shutil

import pytest
from roots import CHECKOUT, results_in, run, run_in

# Debian's and qemu's names for each.
MACHINES = {"aarch64": ("arm64", "aarch64"), "armhf": ("armhf", "arm")}


@pytest.fixture(scope="module", params=MACHINES)
def machine(request):
    run("make", "all", "cross", f"CROSS={request.param}")
    return request.param


@pytest.fixture(scope="module")
def board(machine, tmp_path_factory):
    """A root that holds a driver and the executable and has run a sweep, and a way to run more in it."""
    root = tmp_path_factory.mktemp(machine)
    debian, qemu = MACHINES[machine]
    packages = "--include=pocl-opencl-icd,ocl-icd-libopencl1,coreutils"
    run("mmdebstrap", "--variant=extract", f"--architectures={debian}", packages, "bookworm", root)
    shutil.copy(CHECKOUT / f"build/clsweep-{machine}", root / "clsweep")
    for name in ("scale.lua", "scale.cl"):
        shutil.copy(CHECKOUT / "tests/extra" / name, root)

    def clsweep(*words, code=0):
        # Under qemu, a 32-bit loader cannot list its folder.
        return run_in(root, "env", "OCL_ICD_VENDORS=libpocl.so.2", "/clsweep", *words, qemu=qemu, code=code)

    clsweep("run", "scale.lua", "--effort=quick", "--db=arm.db", code=1)
    yield root, clsweep
    shutil.rmtree(root)


def test_it_needs_only_glibc_2_28(machine):
    dynamic = run("readelf", "--dynamic", "--version-info", f"build/clsweep-{machine}").stdout
    libraries = set(re.findall(r"Shared library: \[(?:lib)?([a-z0-9]+)", dynamic))
    assert {"c"} <= libraries <= {"c", "m", "dl", "pthread", "rt", "ld"}
    assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", dynamic))) <= 28


def test_a_sweep_times_right_answers_and_catches_wrong_ones(board):
    rows = results_in(board[0] / "arm.db")
    found = {(json.loads(row["config"])["BROKEN"], row["local_size"]): row["status"] for row in rows}
    assert found == {(0, "16"): "ok", (0, "64"): "ok", (1, "16"): "wrong", (1, "64"): "wrong"}
    (winner,) = [row for row in rows if row["is_best"]]
    assert json.loads(winner["size"])["past_32_bits"] == 1 << 40
    assert winner["gb_per_s"] * winner["median_ns"] == pytest.approx(1 << 40)


@pytest.mark.parametrize(
    "words", [["show", "--configs"], ["export", "--format=csv"], ["export", "--samples"]]
)
def test_its_database_reads_the_same_here(board, words):
    root, clsweep = board
    here = run(CHECKOUT / "build/clsweep", *words, "--db=arm.db", cwd=root).stdout
    assert "scale" in here
    assert here == clsweep(*words, "--db=arm.db").stdout
