"""`ok` means that every number was compared with an independent answer, on more than one launch."""

import json
import os
import re
import time

import pytest
from faults import started

from kernels import run_code, run_scale, statuses

SLOW = """{ y = function(i, v) if i == 40000 then print('computing') end
    for _ = 1, 3000 do end return v.a * v.x[i] end }"""


def test_a_fault_that_all_configurations_share_is_found_and_the_answer_is_kept(clsweep):
    def run(**fields):
        done, rows = run_scale(
            clsweep, "--driver-output", **{"sizes": "{ n = 1 << 16 }", "expect": SLOW, "code": None} | fields
        )
        return "computing" in done.stderr, {row["status"] for row in rows}

    assert run(tune="{ BUG = 10 }", local_size="{ 16, 64 }") == (True, {"wrong"})
    assert run(tune="{ BUG = 10 }", local_size="{ 16, 64 }") == (False, {"wrong"})
    assert run() == (True, {"ok"})
    assert run() == (False, {"ok"})
    for kept in (clsweep.folder / "cache").glob("*.answer"):
        assert kept.stat().st_mode & 0o077 == 0
        kept.write_bytes(b"\1" + kept.read_bytes()[1:])
    assert run() == (True, {"ok"})


def test_scratch_keeps_its_contents_between_rounds_of_samples(clsweep):
    """memory/latency keeps its place there. If each round began at the same place, it would time a cache."""
    source = """__kernel void k(__global uint *y, __global uint *launches) {
        y[0] = ++launches[0];
    }"""
    fields = """global_size = 1, args = { output("y", "uint", 1), scratch("launches", "uint", 1) },
        verify = function(out) print("began at " .. out.y[0]) return true end"""
    done, _ = run_code(clsweep, source, fields, "--driver-output")
    starts = [int(start) for start in re.findall(r"began at (\d+)", done.stderr)]
    assert starts[-1] > starts[-2] > starts[0]


def test_an_expect_that_gives_no_number_is_an_error(clsweep):
    done, rows = run_scale(clsweep, expect="{ y = function(i, v) local _ = v.x[i] end }", code=2)
    assert "gave no number for 'y'" in done.stderr and not rows


@pytest.mark.parametrize("mask", ["-1e9", "3e38", "1e-30", "-1e4 + v.x[i]"])
@pytest.mark.parametrize("period", [3, 4099])
def test_a_mask_does_not_set_the_tolerance_of_the_other_outputs(clsweep, mask, period):
    source = f"""__kernel void k(__global float *y, __global const float *x) {{
        int i = get_global_id(0);
        y[i] = i % {period} ? {mask.replace("v.", "")} : (x[i] + 1) - 1 + OFF * 1e-3f; }}"""
    fields = f"""tune = {{ OFF = {{ 0, 1 }} }}, global_size = 1 << 20, local_size = {{ 64 }},
        args = {{ output("y", "float", 1 << 20), input("x", "float", 1 << 20, random(-0.3, 0.3)) }},
        expect = {{ y = function(i, v) return i % {period} > 0 and {mask} or v.x[i] end }}"""
    assert statuses(run_code(clsweep, source, fields, code=1)[1], "OFF") == {0: "ok", 1: "wrong"}


def test_an_answer_follows_a_value_that_differs_by_configuration(clsweep):
    source = "__kernel void k(__global int *y, int by) { y[get_global_id(0)] = by == 3 ? 1 : by; }"
    fields = """params = { by = { 1, 2, 3 } }, global_size = 8,
        expect = { y = function(_, v) return v.by end },
        args = function(p) return { output("y", "int", 8), value("by", "int", p.by) } end"""
    assert statuses(run_code(clsweep, source, fields, code=1)[1], "by") == {1: "ok", 2: "ok", 3: "wrong"}


# A variable of the program counts its launches, so that its output varies as a race's does,
# but on every machine. PoCL 3 has such variables only in OpenCL C 2.0, and PoCL 6 only in 3.0.
UNSTEADY = """__global int launches;
__kernel void k(__global int *y, int n) {
    int spin = 0;
    for (int i = 0; i < (FAST ? 0 : 200000); i++) spin = spin * 3 + y[0];
    if (spin == 12345) return;
    y[0] = FAST && n > 1 ? WRONG : 7;
}"""


