"""What the user types reaches the kernel and the header unchanged, and clsweep reports what it assumes."""

import json
import math

import numpy as np
import pytest

from kernels import run, run_code

DEFINE = """#pragma OPENCL EXTENSION cl_khr_fp64 : enable
__kernel void k(__global double *y) {
    y[0] = X; y[1] = sizeof(X); y[2] = (X) / 7; y[3] = signbit((double)X); }"""


def dumped(clsweep, name):
    return np.load(clsweep.folder / f"k-k-{name}.npy").tolist()


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        ("0x9E3779B1", [0x9E3779B1, 4, 0x9E3779B1 // 7, 0]),
        ("010", [8, 4, 1, 0]),
        ("-0.0", [0, 8, 0, 1]),
        ("1e3", [1000, 8, 1000 / 7, 0]),
        ("0.12345678901234568", [0.12345678901234568, 8, 0.12345678901234568 / 7, 0]),
    ],
)
@pytest.mark.parametrize("operand", ["k.cl", "k.lua"])
def test_a_define_keeps_its_spelling(clsweep, operand, text, seen):
    clsweep.write("k.cl", DEFINE)
    flags = ["--global=1", "--local=1", "--arg=y=4"]
    clsweep("init", "k.cl", *flags, "--set=X=1")
    _, (row,) = run(clsweep, operand, *(flags if operand == "k.cl" else []), f"--set=X={text}", "--dump=.")
    assert row["build_options"] == f"-DX={text}" and dumped(clsweep, "y") == seen
    assert f"#define X {text}\n" in clsweep("best", "--format=header").stdout


def test_such_a_define_is_a_number_in_formulas(clsweep):
    clsweep.write(
        "k.cl",
        "__kernel void k(__global int *y) {"
        "for (int i = 0; i < PER; i++) y[get_global_id(0) * PER + i] = -1; }",
    )
    _, rows = run(clsweep, "k.cl", "--global=64/PER", "--local=1", "--set=PER=010,0x10,2^2", "--where=PER>2")
    assert {row["build_options"]: row["global_size"] for row in rows} == {
        "-DPER=010": "8",
        "-DPER=0x10": "4",
        "-DPER=4": "16",
    }


SCALARS = """#pragma OPENCL EXTENSION cl_khr_fp64 : enable
__kernel void k(__global ulong *a, __global long *b, __global double *c,
                ulong big, long small, float real, ulong2 pair) {
    a[0] = big; a[1] = pair.y; b[0] = small; c[0] = real; }"""


@pytest.mark.parametrize(
    ("big", "small", "real", "values"),
    [
        ("14695981039346656037", "3^39", "INFINITY", (14695981039346656037, 3**39, math.inf)),
        ("2^64-1", "-2^63", "-inf", (2**64 - 1, -(2**63), -math.inf)),
        (
            "0xFEDCBA9876543210ul",
            "-9007199254740993",
            "1e-40",
            (0xFEDCBA9876543210, -(2**53) - 1, float(np.float32(1e-40))),
        ),
    ],
)
def test_scalars_arrive_to_the_last_digit(clsweep, big, small, real, values):
    clsweep.write("k.cl", SCALARS)
    args = f"big={big} small={small} real={real} pair=0,{big} a=3:fill({big}) b,c=1"
    run(clsweep, "k.cl", "--global=1", "--local=1", "--dump=.", *(f"--arg={word}" for word in args.split()))
    assert (dumped(clsweep, "a"), dumped(clsweep, "b"), dumped(clsweep, "c")) == (
        [values[0]] * 3,
        [values[1]],
        [values[2]],
    )


@pytest.mark.parametrize(
    "flag", ["big=2^64", "big=18446744073709551616", "small=2^63", "small=-9223372036854775809"]
)
def test_a_scalar_that_does_not_fit_is_refused(clsweep, flag):
    clsweep.write("k.cl", SCALARS)
    args = f"big=1 small=1 real=1 pair=0 a,b,c=3 {flag}"
    done, _ = run(clsweep, "k.cl", "--global=1", *(f"--arg={word}" for word in args.split()), code=2)
    assert flag.split("=")[0] in done.stderr


def test_generated_data_is_described_and_stored(clsweep):
    clsweep.write(
        "k.cl",
        "__kernel void k(__global const char *done, __global float *x) {"
        "x[get_global_id(0)] += done[0] + 1; }",
    )
    done = clsweep("run", "k.cl", "--global=1024", "--local=16", "--arg=x=zeros", "--no-charts")
    assert "the input data is generated: done is random(0, 127); x is zeros" in done.stderr
    inputs = json.loads(clsweep.results()[0]["inputs"])
    assert inputs["done"].startswith("char[1024], random(0, 127)") and inputs["x"] == "float[1024], all 0"


def test_a_crash_names_the_launch_and_the_guessed_length(clsweep):
    clsweep.write(
        "k.cl", "__kernel void k(__global const int *far, __global int *y) { y[0] = far[1L << 40]; }"
    )
    _, (row,) = run(clsweep, "k.cl", "--global=64", "--local=16", "--arg=y=1", code=1)
    assert "in the first launch" in row["message"] and "the guessed length of 'far' (64)," in row["message"]


def test_guessed_constant_buffers_fit_the_device(clsweep):
    clsweep.write(
        "k.cl",
        "__kernel void k(__global float *x, __constant float4 *a, __constant int *b) {"
        "x[get_global_id(0)] = a[0].x + b[0]; }",
    )
    assert run(clsweep, "k.cl", "--global=2^22", "--local=64")[1][0]["status"] == "unchecked"


def test_a_run_that_times_nothing_of_an_operand_fails(clsweep):
    for name, local in (("fits", 10), ("odd", 64)):
        clsweep.write(
            f"{name}.lua",
            f"""benchmark "k" {{ code = "__kernel void k(__global int *y) {{ y[0] = 1; }}",
            global_size = 1000, local_size = {{ {local} }}, args = {{ output("y", "int", 1) }} }}""",
        )
    assert "odd.lua: nothing of it was timed" in run(clsweep, "fits.lua", "odd.lua", code=1)[0].stderr


def test_a_header_has_the_local_sizes_that_the_launches_used(clsweep):
    source = """__kernel void k(__global int *y) { y[0] = 1; }
        __kernel __attribute__((reqd_work_group_size(4, 2, 1))) void fixed(__global int *y) { y[0] = 1; }"""
    steps = (
        'launch { global_size = 64, local_size = 32 }, launch { kernel = "fixed", global_size = { 8, 8 } }'
    )
    run_code(clsweep, source, f'args = {{ output("y", "int", 1) }}, steps = {{ {steps} }}')
    defines = [
        line for line in clsweep("best", "--format=header").stdout.splitlines() if line.startswith("#")
    ]
    assert defines == [
        "#define FIXED_LOCAL_SIZE_X 4",
        "#define FIXED_LOCAL_SIZE_Y 2",
        "#define K_LOCAL_SIZE_X 32",
    ]


def test_an_interrupted_run_does_not_stay_the_latest(clsweep):
    source, fields = (
        "__kernel void k(__global int *y) { y[0] = 1; }",
        'global_size = 1, args = { output("y", "int", 1) }',
    )
    run_code(clsweep, source, fields + ", expect = { y = function() end }", code=2)
    run_code(clsweep, source, fields)
    assert json.loads(clsweep("best").stdout)[0]["run_id"] == 2
