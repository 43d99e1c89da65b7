"""Every kind of kernel argument, and arguments that do not fit."""

import json

import numpy as np
import pytest

from kernels import run_code, run_scale, statuses

SCALARS = ["char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float", "double"]


def test_every_scalar_and_vector_type(clsweep):
    kinds = [*SCALARS, "float3", "uchar3", "short2", "int16", "double4"]
    parameters = ", ".join(f"__global {t} *y{i}, __constant {t} *x{i}, {t} a{i}" for i, t in enumerate(kinds))
    body = " ".join(f"y{i}[id] = x{i}[id] + a{i};" for i in range(len(kinds)))
    source = f"""__kernel void k({parameters}, __global half *yh, __global const half *xh) {{
        size_t id = get_global_id(0); {body} vstore_half(vload_half(id, xh) * 3, id, yh); }}"""
    args = "".join(
        f'output("y{i}", "{t}", 33), input("x{i}", "{t}", 33, random(1, 100)), value("a{i}", "{t}", 7),\n'
        for i, t in enumerate(kinds)
    )
    expect = "".join(f"y{i} = function(i, v) return v.x{i}[i] + 7 end,\n" for i in range(len(kinds)))
    fields = f"""global_size = 33, args = {{ {args} output("yh", "half", 33),
        input("xh", "half", 33, random(-9, 9)) }},
        expect = {{ {expect} yh = function(i, v) return 3 * v.xh[i] end }}"""
    assert run_code(clsweep, source, fields, "--dump", ".")[1][0]["status"] == "ok"
    assert np.load(clsweep.folder / "k-k-y10.npy").shape == (33, 3)
    assert np.load(clsweep.folder / "k-k-yh.npy").dtype == np.float16


def test_all_64_bits_of_an_integer_are_compared(clsweep):
    source = "__kernel void k(__global ulong *y, ulong a) { y[0] = a + OFF; }"
    fields = """tune = { OFF = { 0, 1 } }, global_size = 1, expect = { y = function(_, v) return v.a end },
        args = { output("y", "ulong", 1), value("a", "ulong", 0xFEDCBA9876543210) }"""
    _, rows = run_code(clsweep, source, fields, code=1)
    assert statuses(rows, "OFF") == {0: "ok", 1: "wrong"}
    assert f"expected {0xFEDCBA9876543210}" in rows[1]["message"]


BODY = """typedef struct { char tag; float3 at; float weights[2]; int count; } Body;
__kernel void k(__global Body *out, __global const Body *in, Body step) {
    Body body = in[get_global_id(0)]; body.at += step.at; body.count += step.count;
        out[get_global_id(0)] = body; }"""
BODY_FIELDS = """global_size = 5,
    args = { output("out", Body, 5),
      input("in", Body, 5, function(i) return { tag = i, at = { i, 2, 3 }, weights = 0.5, count = -i } end),
      value("step", Body, { tag = 0, at = { 1, 10, 100 }, weights = { 0, 0 }, count = 7 }) },
    expect = { out = function(i, v)
      return { at = { v["in"][i].at[1] + 1, 12, 3 + v.step.at[3] }, count = 7 - i,
          weights = v["in"][i].weights, tag = v["in"][i].tag } end }"""
BODY_TYPE = """local Body = struct("Body",
    { {"tag", "char"}, {"at", "float3"}, {"weights", "float", 2}, {"count", "int"} })"""


def test_structs_by_value_and_in_buffers(clsweep):
    assert run_code(clsweep, BODY, BODY_FIELDS, "--dump", ".", before=BODY_TYPE)[1][0]["status"] == "ok"
    assert np.load(clsweep.folder / "k-k-out.npy")["count"].tolist() == [7, 6, 5, 4, 3]


@pytest.mark.parametrize(
    ("old", "new", "status", "named"),
    [
        ("weights[2]", "weights[3]", "launch_error", "Body.weights"),
        ("int count", "float count", "launch_error", "Body.count is floating-point"),
        ("+= step.count", "-= step.count", "wrong", "out[0].count: got -7, expected 7"),
    ],
)
def test_a_struct_that_differs_names_the_field(clsweep, old, new, status, named):
    _, (row,) = run_code(clsweep, BODY.replace(old, new), BODY_FIELDS, before=BODY_TYPE, code=1)
    assert row["status"] == status and named in row["message"]