def run_unsteady(clsweep, wrong, answer="expect = { y = 7 }"):
    fields = f"""sizes = {{ n = {{ 1, 2 }} }}, tune = {{ FAST = {{ 0, 1 }} }}, global_size = 1,
        {answer and answer + ","}
        options = function(p) return p.device.driver:find("^3") and "-cl-std=CL2.0" or "-cl-std=CL3.0" end,
        args = function(p) return {{ output("y", "int", 1), value("n", "int", p.n) }} end"""
    done, rows = run_code(clsweep, UNSTEADY.replace("WRONG", wrong), fields, code=1)
    return done, {(json.loads(row["size"])["n"], row["FAST"]): row for row in rows}


@pytest.mark.parametrize("wrong", ["100 + launches++", "(launches++ > 12 && launches % 2 ? 0 : 7)"])
def test_a_race_wins_nowhere(clsweep, wrong):
    _, rows = run_unsteady(clsweep, wrong)
    assert {key: (row["status"], row["is_best"]) for key, row in rows.items()} == {
        (1, 0): ("ok", 1),
        (1, 1): ("wrong", 0),
        (2, 0): ("ok", 1),
        (2, 1): ("wrong", 0),
    }
    assert "varies from launch to launch" in rows[2, 1]["message"] and "data race" in rows[1, 1]["message"]
    assert {row["run_state"] for row in rows.values()} == {"complete"}


def test_a_race_without_an_answer_wins_nowhere(clsweep):
    _, rows = run_unsteady(clsweep, "100 + launches++", answer="")
    assert {row["status"] for row in rows.values()} == {"disputed"}


def test_a_program_that_is_wrong_at_another_size_says_so_everywhere(clsweep):
    done, rows = run_unsteady(clsweep, "8")
    assert rows[1, 1]["is_best"]
    assert json.loads(rows[1, 1]["doubts"]) == {"wrong elsewhere": "the same program is wrong at n=2"}
    assert "warning: k/k n=1: the same program is wrong at n=2" in done.stdout
    for words in (
        "show",
        "best",
        "best --format header",
        "table",
        "table --format latex",
        "table --format csv",
        "check --format junit",
        "check --json",
        "export",
        "export --format t4",
        "export --format gbench",
    ):
        assert "wrong elsewhere" in clsweep(*words.split(), code=None).stdout, words
    clsweep("plot", "compare", "-o", "chart.svg")
    assert "wrong elsewhere" in (clsweep.folder / "chart.svg").read_text()
    clsweep("export", "-o", "all.csv")
    clsweep("import", "all.csv", "--db", "copy.db")
    assert "wrong elsewhere" in clsweep("show", "--db", "copy.db").stdout


@pytest.mark.parametrize(
    ("before", "fields", "reason"),
    [
        ("", "tune = { TYPO = { 1, 2 } }", "does not have that name"),
        ("/* TYPO */", "tune = { TYPO = { 1, 2 } }", "does not have that name"),
        ("#define BY 4\n", "tune = { BY = { 1, 2 } }", "the source defines it too"),
        ("#undef BY\n#define BY 4\n", "tune = { BY = { 1, 2 } }", "the source defines it too"),
        ("int by = BY;", 'tune = { BY = { 1, 2 } }, options = "-DBY=3"', "the build options define it too"),
        ("", "params = { spare = { 1, 2 } }", "no size, argument or step depends on it"),
        ("", "params = { spare = { " + ", ".join(map(str, range(500))) + " } }", "step depends on it"),
    ],
)
def test_an_axis_without_an_effect_is_refused(clsweep, before, fields, reason):
    source = before + "__kernel void k(__global int *y) { y[0] = 1; }"
    done, rows = run_code(
        clsweep, source, f'{fields}, global_size = 1, args = {{ output("y", "int", 1) }}', code=2
    )
    assert reason in done.stderr and not rows


