"""Without a stated answer, all configurations must agree, unless a flag says which one is right."""

import json

import numpy as np
import pytest

from kernels import run, run_code, run_scale, statuses

SUMS = """__kernel void sums(__global const float *x, __global float *y, int k) {
    int row = get_global_id(0);
    float parts[WAYS] = {0}, total = 0;
    for (int j = 0; j < (EXACT ? k : k / WAYS * WAYS); j++) parts[j % WAYS] += x[row * k + j];
    for (int way = 0; way < WAYS; way++) total += parts[way];
    y[row] = total;
}
__kernel void plain(__global float *y, __global const float *x, int k) {
    y[get_global_id(0)] = 0;
    for (int j = k - 1; j >= 0; j--) y[get_global_id(0)] += x[get_global_id(0) * k + j];
}"""
SUM_FLAGS = "--kernel sums --global 64 --local 16 --arg x=n*k --set WAYS=2,4,1"


def run_kernel(clsweep, source, flags, code=0, env=None):
    clsweep.write("k.cl", source)
    return run(clsweep, "k.cl", *flags.split(), code=code, env=env)


def run_sums(clsweep, flags="", k=103, exact=0, code=1):
    return run_kernel(clsweep, SUMS, f"{SUM_FLAGS} --arg k={k} -D EXACT={exact} {flags}", code)


def winners(rows):
    return [row for row in rows if row["is_best"]]


@pytest.mark.parametrize("k", [101, 4097])
def test_a_majority_that_drops_one_term_leaves_no_winner(clsweep, k):
    done, rows = run_sums(clsweep, k=k)
    assert statuses(rows, "WAYS") == dict.fromkeys([1, 2, 4], "disputed")
    assert not winners(rows) and all(row["median_ns"] is None for row in rows)
    for words in (
        "WAYS=2,4 (2 configurations)",
        "WAYS=1 (1 configuration)",
        "at y[0]: ",
        " against ",
        "of 64 differ, by up to",
        "--trust WAYS=",
        "--expect y=FILE.npy",
    ):
        assert words in done.stdout and words in rows[0]["message"]
    clsweep("best", code=1)


@pytest.mark.parametrize("data", ["", "--arg x=n*k:random(-1,1)"])
@pytest.mark.parametrize("k", [103, 65537])
def test_another_order_of_additions_is_no_difference(clsweep, k, data):
    _, rows = run_sums(clsweep, data, k=k, exact=1, code=0)
    assert {(row["status"], row["checked"]) for row in rows} == {("unchecked", "compared")}
    assert len(winners(rows)) == 1


@pytest.mark.parametrize(
    ("flag", "checked"),
    [("--trust WAYS=1", "trusted"), ("--reference plain", "reference"), ("--expect y=y.npy", "whole")],
)
def test_each_flag_settles_it_also_through_init(clsweep, flag, checked):
    x = np.random.default_rng(1).random((64, 103), dtype=np.float32)
    np.save(clsweep.folder / "x.npy", x.ravel())
    np.save(clsweep.folder / "y.npy", x.sum(axis=1))
    flags = f"{SUM_FLAGS} --arg k=103 -D EXACT=0 --arg x=x.npy".split()
    clsweep.write("k.cl", SUMS)
    clsweep("init", "k.cl", *flags, *flag.split(), "-o", "made/stated.lua")
    clsweep("init", "k.cl", *flags, "-o", "made/open.lua")
    commands = [["k.cl", *flags, *flag.split()], ["made/stated.lua"]]
    commands += [] if checked == "reference" else [["made/open.lua", *flag.split()]]
    for words in commands:
        _, rows = run(clsweep, *words, code=1)
        assert statuses(rows, "WAYS") == {1: "ok", 2: "wrong", 4: "wrong"}
        assert [(row["WAYS"], row["checked"]) for row in winners(rows)] == [(1, checked)]


BLOCKS = """__kernel void k(__global const float *x, __global float *y) {
    int i = get_group_id(0) * 8 + get_local_id(0);
    if (get_local_id(0) < 8) y[i] = x[i] + PLUS - PLUS;
}"""