def test_images_of_each_dimension_with_a_sampler(clsweep):
    source = """__kernel void k(write_only image2d_t out, read_only image1d_t line,
        read_only image1d_buffer_t flat,
                                read_only image2d_t plane, read_only image3d_t volume, sampler_t s) {
        int x = get_global_id(0), y = get_global_id(1);
        write_imagef(out, (int2)(x, y), (float4)(read_imagef(line, s, x + 1.0f).x, read_imagef(flat, x).y,
            read_imagef(plane, s, (float2)(x + 0.5f, y + 0.5f)).z,
                read_imagef(volume, s, (float4)(x + 0.5f, y + 0.5f, 1.5f, 0)).w)); }"""
    fields = """global_size = { 6, 4 }, local_size = { { 2, 2 } },
        args = { output("out", image "float4", { 6, 4 }), input("line", image "float4", 7, random()),
          input("flat", image("float4", { buffer = true }), 6, random()),
          input("plane", image("uchar4", { normalized = true }), { 6, 4 }, random(0, 255)),
          input("volume", image "float4", { 6, 4, 2 }, random()), sampler("s", { linear = true }) },
        expect = { out = function(i, v)
          local x = i // 4 % 6
          return ({ (v.line[4 * x] + v.line[4 * x + 4]) / 2, v.flat[4 * x + 1], v.plane[i] / 255,
              v.volume[96 + i] })[i % 4 + 1]
        end }"""
    _, (row,) = run_code(clsweep, source, fields)
    assert (row["status"], row["global_size"], row["local_size"]) == ("ok", "6x4", "2x2")


def test_local_arrays_three_dimensions_and_the_required_group_size(clsweep):
    source = """__kernel __attribute__((reqd_work_group_size(2, 2, 2))) void k(__global int *y,
        __local int *tile) {
        int own = get_local_id(0) + 2 * get_local_id(1) + 4 * get_local_id(2);
        tile[own] = own; barrier(CLK_LOCAL_MEM_FENCE); y[get_group_id(2) * 8 + own] = tile[7 - own]; }"""
    fields = """global_size = { 2, 2, 4 }, local_size = { "auto", { 2, 2, 2 }, { 1, 1, 1 } },
        params = { room = { 8, 1 << 30 } },
        args = function(p) return { output("y", "int", 16), local_array("tile", "int", p.room) } end,
        expect = { y = function(i) return 7 - i % 8 end }"""
    _, rows = run_code(clsweep, source, fields)
    fitting = [row for row in rows if row["room"] == 8]
    assert statuses(fitting, "local_size") == {"auto": "ok", "2x2x2": "ok", "1x1x1": "skipped"}
    assert ["local memory" in row["message"] for row in rows if row["room"] > 8] == [True] * 3


def test_steps_are_timed_each_and_together(clsweep):
    source = """__kernel void k(__global int *to, __global const int *from, int add) {
        to[get_global_id(0)] = from[get_global_id(0)] + add; }"""
    fields = """global_size = 100,
        args = { input("start", "int", 100, random(1, 9), { memory = "host" }), scratch("a", "int", 100),
            scratch("b", "int", 100),
          output("read", "int", 100, { memory = "pinned" }),
              output("mapped", "int", 100, { memory = "host" }) },
        steps = { write("a", "start"), launch { args = { "b", "a", value("add", "int", 1) } },
          launch { name = "back", args = { "a", "b", value("add", "int", 10) } }, read("read", "a"),
              map("mapped", "b") },
        expect = { read = function(i, v) return v.start[i] + 11 end, mapped = function(i, v)
            return v.start[i] + 1 end }"""
    _, (row,) = run_code(clsweep, source, fields)
    steps = json.loads(row["metrics"])["step_ns"]
    assert list(steps) == ["write", "k", "back", "read", "map"]
    assert sum(steps.values()) == pytest.approx(row["median_ns"], abs=5)


