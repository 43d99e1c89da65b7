"""Each cause that `doctor` knows, on a made-up system with fake drivers; and the search for a library."""

import ctypes
import json
import os
import sqlite3
import subprocess
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest
from layer import COOL_BOARD, GPU_BRAKE, GPU_CLOCK, ROOT, use_layer, use_system

FAULTS = ["empty", "crash", "hang", "no_platform", "minus_6"]
POCL = Path("/etc/OpenCL/vendors/pocl.icd").read_text().strip()


@pytest.fixture(scope="module")
def fakes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drivers")
    for number, fault in enumerate(FAULTS):
        words = ["cc", "-shared", "-fPIC", f"-DFAULT={number}", ROOT / "tests/data/fake_icd.c"]
        subprocess.run([*words, "-o", folder / f"lib{fault}.so"], check=True)
    return {fault: folder / f"lib{fault}.so" for fault in FAULTS}


@pytest.fixture(autouse=True)
def bare_system(clsweep):
    use_system(clsweep, {"proc/loadavg": "0.02 0.01 0.00 1/90 7"})


def register(clsweep, *libraries):
    (clsweep.folder / "vendors").mkdir(exist_ok=True)
    for number, library in enumerate(libraries):
        clsweep.write(f"vendors/{number}.icd", f"{library}\n")
    clsweep.env["OCL_ICD_VENDORS"] = str(clsweep.folder / "vendors")


def doctor(clsweep, *words, code, **env):
    """Returns the diagnoses, keyed by their `check` field."""
    found = json.loads(clsweep("doctor", "--json", *words, code=code, env=env).stdout)
    return {diagnosis["check"]: diagnosis for diagnosis in found}