def test_trust_must_name_what_tells_the_outputs_apart(clsweep):
    flags = "--global 512 --local 32,8 --set PLUS=0,1"
    done, rows = run_kernel(clsweep, BLOCKS, f"{flags} --trust PLUS=0", code=1)
    assert {row["status"] for row in rows} == {"disputed"} and "--trust local_size=" in done.stdout
    _, rows = run_kernel(clsweep, BLOCKS, f"{flags} --trust local_size=8", code=1)
    assert {(row["local_size"], row["status"]) for row in rows} == {("8", "ok"), ("32", "wrong")}


@pytest.mark.parametrize(
    ("flag", "named"),
    [
        ("--trust WAY=1", "did you mean 'WAYS'"),
        ("--trust 1", "NAME=VALUE"),
        ("--expect x=y.npy", "writes no array 'x'"),
        ("--expect y", "ARRAY=FILE.npy"),
        ("--reference plane", "did you mean 'sums'|did you mean 'plain'"),
        ("--reference sums", "the kernel that is tuned"),
        ("--tolerance tight", "abs=NUMBER"),
        ("--tolerance z:abs=1", "writes no array 'z'"),
    ],
)
def test_a_bad_flag_is_named(clsweep, flag, named):
    errors = run_sums(clsweep, flag, code=2)[0].stderr
    assert any(words in errors for words in named.split("|"))


BRANCHES = """__kernel void k(__global const float *x, __global float *y) {
    if (WAY != 2) y[get_global_id(0)] = WAY == 3 ? sqrt(-1 - x[get_global_id(0)]) : 3 * x[get_global_id(0)];
}"""


@pytest.mark.parametrize(("way", "fault"), [(2, "changed no buffer"), (3, "gave only NaN")])
def test_a_launch_without_an_output_cannot_win(clsweep, way, fault):
    flags = "--global 4096 --local 16,64"
    _, rows = run_kernel(clsweep, BRANCHES, f"{flags} -D WAY={way}", code=1)
    assert [(row["status"], fault in row["message"]) for row in rows] == [("no_output", True)] * 2
    _, rows = run_kernel(clsweep, BRANCHES, f"{flags} --set WAY={way},1", code=1)
    assert {row["status"] for row in rows} == {"disputed"} and f"which {fault}" in rows[0]["message"]
    _, rows = run_kernel(clsweep, BRANCHES, f"{flags} --set WAY=1,{way} --trust WAY={way}", code=1)
    assert not winners(rows) and "wrong" not in {row["status"] for row in rows}


def test_a_wide_tolerance_lets_no_empty_launch_win(clsweep):
    _, rows = run_kernel(clsweep, BRANCHES, "--global 64 --local 16 --set WAY=1,2 --tolerance abs=9", code=1)
    assert statuses(rows, "WAY") == {1: "unchecked", 2: "no_output"}


def test_nan_is_right_where_the_answer_says_so(clsweep):
    fields = (
        'global_size = 8, args = { output("y", "float", 8) }, expect = { y = function() return 0 / 0 end }'
    )
    source = "__kernel void k(__global float *y) { y[get_global_id(0)] = NAN; }"
    assert run_code(clsweep, source, fields)[1][0]["status"] == "ok"


STEP = """__kernel void k(__global float *x, __global const float *v) {
    int i = get_global_id(0);
    if (WAY == 0) x[i] += 2e-6f * v[i];
    if (WAY == 1) x[i] = x[i] + 1e-6f * v[i] + 1e-6f * v[i];
    if (WAY == 2) x[i] += 1e-6f * v[i];
    if (WAY == 3 && i != 77) x[i] += 2e-6f * v[i];
}"""


@pytest.mark.parametrize(
    "answer", ["trust = { WAY = 0 }", "expect = { x = function(i, v) return v.x[i] + 2e-6 * v.v[i] end }"]
)
def test_an_inout_is_judged_by_its_change(clsweep, answer):
    fields = f"""tune = {{ WAY = {{ 0, 1, 2, 3 }} }}, global_size = 1024, local_size = {{ 16 }}, {answer},
        args = {{ inout("x", "float", 1024, random(0.5, 1)), input("v", "float", 1024, random(1, 2)) }}"""
    assert statuses(run_code(clsweep, STEP, fields, code=1)[1], "WAY") == {
        0: "ok",
        1: "ok",
        2: "wrong",
        3: "wrong",
    }


