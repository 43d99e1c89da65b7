"""Ways in which a wrong answer could get a time, a right one be called wrong, or a figure be false.

test_boards.py has the false timers."""

import csv
import io
import json
import subprocess

import numpy as np
import pytest
from faults import layer, shim
from test_checking import SLOW

from kernels import run, run_code, run_scale, statuses


def test_counts_past_32_bits_keep_their_value(clsweep):
    _, (row,) = run_scale(clsweep, bytes="function(p) return p.n << 23 end", flops="(1 << 53) - 1")
    assert row["gb_per_s"] * row["median_ns"] == pytest.approx(2**33)
    assert row["gflop_per_s"] * row["median_ns"] == pytest.approx(2**53)


@pytest.mark.parametrize("count", ["1 << 63", "0 / 0", "math.huge"])
def test_a_count_that_has_overflowed_is_refused(clsweep, count):
    assert "'flops'" in run_scale(clsweep, flops=f"function() return {count} end", code=2)[0].stderr


def test_work_that_the_compiler_may_remove_is_not_ok(clsweep):
    source = """__kernel void k(__global uint *y) {
        uint x = get_global_id(0), kept = 0; for (int i = 0; i < 99; i++) x = x * 5 + 1;
        y[get_global_id(0)] = USE ? x : kept; }"""
    fields = """tune = { USE = { 0, 1 } }, global_size = 64, args = { output("y", "uint", 64) },
        expect = { y = function(x) for _ = 1, 99 do x = x * 5 + 1 & 0xFFFFFFFF end return x end }"""
    assert statuses(run_code(clsweep, source, fields, code=1)[1], "USE") == {0: "wrong", 1: "ok"}


def test_a_figure_from_the_cache_says_so_and_the_default_size_is_past_it(clsweep):
    sizes = "function(device) return { n = { 1024, device.uncached_bytes // 4 } } end"
    _, rows = run_scale(clsweep, sizes=sizes, expect=None, env=layer(board="g52", watchdog_ms=0))
    assert [row["cache"] for row in rows] == ["fits", "exceeds"]


def test_the_data_that_nobody_chose_is_not_zeros(clsweep):
    source = """__kernel void k(__global float *y, __global const float *x) {
        y[get_global_id(0)] = x[get_global_id(0)]; }"""
    run(clsweep, clsweep.write("k.cl", source), "--global", "4096", "--local", "64", "--dump", "out")
    assert len(np.unique(np.load(next((clsweep.folder / "out").glob("*-y.npy"))))) > 4000


def test_a_long_float_sum_is_right_without_a_stated_tolerance(clsweep):
    source = """__kernel void k(__global float *y, __global const float *x, int n) {
        float sum = 0; for (int i = 0; i < n; i++) sum += x[i]; y[0] = sum; }"""
    fields = """sizes = { low = { -1, 0 } }, params = { n = { 1 << 22, 1 << 21 } }, global_size = 1,
        args = function(p) return { output("y", "float", 1), input("x", "float", 1 << 22, random(p.low, 1)),
          value("n", "int", p.n) } end, expect = { y = function(_, v) return sum(v.x) end }"""
    _, rows = run_code(clsweep, source, fields, code=1)
    assert len(rows) == 4 and {(row["n"], row["status"]) for row in rows} == {
        (1 << 22, "ok"),
        (1 << 21, "wrong"),
    }


def test_nan_does_not_slip_through_verify(clsweep):
    verify = """function(out, v)
        for i = 0, 1023 do if math.abs(out.y[i] - v.a * v.x[i]) > 1e-6 then return false, "off" end end
        return true end"""
    _, rows = run_scale(clsweep, tune="{ BUG = { 0, 2, 8 } }", expect=None, verify=verify, code=1)
    assert statuses(rows) == {0: "ok", 2: "wrong", 8: "wrong"}


@pytest.mark.parametrize(("truth", "status"), [("1", "wrong"), ("math.huge", "ok")])
def test_the_host_decides_wherever_a_references_answer_is_not_finite(clsweep, truth, status):
    source = """__kernel void k(__global float *y) {
        y[get_global_id(0)] = get_global_id(0) == 32771 ? INFINITY : 1; }"""
    source += source.replace(" k(", " plain(")
    fields = f"""global_size = 1 << 16, reference = "plain", args = {{ output("y", "float", 1 << 16) }},
        expect = {{ y = function(i) for _ = 1, 36000 do end return i == 32771 and {truth} or 1 end }}"""
    _, (row,) = run_code(clsweep, source, fields, code=None)
    assert (row["status"], row["checked"]) == (status, "reference")


def test_an_unwritten_byte_that_equals_the_poison_cannot_win(clsweep):
    source = (
        "__kernel void k(__global uchar *y) { if (get_global_id(0) < 63 + ALL) y[get_global_id(0)] = 127; }"
    )
    fields = (
        'sizes = { n = 64 }, global_size = 64, args = { output("y", "uchar", 64) }, expect = { y = 127 },'
    )
    _, rows = run_code(clsweep, source, fields + 'tune = { ALL = { 0, 1 } }, contrast = "ALL"', code=1)
    assert statuses(rows, "ALL") == {0: "wrong", 1: "ok"}
    assert len(clsweep.query("SELECT DISTINCT trial FROM samples")) == 1


def test_an_integer_tolerance_does_not_wrap_around(clsweep):
    fields = (
        'global_size = 1, args = { output("y", "ulong", 1) }, expect = { y = 0 }, tolerance = { abs = 1 }'
    )
    run_code(clsweep, "__kernel void k(__global ulong *y) { y[0] = ULONG_MAX; }", fields, code=1)