def test_npy_and_raw_files_in_any_order_and_type(clsweep):
    matrix = np.arange(24).reshape(2, 3, 4)
    np.save(clsweep.folder / "a.npy", np.asfortranarray(matrix.astype(">f8")))
    np.save(clsweep.folder / "b.npy", matrix.astype("<i2"))
    matrix.astype("f4").tofile(clsweep.folder / "c.bin")
    np.save(clsweep.folder / "y.npy", (111 * matrix).astype("f4"))
    source = """__kernel void k(__global float *y, __global float *a, __global float *b, __global float *c) {
        int i = get_global_id(0); y[i] = a[i] + 10 * b[i] + 100 * c[i]; }"""
    fields = """global_size = npy("a.npy").count, expect = { y = npy "y.npy" },
        args = { output("y", "float", { 4, 3, 2 }),
        input("a", "float", npy "a.npy"), input("b", "float", 24, npy "b.npy"),
            input("c", "float", raw "c.bin") }"""
    run_code(clsweep, source, fields, "--dump", "out")
    assert (np.load(clsweep.folder / "out/k-k-y.npy") == 111 * matrix).all()
    np.save(clsweep.folder / "b.npy", matrix[0])
    assert "b.npy has 12 numbers, but 'b' needs 24" in run_code(clsweep, source, fields, code=2)[0].stderr


def test_includes_options_and_switches(clsweep):
    clsweep.write("inc/one.h", '#define ONE 1\n#include "two.h"\n')
    clsweep.write("inc/two.h", "#define TWO 2\n")
    source = """#include <one.h>
        __kernel void k(__global int *y) {
        #ifdef ON
            y[0] = ONE + TWO + EXTRA;
        #else
            y[0] = 0;
        #endif
        }"""
    fields = """global_size = 1, tune = { ON = { false, true } }, params = { extra = { 4, 5 } },
        args = { output("y", "int", 1) },
        options = function(p) return "-I inc -DEXTRA=" .. p.extra end, expect = { y = 7 }"""
    _, rows = run_code(clsweep, source, fields, code=1)
    assert [(row["ON"], row["extra"]) for row in rows if row["status"] == "ok"] == [(True, 4)]
    clsweep.write("inc/two.h", "#define TWO 1\n")
    _, again = run_code(clsweep, source, fields, code=1)
    assert [row["extra"] for row in again if row["status"] == "ok"] == [5]
    assert again[0]["source_hash"] != rows[0]["source_hash"]


Y, X = 'output("y", "float", 1024)', 'input("x", "float", 1024, 1)'
A, N = 'value("a", "float", 2)', 'value("n", "uint", 1024)'


@pytest.mark.parametrize(
    ("args", "named"),
    [
        ([Y, X, A], "takes 4 arguments (y, x, a, n), but the suite gives 3"),
        ([X, Y, A, N], "another order"),
        ([Y, X, A.replace("float", "int"), N], "argument 3 of kernel 'scale' is float a"),
        ([Y, X.replace("float", "double"), A, N], "gives input 'x' of double"),
        ([Y, 'value("x", "long", 1)', A, N], "is __global float* x"),
    ],
)
def test_arguments_are_checked_against_the_signature(clsweep, args, named):
    _, (row,) = run_scale(clsweep, args=f"{{ {', '.join(args)} }}", expect=None, code=1)
    assert row["status"] == "launch_error" and named in row["message"]


def test_types_named_like_images_and_a_volume_of_one_layer(clsweep):
    source = """typedef float image_t; typedef int image2d_width;
        __kernel void k(__global image_t *y, image2d_width last, read_only image3d_t flat, sampler_t s) {
            y[0] = read_imagef(flat, s, (int4)(last, 1, 0, 0)).x; }"""
    fields = """global_size = 1, expect = { y = function(_, v) return v.flat[4 * 5] end },
        args = { output("y", "float", 1), value("last", "int", 2),
          input("flat", image "float4", { 3, 2, 1 }, random()), sampler("s") }"""
    assert run_code(clsweep, source, fields)[1][0]["status"] == "ok"