def test_tiny_outputs_are_not_judged_by_the_data_around_them(clsweep):
    source = (
        "__kernel void k(__global float *y) { if (get_global_id(0) < 9) y[get_global_id(0)] = BY * 1e-9f; }"
    )
    _, rows = run_kernel(clsweep, source, "--global 1024 --local 16 --set BY=1,2", code=1)
    assert {row["status"] for row in rows} == {"disputed"}


TYPED = """#pragma OPENCL EXTENSION cl_khr_fp64 : enable
__kernel void k(__global const T *x, __global T *y) { y[get_global_id(0)] = (FORMULA); }"""


@pytest.mark.parametrize(
    ("types", "formula", "status"),
    [
        ("float,double", "1/(x[get_global_id(0)]+1e-7f)", "unchecked"),
        ("float,double", "x[get_global_id(0)]+sizeof(T)", "disputed"),
        ("int,float,long", "3*x[get_global_id(0)]+1", "unchecked"),
        ("int,float", "x[get_global_id(0)]/2", "disputed"),
    ],
)
def test_other_number_types_are_compared_by_value(clsweep, types, formula, status):
    flags = f"--global 65536 --local 16 --set T={types} -D FORMULA={formula}"
    _, rows = run_kernel(clsweep, TYPED, flags, code=int(status == "disputed"))
    assert {(row["status"], row["doubts"]) for row in rows} == {(status, None)}


GATHER = """__kernel void k(__global float2 *list) {
    int i = get_global_id(0), at = WAY == 0 ? i : WAY == 1 ? 255 - i : i / 2;
    if (WAY < 2 || i % 2) list[at] = (float2)(i / 4, i);
}"""


def test_an_unordered_array_is_compared_as_a_set_with_repeats(clsweep):
    flags = "--global 256 --local 16 --set WAY=0,1"
    assert "the same values in another order" in run_kernel(clsweep, GATHER, flags, code=1)[0].stdout
    _, rows = run_kernel(clsweep, GATHER, f"{flags},2 --arg list=zeros:unordered --trust WAY=0", code=1)
    assert statuses(rows, "WAY") == {0: "ok", 1: "ok", 2: "wrong"}


@pytest.mark.parametrize("tolerance", ["1", "abs=1", "y:abs=1,rel=0", "y=1"])
def test_a_tolerance_settles_whole_numbers_that_round_apart(clsweep, tolerance):
    source = "__kernel void k(__global uchar *y) { y[get_global_id(0)] = 7 + (get_global_id(0) == 5) * UP; }"
    flags = "--global 64 --local 16 --set UP=0,1"
    assert "1 of 64 differ, by up to 1" in run_kernel(clsweep, source, flags, code=1)[0].stdout
    assert len(winners(run_kernel(clsweep, source, f"{flags} --tolerance {tolerance}")[1])) == 1


def test_outputs_of_different_lengths_are_marked_as_not_compared(clsweep):
    source = "__kernel void k(__global int *y) { y[get_global_id(0)] = -1; }"
    _, rows = run_kernel(clsweep, source, "--global 64/PER --set PER=1,2 --arg y=64/PER --local 16")
    assert [list(json.loads(row["doubts"])) for row in rows] == [["not compared"]] * 2


def test_shards_that_each_agree_but_differ_leave_no_winner(clsweep):
    clsweep.write("k.cl", "__kernel void k(__global int *y) { y[get_global_id(0)] = -WAY; }")
    for shard in (1, 2):
        clsweep(
            "run",
            "k.cl",
            "--global=64",
            "--local=16",
            "--set=WAY=1,2",
            f"--shard={shard}/2",
            "--db",
            f"{shard}.db",
            code=None,
        )
    clsweep("gather", "1.db", "2.db", "--no-charts", code=1)
    assert not clsweep.results("is_best AND run_id = (SELECT max(run_id) FROM results)")


def test_no_other_configuration_is_blamed_when_the_trusted_one_crashes(clsweep):
    _, rows = run_scale(clsweep, "--trust", "BUG=5", tune="{ BUG = { 0, 5 } }", expect=None, code=1)
    assert statuses(rows) == {5: "crashed", 0: "skipped"}