def place(source, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(source)
    return path


def hide_loader(clsweep, fakes):
    for name in ["libOpenCL.so.1", "libOpenCL.so"]:
        place(fakes["empty"], clsweep.folder / "lib" / name)
    clsweep.env["LD_LIBRARY_PATH"] = str(clsweep.folder / "lib")


def real_loader():
    listing = subprocess.run(
        ["cc", "-print-file-name=libOpenCL.so.1"], capture_output=True, text=True, check=True
    )
    return Path(listing.stdout.strip()).resolve()


def test_a_healthy_machine(clsweep):
    out = clsweep("doctor").stdout
    assert "it is the CPU. A kernel gave the right answer" in out
    assert "no driver offers a GPU" in out
    assert "problem" not in out
    assert "warning" not in out


def test_no_loader(clsweep, fakes):
    hide_loader(clsweep, fakes)
    cause = doctor(clsweep, code=3)["loader"]["cause"]
    assert "libOpenCL.so.1 lacks clGetPlatformIDs" in cause
    assert "apt install ocl-icd-libopencl1" in cause


def test_no_driver(clsweep):
    register(clsweep)
    assert "pocl-opencl-icd" in doctor(clsweep, code=3)["no-driver"]["fix"]


@pytest.mark.parametrize(
    "path", ["vendor/lib64/egl/libGLES_mali.so", "usr/lib/aarch64-linux-gnu/mali/libmali.so"]
)
def test_a_vendors_library_is_found_past_useless_ones(clsweep, fakes, path):
    hide_loader(clsweep, fakes)
    place(real_loader(), clsweep.folder / "root" / path)
    assert "(cpu)" in clsweep("devices").stdout


def test_a_chosen_library_replaces_the_search(clsweep, fakes):
    found = doctor(clsweep, code=3, CLSWEEP_OPENCL_LIBRARY="/no/such/libmali.so")
    assert "/no/such/libmali.so: cannot open shared object file" in found["loader"]["cause"]
    hide_loader(clsweep, fakes)
    assert "(cpu)" in clsweep("devices", env={"CLSWEEP_OPENCL_LIBRARY": str(real_loader())}).stdout


def test_a_library_without_an_icd_file(clsweep, fakes):
    register(clsweep)
    library = place(fakes["empty"], clsweep.folder / "root/usr/lib/aarch64-linux-gnu/libmali.so.1")
    found = doctor(clsweep, code=3)
    assert f"echo {library} | sudo tee /etc/OpenCL/vendors/mali.icd" in found["unregistered"]["fix"]
    register(clsweep, library)
    assert "unregistered" not in doctor(clsweep, code=3)


def test_a_library_that_does_not_load(clsweep):
    register(clsweep, clsweep.write("libcut.so", "cut short"))
    assert "libcut.so: file too short" in doctor(clsweep, code=3)["library"]["cause"]


@pytest.mark.parametrize(("text", "cause"), [("", "empty"), (f"{POCL}\r", "carriage return")])
def test_a_damaged_icd_file(clsweep, text, cause):
    register(clsweep, text)
    assert cause in doctor(clsweep, code=3)["icd"]["cause"]


def test_drivers_that_offer_nothing(clsweep, fakes):
    register(clsweep, fakes["empty"], fakes["no_platform"])
    found = doctor(clsweep, code=3)
    assert (found["platform"]["subject"], found["platform"]["level"]) == ("Fake", "problem")
    assert found["no-platform"]["subject"] == str(fakes["no_platform"])


def test_rusticl_is_not_enabled(clsweep, fakes):
    renamed = clsweep.folder / "librusticl.so"
    words = ["cc", "-shared", "-fPIC", '-DNAME="rusticl"', ROOT / "tests/data/fake_icd.c", "-o", renamed]
    subprocess.run(words, check=True)
    register(clsweep, renamed, fakes["empty"])
    assert "RUSTICL_ENABLE is not set" in doctor(clsweep, code=3, RUSTICL_ENABLE="")["rusticl"]["cause"]
    assert "=iris enables no device" in doctor(clsweep, code=3, RUSTICL_ENABLE="iris")["rusticl"]["cause"]


def test_a_crash_is_named_and_hides_no_other_driver(clsweep, fakes):
    register(clsweep, fakes["crash"], POCL)
    found = doctor(clsweep, code=1)
    assert found["crash"]["subject"] == str(fakes["crash"])
    assert found["launch"]["level"] == "ok"


def test_a_hang_is_named_and_hides_no_other_driver(clsweep, fakes):
    register(clsweep, fakes["hang"], fakes["empty"])
    found = doctor(clsweep, code=3, CLSWEEP_LISTING_TIMEOUT="2")
    assert found["hang"]["subject"] == str(fakes["hang"])
    assert found["platform"]["subject"] == "Fake"


def test_a_driver_that_another_spoils_works_by_the_fix(clsweep):
    spoils = """#include <stdlib.h>
        __attribute__((constructor)) void spoil(void) { setenv("POCL_DEVICES", "none", 1); }"""
    sources = [ROOT / "tests/data/fake_icd.c", clsweep.write("spoil.c", spoils)]
    subprocess.run(["cc", "-shared", "-fPIC", *sources, "-o", clsweep.folder / "libspoil.so"], check=True)
    register(clsweep, POCL)
    clsweep.env["OCL_ICD_PLATFORM_SORT"] = "none"  # sorting would have PoCL look for devices as it loads
    clsweep.write("vendors/spoil.icd", f"{clsweep.folder}/libspoil.so\n")
    conflict = doctor(clsweep, code=3)["conflict"]
    assert conflict["subject"] == POCL
    found = doctor(clsweep, code=0, OCL_ICD_VENDORS=conflict["fix"].split("OCL_ICD_VENDORS=")[1])
    assert found["launch"]["level"] == "ok"


def test_a_device_without_a_compiler(clsweep):
    use_layer(clsweep, info="0x1028:0")
    assert "lacks a compiler" in doctor(clsweep, code=3)["unsupported"]["cause"]


@pytest.mark.parametrize("node", ["dev/mali0", "dev/dri/renderD128"])
def test_no_access_to_a_device_file(clsweep, fakes, monkeypatch, node):
    if os.geteuid() == 0:  # root may open anything, unless its child gives that up
        drop = partial(ctypes.CDLL(None).prctl, 24, 1, 0, 0, 0)  # PR_CAPBSET_DROP, CAP_DAC_OVERRIDE
        monkeypatch.setattr(subprocess, "run", partial(subprocess.run, preexec_fn=drop))
    register(clsweep, place(fakes["minus_6"], clsweep.folder / "libmali.so"))
    (use_system(clsweep, {node: ""}) / node).chmod(0o400)
    found = doctor(clsweep, code=3)
    assert found["access"]["subject"].endswith(node)
    assert "usermod -aG" in found["access"]["fix"]
    assert "mali-mismatch" not in found


def test_a_mali_library_and_its_kernel_driver(clsweep, fakes):
    register(clsweep, place(fakes["no_platform"], clsweep.folder / "libmali.so"))
    assert "no /dev/mali0" in doctor(clsweep, code=3)["mali-kernel"]["cause"]
    use_system(clsweep, {"sys/module/panfrost/uevent": ""})
    assert "RUSTICL_ENABLE=panfrost" in doctor(clsweep, code=3)["mali-kernel"]["fix"]
    use_system(clsweep, {"dev/mali0": "", "sys/module/mali_kbase/version": "r18p0-01rel0 (UK version 10.6)"})
    cause = doctor(clsweep, code=3)["mali-mismatch"]["cause"]
    assert "the library is r14p0, and the kernel driver is r18p0-01rel0" in cause


def test_a_broken_timer_and_a_failing_launch(clsweep):
    use_layer(clsweep)
    assert "it gave 1 ns" in doctor(clsweep, code=1, LAYER_TIMER="constant")["timer"]["cause"]
    found = doctor(clsweep, code=1, LAYER_FAULT="clCreateContext:1:-6")
    assert "CL_OUT_OF_HOST_MEMORY" in found["launch"]["cause"]


def test_governor_heat_and_load(clsweep):
    use_layer(clsweep, board="g52")
    use_system(clsweep, COOL_BOARD | {f"{GPU_CLOCK}/governor": "powersave", GPU_BRAKE: 2})
    use_system(clsweep, {"proc/loadavg": "999.5 3 2 1/90 7"})
    found = doctor(clsweep, code=0)
    assert found["governor"]["fix"].endswith(f"{GPU_CLOCK}/governor")
    assert "at 52 C" in found["throttled"]["cause"]
    assert "load of 999.5" in found["busy"]["cause"]
    assert "stands in for a GPU" in found["launch"]["cause"]


def test_did_it_run_on_the_gpu(clsweep):
    clsweep("run", ROOT / "tests/extra/scale.lua", "--set", "BROKEN=0", "--effort", "quick", "--no-charts")
    cause = doctor(clsweep, code=0)["run"]["cause"]
    assert cause.startswith("no: it ran on the CPU")
    assert cause.endswith("It is device 0:0 here, with the same driver")
    register(clsweep)
    for name, answer in [
        ("Mali-G52 (simulated)", "no: it ran on software"),
        ("Mali-G52", "yes: it ran on a GPU"),
    ]:
        with closing(sqlite3.connect(clsweep.db)) as connection, connection:
            connection.execute("UPDATE devices SET type = 'gpu', name = ?", [name])
        assert doctor(clsweep, 1, code=3)["run"]["cause"].startswith(answer)
    clsweep("import", ROOT / "tests/data/import/clpeak-1.log")
    assert "imported" in doctor(clsweep, 2, code=3)["run"]["cause"]
    clsweep("doctor", 9, code=2)