@pytest.mark.parametrize(
    ("source", "fields"),
    [
        (
            "#ifndef BY\n#define BY 4\n#endif\n#define ONE (BY > 0)",
            "tune = { BY = { 1, 2 } }, global_size = 1",
        ),
        ("#define OF(x) BY_##x\n#define ONE (OF(X) > 0)", "tune = { BY_X = { 1, 2 } }, global_size = 1"),
        ("#define ONE 1", "tune = { BY = { 1, 2 } }, global_size = function(p) return p.BY end"),
        (
            "#define ONE 1",
            "params = { a = { 1, 2 }, b = { 1, 2 } },global_size = function(p) return p.a * p.b // 4 + 1 end",
        ),
    ],
)
def test_an_axis_with_any_effect_is_kept(clsweep, source, fields):
    source += "\n__kernel void k(__global int *y) { y[0] = ONE; }"
    assert len(run_code(clsweep, source, f'{fields}, args = {{ output("y", "int", 1) }}')[1]) > 1


def test_an_axis_is_kept_where_only_the_size_that_was_set_is_too_small_for_it(clsweep):
    fields = """sizes = { n = 64 }, params = { chunk = { 8, 16 } }, args = { output("y", "int", 1) },
        global_size = function(p) return ceil_div(p.n, p.chunk) end"""
    source = "__kernel void k(__global int *y) { y[0] = 1; }"
    assert set(statuses(run_code(clsweep, source, fields, "--set", "n=4")[1], "chunk")) == {8, 16}


def test_arithmetic_above_the_peak_is_never_explained_by_a_cache(clsweep):
    source = "__kernel void k(__global int *y) { y[0] = 1; }"
    common = 'global_size = 1, args = { output("y", "int", 1) }'
    before = f'benchmark "roof" {{ source = "k.cl", kernel = "k", flops = 1, roof = false, {common} }}'
    done, rows = run_code(
        clsweep, source, f'flops = 1e6, bytes = 4, roof = "k/roof", {common}', before=before
    )
    assert (
        "% ABOVE" in done.stdout
        and "cached" not in done.stdout
        and "warning: k/k: its arithmetic is" in done.stdout
    )
    assert list(json.loads(rows[1]["doubts"])) == ["above the roofline"]


def test_t4_calls_only_checked_results_correct(clsweep):
    for expect, said in (
        (None, ("correctness", 0)),
        ("{ y = function(i, v) return 2 * v.x[i] end }", ("correct", 1)),
    ):
        run_scale(clsweep, expect=expect)
        (result,) = json.loads(clsweep("export", "--format", "t4").stdout)["results"]
        assert (result["invalidity"], result["correctness"]) == said


@pytest.mark.parametrize(
    "answer", ["expect = { y = 127 }", 'reference = "plain"', "trust = { SKIPPED = 64 }"]
)
def test_an_unwritten_byte_that_equals_the_poison_is_wrong_in_a_loser_too(clsweep, answer):
    source = """__kernel void plain(__global uchar *y) { y[get_global_id(0)] = 127; }
    __kernel void k(__global uchar *y) {
        for (volatile int i = 0; SKIPPED < 64 && i < 10000; i++) {}
        if (get_global_id(0) != SKIPPED) y[get_global_id(0)] = 127; }"""
    fields = f"""tune = {{ SKIPPED = {{ 64, 1 }} }}, global_size = 64,
        args = {{ output("y", "uchar", 64) }}, {answer}"""
    assert statuses(run_code(clsweep, source, fields, code=1)[1], "SKIPPED") == {64: "ok", 1: "wrong"}


def test_shared_memory_has_guard_zones(clsweep):
    fields = 'global_size = 9, args = { output("y", "int", 8, { memory = "shared" }) }, expect = { y = 1 }'
    _, (row,) = run_code(
        clsweep, "__kernel void k(__global int *y) { y[get_global_id(0)] = 1; }", fields, code=1
    )
    assert "0 bytes past the end of 'y'" in row["message"]


def test_a_data_file_that_changes_during_a_run_stops_it(clsweep):
    path = clsweep.write("x.bin", "abcd")
    clsweep.write(
        "k.cl", "__kernel void k(__global const int *x, __global int *y) { y[0] = x[0] + BY - BY; }"
    )
    words = ["k.cl", "--global=1", "--local=1", "--arg=x=x.bin", "--set=BY=" + ",".join(map(str, range(12)))]
    with started(clsweep, "run", *words, "--no-charts") as process:
        while process.poll() is None:
            os.utime(path)
            time.sleep(0.01)
        assert process.returncode == 2 and "x.bin was changed during the run" in process.stderr.read()
    assert not clsweep.results("is_best")