def test_numbers_do_not_build_up_over_launches(clsweep):
    """A launch that finds anything but the first contents spoils its input, which would be seen."""
    source = """__kernel void k(__global float *y, __global float *seen, __global float *x) {
        int i = get_global_id(0); if (y[i] != 1 || seen[i] != 1) x[i] = 0;
        y[i] *= 1e-20f; seen[i] *= 1e20f; }"""
    fields = """global_size = 64, expect = { y = 1e-20 },
        args = { inout("y", "float", 64, 1), scratch("seen", "float", 64, 1), input("x", "float", 64, 1) }"""
    _, (row,) = run_code(clsweep, source, fields)
    assert row["status"] == "ok" and row["samples"] > 2


def test_compiling_at_the_first_launch_is_no_sample(clsweep):
    """From a cold cache PoCL takes some 100 ms for it each time; a sample of 1,024 numbers takes
    microseconds, unless a busy machine interrupts it."""

    def first_sample_ns(attempt):
        clsweep.db = clsweep.folder / f"{attempt}.db"
        run_scale(clsweep, "--db", clsweep.db, env={"POCL_KERNEL_CACHE": "0"})
        return json.loads(clsweep.query("SELECT times_ns FROM samples ORDER BY rowid")[0]["times_ns"])[0]

    assert any(first_sample_ns(attempt) < 30e6 for attempt in range(5))


def test_chatter_stays_out_of_json_and_csv(clsweep):
    env = layer(chatter=1)
    assert json.loads(clsweep("devices", "--json", env=env).stdout)
    done, _ = run_scale(clsweep, "--driver-output", tune="{ BUG = 9 }", env=env)
    assert "chatter" in done.stderr and "chatter" not in done.stdout
    (row,) = csv.DictReader(io.StringIO(clsweep("export", "--format", "csv", env=env).stdout))
    assert row["status"] == "ok" and "chatter" not in str(row)


@pytest.mark.unsanitized
def test_decimal_commas_reach_no_number_even_where_a_driver_sets_the_locale(clsweep):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", clsweep.folder / "de_DE"], check=True)
    env = shim(locale=1) | {"LOCPATH": str(clsweep.folder), "LC_ALL": "de_DE"}
    _, (row,) = run_scale(
        clsweep, tune="{ HALF = 0.5 }", verify="function() return true, { e = 0.25 } end", env=env
    )
    assert (row["HALF"], json.loads(row["metrics"])["e"]) == (0.5, 0.25)
    (text,) = csv.DictReader(io.StringIO(clsweep("export", "--format", "csv", env=env).stdout))
    assert float(text["gb_per_s"]) == pytest.approx(row["gb_per_s"])


def test_a_new_worker_does_not_hide_that_sampled_outputs_disagree(clsweep):
    """The crash between them takes the first one's answer with it."""
    for order in ("10, 5, 0", "0, 5, 10"):
        _, rows = run_scale(clsweep, tune=f"{{ BUG = {{ {order} }} }}", code=1, **SLOW)
        assert statuses(rows) == {10: "wrong", 5: "crashed", 0: "ok"}


def test_a_new_worker_keeps_the_groups_of_the_last(clsweep):
    source = """__kernel void k(__global float *y, int turn) {
        y[turn == 3 ? (size_t)turn << 42 : 0] = turn == 5 ? 2 : 1 + turn * 1e-6f; }"""
    fields = """params = { turn = { 0, 1, 2, 3, 4, 5 } }, global_size = 1,
        args = function(p) return { output("y", "float", 1), value("turn", "int", p.turn) } end"""
    _, rows = run_code(clsweep, source, fields, code=1)
    assert statuses(rows, "turn") == dict.fromkeys([0, 1, 2, 4, 5], "disputed") | {3: "crashed"}
    assert "group 1: turn=0,1,2,4 (4 configurations)\ngroup 2: turn=5 " in rows[0]["message"]


def test_an_input_that_differs_in_one_number_is_not_taken_for_the_last_one(clsweep):
    source = "__kernel void k(__global int *y, __global const int *x, int at) { y[0] = x[at]; }"
    fields = """params = { at = { 5000, 6000 } }, global_size = 1, expect = { y = 7 },
        args = function(p) return { output("y", "int", 1),
          input("x", "int", 9999, function(i) return i == p.at and 7 or 0 end),
          value("at", "int", p.at) } end"""
    assert statuses(run_code(clsweep, source, fields)[1], "at") == {5000: "ok", 6000: "ok"}


@pytest.mark.unsanitized
@pytest.mark.parametrize("target", [1, 2], ids=["first contents", "answer"])
def test_a_write_far_past_the_guard_zone_does_not_make_the_next_one_wrong(clsweep, target):
    """With no mmap, later buffers lie further up one heap. The first configuration finds one by its start."""
    source = """__kernel void k(__global uint *y, int stray) {
        size_t i = 1;
        y[0] += 1;
        while (stray && !(y[i - 1] >> 20 == 0x7FA && y[i] == 0xABCD0000 + stray - 1)) i++;
        if (stray) y[i + 100] = 0; }"""
    fields = f"""params = {{ stray = {{ {target}, 0 }} }}, global_size = 1,
        args = function(p) return {{ inout("y", "uint", 1 << 22, 0xABCD0000),
          value("stray", "int", p.stray) }} end,
        expect = {{ y = function(i) return 0xABCD0000 + math.max(0, 1 - i) end }}"""
    clsweep.env["MALLOC_MMAP_MAX_"] = "0"
    assert statuses(run_code(clsweep, source, fields, code=None)[1], "stray")[0] == "ok"
