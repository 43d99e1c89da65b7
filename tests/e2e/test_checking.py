"""How answers are made and compared."""

import json

import numpy as np
import pytest

from kernels import run_code, run_scale, statuses

# Slow enough that the host only samples 65,536 numbers, even at 0.5 ns for each turn of the loop.
SLOW = {
    "sizes": "{ n = 1 << 16 }",
    "expect": "{ y = function(i, v) for _ = 1, 36000 do end return v.a * v.x[i] end }",
}


def test_a_slow_expect_is_computed_whole(clsweep):
    _, rows = run_scale(clsweep, tune="{ BUG = { 10, 0 } }", code=1, **SLOW)
    assert statuses(rows) == {10: "wrong", 0: "ok"}
    assert {row["checked"] for row in rows} == {"whole"}


def test_a_hole_in_a_sampled_answer_is_found(clsweep):
    _, (row,) = run_scale(clsweep, tune="{ BUG = 2 }", code=1, **SLOW)
    assert "y[32771]" in row["message"] and "never written" in row["message"]


def test_full_effort_checks_every_number_on_the_host(clsweep):
    _, (row,) = run_scale(clsweep, "--effort", "full", tune="{ BUG = 10 }", code=1, **SLOW)
    assert (row["status"], row["checked"]) == ("wrong", "whole")


def test_a_reference_kernel_is_the_answer(clsweep):
    reference = """{ kernel = "plain", args = { "y", "x" }, code = [[
        __kernel void plain(__global float *y,
            __global float *x) { y[get_global_id(0)] = 2 * x[get_global_id(0)]; }]] }"""
    _, rows = run_scale(clsweep, tune="{ BUG = { 10, 0 } }", expect=None, reference=reference, code=1)
    assert statuses(rows) == {10: "wrong", 0: "ok"} and rows[0]["checked"] == "reference"


def test_without_an_answer_a_majority_is_no_evidence(clsweep):
    _, rows = run_scale(clsweep, tune="{ BUG = { 10, 0, 9 } }", expect=None, code=1)
    assert statuses(rows) == dict.fromkeys([10, 0, 9], "disputed")


def test_nil_leaves_an_index_open_for_every_configuration(clsweep):
    expect = "{ y = function(i, v) if i ~= 515 then return v.a * v.x[i] end end }"
    _, rows = run_scale(clsweep, tune="{ BUG = { 10, 2, 0, 1 } }", expect=expect, code=1)
    assert statuses(rows) == {10: "unchecked", 2: "ok", 0: "unchecked", 1: "wrong"}  # 2 leaves 515 alone
    assert {row["checked"] for row in rows if row["status"] == "unchecked"} == {"partial"}


def test_a_tolerance_is_as_stated(clsweep):
    _, rows = run_scale(clsweep, tune="{ BUG = { 1, 10, 8 } }", tolerance="{ abs = 0.02 }", code=1)
    assert statuses(rows) == {1: "ok", 10: "wrong", 8: "wrong"}


def test_exact_data_shows_a_dropped_term_that_the_tolerance_hides(clsweep):
    source = """__kernel void k(__global float *y, __global const float *x) {
        float sum = 0; for (int i = DROP; i < 100000; i++) sum += x[i]; y[0] = sum; }"""
    fields = """tune = { DROP = { 0, 1 } }, global_size = 1, also_check = { { exact = true } },
        args = function(p) return { output("y", "float", 1),
            input("x", "float", 100000, p.exact and nonzero(8) or random()) } end,
        tolerance = function(p) return p.exact and 0 or 1e-3 end,
            expect = { y = function(_, v) return sum(v.x) end }"""
    _, rows = run_code(clsweep, source, fields, code=1)
    assert statuses(rows, "DROP") == {0: "ok", 1: "wrong"}
    assert "exact=true" in rows[1]["message"]


def test_verify_checks_partial_sums_and_reports_metrics(clsweep):
    source = """__kernel void k(__global int *sums, __global const int *x) {
        int sum = 0; for (int i = get_global_id(0); i < 999; i += get_global_size(0) + BAD) sum += x[i];
        sums[get_global_id(0)] = sum; }"""
    fields = """tune = { BAD = { 0, 1 } }, params = { parts = { 3, 8 } }, global_size = function(p)
        return p.parts end,
        args = function(p) return { output("sums", "int", p.parts),
            input("x", "int", 999, random(1, 9)) } end,
        verify = function(out, v)
          if sum(out.sums) ~= sum(v.x) then return false, "the total is off" end
          return true, { parts = #out.sums }
        end"""
    _, rows = run_code(clsweep, source, fields, code=1)
    for row in rows:
        assert row["message"] == ("the total is off" if row["BAD"] else None)
        assert json.loads(row["metrics"]) == ({} if row["BAD"] else {"parts": row["parts"]})


