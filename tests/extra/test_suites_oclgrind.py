"""Every portable variant of the built-in suites, for each class of device, at small sizes.

They are built as OpenCL C 1.1 and run under Oclgrind's race and bounds checks. They also run on each driver
whose .icd file is named in SUITES_DRIVERS, separated by colons: by default, the system's PoCL.
SUITES_EFFORT chooses whose variants: quick, normal or full. SUITES_ONLY names one benchmark.
"""

import os
import shutil
from pathlib import Path

import pytest
from builtin import CLASSES, SUITES, complaints, run_variants

pytestmark = pytest.mark.long

CHOICE = {"effort": os.environ.get("SUITES_EFFORT", "normal"), "only": os.environ.get("SUITES_ONLY")}
DRIVERS = os.environ.get("SUITES_DRIVERS", "/etc/OpenCL/vendors/pocl.icd").split(":")


def oclgrind(clsweep, version="1.1"):
    """The environment that makes Oclgrind the only driver."""
    prefix = Path(shutil.which("oclgrind")).resolve().parents[1]
    library = next(prefix.glob("lib/**/liboclgrind-rt-icd.so"))
    return {
        "OCL_ICD_VENDORS": str(clsweep.write("oclgrind.icd", f"{library}\n")),
        "OCLGRIND_BUILD_OPTIONS": f"-cl-std=CL{version}",
        "OCLGRIND_DATA_RACES": "1",
        "OCLGRIND_CHECK_API": "1",
        "OCLGRIND_MAX_ERRORS": "8",
        "OCLGRIND_NUM_THREADS": "1",
    }


def reports(done):
    """Oclgrind changes no exit code, so what it prints is the verdict."""
    lines = done.stderr.splitlines()
    marks = ("Kernel:", "Oclgrind -", "OCLGRIND FATAL")
    return [
        "\n".join(lines[max(i - 1, 0) : i + 8])
        for i, line in enumerate(lines)
        if any(m in line for m in marks)
    ]


def assert_right(rows):
    if complaints(rows):
        pytest.fail("\n".join(complaints(rows)[:12]), pytrace=False)
    assert any(row["status"] == "ok" for row in rows)


@pytest.mark.parametrize("device_class", CLASSES)
@pytest.mark.parametrize("suite", SUITES)
def test_oclgrind(clsweep, suite, device_class):
    env = oclgrind(clsweep, "1.2" if suite == "image" else "1.1")  # 1.1 has no 1-D images
    done, rows = run_variants(clsweep, suite, device_class, "--driver-output", **CHOICE, env=env)
    if reports(done):
        pytest.fail("\n\n".join(reports(done)[:2]), pytrace=False)
    assert_right(rows)


@pytest.mark.parametrize("device_class", CLASSES)
@pytest.mark.parametrize("suite", SUITES)
@pytest.mark.parametrize("icd", DRIVERS, ids=lambda path: Path(path).stem)
def test_driver(clsweep, icd, suite, device_class):
    assert_right(run_variants(clsweep, suite, device_class, **CHOICE, env={"OCL_ICD_VENDORS": icd})[1])


@pytest.mark.parametrize("statement", ["y[i] = 1; y[0] = 1 + i; y[0] = 1;", "y[i] = 1 + (x[i + 1] > 9);"])
def test_oclgrind_sees_a_race_or_an_overrun_behind_a_right_answer(clsweep, statement):
    clsweep.write(
        "bad.lua",
        f"""benchmark "bad" {{
          code = [[__kernel void bad(__global volatile int *y, __global const volatile char *x) {{
            size_t i = get_global_id(0); {statement} }}]],
          global_size = 8, expect = {{ y = 1 }},
          args = {{ output("y", "int", 8), input("x", "char", 8, 0) }},
        }}""",
    )
    assert reports(
        clsweep("run", "bad.lua", "--no-charts", "--driver-output", code=None, env=oclgrind(clsweep))
    )