def test_an_inout_is_restored_before_every_launch(clsweep):
    source = """__kernel void k(__global int *y) {
        int i = get_global_id(0); if (y[i] > 9) y[-i - 1] = 0; y[i] += 9; }"""
    fields = """global_size = 64, local_size = { 8, 16 }, args = { inout("y", "int", 64, random(1, 9)) },
        expect = { y = function(i, v) return v.y[i] + 9 end }"""
    assert {row["status"] for row in run_code(clsweep, source, fields)[1]} == {"ok"}


def test_an_input_that_follows_the_configuration_is_made_anew(clsweep):
    source = """__kernel void k(__global int *y, __global const int *x, int flip) {
        int i = get_global_id(0); y[i] = x[flip ? 63 - i : i]; }"""
    fields = """params = { flip = { 0, 1 } }, global_size = 64, expect = { y = function(i) return i end },
        args = function(p) return { output("y", "int", 64),
          input("x", "int", 64, function(i) return p.flip == 1 and 63 - i or i end),
              value("flip", "int", p.flip) } end"""
    assert statuses(run_code(clsweep, source, fields)[1], "flip") == {0: "ok", 1: "ok"}


@pytest.mark.parametrize(
    ("kind", "data", "least", "most"),
    [
        ("float", "random(-2, 3)", -2, 3),
        ("int", "random(-2, 3)", -2, 3),
        ("uint", "random(0, 0xFFFFFFFF)", 0, 2**32 - 1),
        ("float", "nonzero(4)", -4, 4),
    ],
)
def test_the_device_and_the_host_generate_the_same_numbers(clsweep, kind, data, least, most):
    source = """__kernel void k(__global uint *y, __global const uint *x) {
        y[get_global_id(0)] = x[get_global_id(0)]; }"""
    fields = f"""global_size = 5003, tolerance = 0, expect = {{ y = function(i, v) return v.x[i] end }},
        args = {{ output("y", "{kind}", 5003), input("x", "{kind}", 5003, {data}) }}"""
    run_code(clsweep, source.replace("uint", kind), fields, "--dump", "out")
    numbers = np.load(clsweep.folder / "out/k-k-y.npy").astype(float)
    near = (most - least) / 100
    assert least <= numbers.min() <= least + near and most - near <= numbers.max() <= most
    assert abs(numbers.mean() - (least + most) / 2) < 2 * near
    assert abs(np.corrcoef(numbers[1:], numbers[:-1])[0, 1]) < 0.06
    assert "nonzero" not in data or 0 not in numbers


FORMULAS = [
    "(i * 2654435761 & 0xFFFF) / 7 - (i >> 3 ~ i << 2 | 5)",
    "(5000 - i) // 7 + (5000 - i) % 13 + i * 0x7FFFFFFFFFFFFFF1 % 1000",
    "(0.5 - i) % 3.25 + (i - 99.5) // -2 + i % -7 + (i % 9) ^ 2.5",
    "math.floor(math.sin(i) * 99) + math.max(3, i % 7, 4) + math.min(0.5, noise(i, 3)) + math.abs(-i)",
    "x[i // 2] * math.sqrt(x[i]) + math.ceil(i / 3)",
    "i == 39000 and 5 or i",
    "(rare[i] or 0) + i",
    "helper(i) + i",
]


def test_a_function_gives_the_same_numbers_however_it_is_evaluated(clsweep):
    """`expect` may run as a recorded formula; the input's function branches, and so is always Lua."""
    source = """__kernel void k(__global double *y, __global const double *z) {
        y[get_global_id(0)] = z[get_global_id(0)]; }"""
    before = """local rare, halves = { [39000] = 5 }, {}
        for i = 0, 40000 do halves[i] = i / 2 end
        local function helper(i) if i == 39000 then return 5 end return 0 end
        local formulas = {"""
    before += "".join(f"\nfunction(i, x) return {text} end," for text in FORMULAS) + "\n}"
    fields = f"""sizes = {{ f = {{ {", ".join(str(i + 1) for i in range(len(FORMULAS)))} }} }},
        global_size = 40001, tolerance = 0, steps = {{ launch {{ args = {{ "y", "z" }} }} }},
        args = function(p) return {{ output("y", "double", 40001),
          input("x", "float", 40001, function(i) return i / 2 end),
          input("z", "double", 40001, function(i) return true and formulas[p.f](i, halves) end) }} end,
        expect = {{ y = function(i, v, p) return formulas[p.f](i, v.x) end }}"""
    _, rows = run_code(clsweep, source, fields, before=before)
    assert [(row["status"], row["checked"]) for row in rows] == [("ok", "whole")] * len(FORMULAS)
