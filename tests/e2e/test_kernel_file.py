"""Tests of `run FILE.cl` and `init`, which work from a kernel file without a suite file."""

import json
import signal
import struct

import pytest
from faults import layer, started

SCALE = """
__kernel void scale(__global float *y, __global const float *x, float a, const int n) {
    size_t i = get_global_id(0);
    if (i < n) y[i] = a * x[i];
}
"""
VECTORS = """
#define JOIN(a, b) a##b
#define VECTOR(type, width) JOIN(type, width)
#if VEC == 1
typedef float lanes;
#else
typedef VECTOR(float, VEC) lanes;
#endif
kernel void twice(global lanes *y, global const lanes *restrict x) {
    size_t i = get_global_id(0);
    y[i] = x[i] * (VEC == 8 ? 3.0f : 2.0f);
}
"""
EVERYTHING = """
#include "shapes.h"
__kernel void paint(read_only image2d_t from, write_only image2d_t to, sampler_t how, Style style,
                    __global const struct Dot *dots, __local float *row, __global uint *marks, float2 shift) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    size_t own = get_local_id(1) * get_local_size(0) + get_local_id(0);
    row[own] = dots[at.y * style.width + at.x].place.z;
    write_imagef(to, at, read_imagef(from, how, at) * row[own] * style.gain);
    marks[at.y * style.width + at.x] = style.width + style.gain * 100 + shift.y * 1000 + EXTRA;
}
"""
SHAPES = """
#pragma once
enum { TAGS = 1 + 2 };
struct Dot { uchar tags[TAGS]; float3 place; };
typedef struct { unsigned short width; float gain; } Style;
"""


def run(clsweep, *words, **options):
    return clsweep("run", *words, "--no-charts", "--effort", "quick", **options)


def generate_suite(clsweep, source, *words):
    clsweep.write("k.cl", source)
    return clsweep("init", "k.cl", "-o", "-", *words).stdout


def dumped(clsweep, name, letter):
    (path,) = clsweep.folder.glob(f"dump/*-{name}.npy")
    data = path.read_bytes()
    return [number for (number,) in struct.iter_unpack(letter, data[data.index(b"\n") + 1 :])]


def test_sweeps_local_sizes_with_only_a_global_size(clsweep):
    clsweep.write("k/halve.cl", "kernel void halve(global float *x, int n) { x[get_global_id(0)] /= 2; }")
    done = run(clsweep, "k/halve.cl", "--global", "32")
    rows = clsweep.results()
    assert {row["local_size"] for row in rows if row["status"] == "unchecked"} == {"auto", "8", "16", "32"}
    assert {(row["suite"], row["benchmark"], row["size"]) for row in rows} == {("halve", "halve", '{"n":32}')}
    assert [row["gb_per_s"] for row in rows if row["is_best"]] == [None]
    assert "x[n]" in done.stderr


def test_arguments_reach_the_kernel(clsweep):
    clsweep.write("scale.cl", SCALE)
    flags = "--global 100 --local 64 --round-up --arg a=1/4 --arg x=i+1 --bytes 8*n --dump dump"
    run(clsweep, "scale.cl", *flags.split())
    assert dumped(clsweep, "y", "f") == [(i + 1) / 4 for i in range(100)]
    (row,) = clsweep.results()
    assert row["global_size"] == "128"
    assert row["gb_per_s"] == pytest.approx(800 / row["median_ns"])


def test_a_define_that_disagrees_with_the_others_leaves_no_winner(clsweep):
    clsweep.write("twice.cl", VECTORS)
    flags = "--global n/VEC --arg n=2^10 --set VEC=1,2,4,8 --local 16"
    run(clsweep, "twice.cl", *flags.split(), code=1)
    rows = {
        json.loads(row["config"])["VEC"]: (row["global_size"], row["status"]) for row in clsweep.results()
    }
    assert rows == {
        1: ("1024", "disputed"),
        2: ("512", "disputed"),
        4: ("256", "disputed"),
        8: ("128", "disputed"),
    }


def test_images_structs_samplers_and_local_memory(clsweep):
    clsweep.write("src/paint.cl", EVERYTHING)
    clsweep.write("include/shapes.h", SHAPES)
    flags = "--global 16x8 --local 4x4,8x2 -I include -D EXTRA=10000 --arg style.gain=2 --arg shift=0,3"
    run(clsweep, "src/paint.cl", *flags.split(), "--arg", "from=uchar4", "--dump", "dump")
    assert [row["status"] for row in clsweep.results()] == ["unchecked"] * 2
    assert dumped(clsweep, "marks", "I") == [13216] * 128


def test_init_writes_what_run_runs_and_replaces_nothing(clsweep):
    clsweep.write("k/scale.cl", SCALE)
    flags = ["--global", "64", "--local", "32", "--arg", "a=2"]
    run(clsweep, "k/scale.cl", *flags)
    clsweep("init", "k/scale.cl", *flags)
    run(clsweep, "k/scale.lua")
    first, second = clsweep.query("SELECT workload, source_hash, data_hash FROM problems")
    assert first == second
    clsweep.write("k/scale.lua", "mine")
    assert "--force" in clsweep("init", "k/scale.cl", code=2).stderr
    assert (clsweep.folder / "k/scale.lua").read_text() == "mine"


def test_init_without_flags_runs_as_it_is(clsweep):
    source = """
    kernel void flip(global const float *in, global float *out, int width, int height, float gain) {
        local float tile[TILE][TILE + 1];
        int x = get_global_id(0), y = get_global_id(1);
        tile[get_local_id(1)][get_local_id(0)] = in[y * width + x];
        out[x * height + y] = gain * tile[get_local_id(1)][get_local_id(0)];
    }"""
    clsweep.write("k/flip.cl", source)
    assert "guess" in clsweep("init", "k/flip.cl", "-o", "suites/flip.lua").stderr
    run(clsweep, "suites/flip.lua")
    rows = [(row["config"], row["local_size"], row["status"]) for row in clsweep.results()]
    assert rows == [('{"TILE":16}', "16x16", "unchecked")]


def test_wrapped_sources_and_pragma_once_in_a_dropped_branch(clsweep):
    clsweep.write("once.h", "#pragma once\nfloat seven(void) { return 7; }")
    includes = '#ifdef NEVER\n#include "once.h"\n#else\n#include "once.h"\n#endif\n#include "once.h"\n'
    clsweep.write("first.opencl", f'// a library\nR"(\n{includes})"\n')
    clsweep.write(
        "k.opencl", 'R"cl(\nkernel void k(global float *y) { y[get_global_id(0)] = seven(); }\n)cl";\n'
    )
    run(clsweep, "k.opencl", "--source", "first.opencl", "--global", "4", "--local", "4", "--dump", "dump")
    assert dumped(clsweep, "y", "f") == [7] * 4


def test_nightly_takes_a_kernel_file(clsweep):
    clsweep.write("scale.cl", SCALE)
    flags = "--global 64 --local 32 --arg a=2 --workers 1 --no-charts --effort quick"
    clsweep("nightly", "scale.cl", *flags.split())
    assert [(row["label"], row["is_best"]) for row in clsweep.results()] == [("nightly", 1)]


@pytest.mark.parametrize("again", [[], ["scale.cl", "--set", "n=64,128,256,512,1024,2048"]])
def test_resume_remembers_the_flags(clsweep, again):
    clsweep.write("scale.cl", SCALE)
    flags = "--global 64 --local 32 --arg a=2 --set n=64,128,256,512,1024,2048 --no-charts -e quick"
    with started(
        clsweep, "run", "scale.cl", *flags.split(), env=layer(fault="kernel=scale:1+:hang")
    ) as process:
        assert any("scale/scale" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    assert clsweep.query("SELECT state FROM runs") == [{"state": "interrupted"}]
    run(clsweep, "--resume", *again)
    assert [(row["run_id"], row["run_state"]) for row in clsweep.results("is_best")] == [(1, "complete")] * 6


BODY = "{ get_global_id(0); }"
PLANE = "{ get_global_id(1); }"


@pytest.mark.parametrize(
    ("source", "flags", "expected"),
    [
        (f"kernel void k(global unsigned char x[]) {BODY}", "", 'inout("x", "uchar", p.n, random(0, 255))'),
        (
            f"kernel void k(constant long int *x) {BODY}",
            "--global 8",
            'input("x", "long", p.n, random(0, math.min(',
        ),
        (f"kernel void k(global float const *x) {BODY}", "", 'input("x"'),
        (f"kernel void k(global float *const x) {BODY}", "", 'inout("x"'),
        (f"typedef global const half *In; kernel void k(In x) {BODY}", "", 'input("x", "half"'),
        (
            f"#define K(n, ...) kernel void n(__VA_ARGS__)\nK(k, int n, uint b) {BODY}",
            "",
            'value("b", "uint"',
        ),
        (
            f"/* kernel void no(int a) {{}} */ kernel void k(void); kernel void k(void) {BODY}",
            "",
            'benchmark "k"',
        ),
        (f"\ufeff#define T \\\r\n\u00a0short\r\nkernel void k(global T *x) {BODY}\r\n", "", '"x", "short"'),
        (
            f"#if 2 > 3 || defined(A)\n#elif A + 1 == 1\nkernel void k(int n) {BODY}\n#endif",
            "",
            '"n", "int", p.n',
        ),
        (
            f"kernel void k(global T *x) {BODY}",
            "--set T=float,int",
            'if p.T == "int" then return {\n      inout("x", "int"',
        ),
        (
            "#ifdef cl_khr_fp64\n#define R double\n#else\n#define R float\n#endif\nkernel void k(R a) {}",
            "",
            'if not p.device.has("cl_khr_fp64") then return {\n      value("a", "float"',
        ),
        (VECTORS, "--global 1024/VEC --set VEC=2,4", 'inout("y", "float", p.n, '),
        (VECTORS, "--global 1024 --set VEC=2,4", 'inout("y", "float", p.n * 4, '),
        (SCALE, "--global 64 --arg n=1e6", 'inout("y", "float", p.n, '),
        (SCALE, "--global 64 --arg n=1e6", "sizes = { global_x = { 64 }, n = { 1000000 } }"),
        (f"#define T (2 * 8)\nkernel void k() {PLANE}", "--local T", "{ { 2 * 8, 2 * 8 } }"),
        (f"#define T (2 * U)\nkernel void k() {BODY}", "--local T --set U=2,4", "return 2 * p.U end"),
        (SCALE, "--global G*64 --set G=1,2 --arg n=512", "params = { G = { 1, 2 } }"),
        (SCALE, "--arg x,y=2*n:zeros", 'input("x", "float", 2 * p.n, 0)'),
        (SCALE, "--arg *=n-(1+2) --arg y=output", 'output("y", "float", p.n - (1 + 2))'),
        (SCALE, "--global ceil(n/3)*3 --arg n=8", "math.ceil(p.n / 3) * 3"),
        (
            f"kernel void k(global float *a, int K) {PLANE}",
            "--global 8x8 --arg K=32",
            '"float", p.K * p.width',
        ),
        (
            "kernel void k() { BX; by_x; get_global_id(1); }",
            "--set BX=4 --set by_x=2 --local BXxby_x",
            "{ p.BX, p.by_x }",
        ),
        ("kernel void k() { T; get_global_id(1); }", "--set T=4,8 --local T", "return { p.T, p.T }"),
        (f"kernel void k() {PLANE}", "--global 64,32 --local 8,4", "local_size = { { 8, 4 } }"),
        (
            f"kernel __attribute__((reqd_work_group_size(2 * W, 1, 1))) void k() {BODY}",
            "--set W=4,8",
            "return 2 * p.W",
        ),
        (
            "kernel void k() { A; B; }",
            "--set A=1,2 --set B=true,false --where A>1||!B",
            "p.A > 1 or not ((p.B or 0) ~= 0)",
        ),
        (
            "kernel void k(image2d_t a) { read_imageui(a); get_global_id(1); }",
            "",
            'input("a", image("uint4")',
        ),
        (f"typedef int imagery_t; kernel void k(imagery_t n) {BODY}", "", 'value("n", "int"'),
        (f"kernel void a() {BODY} kernel void b() {BODY}", "--kernel b", 'field.\n\nbenchmark "b"'),
    ],
)
def test_the_generated_suite_has_the_right_line(clsweep, source, flags, expected):
    assert expected in generate_suite(clsweep, source, *flags.split())


@pytest.mark.parametrize(
    ("source", "flags", "expected"),
    [
        (SCALE, "", "--global 1048576 --arg a=NUMBER"),
        (SCALE, "--global m --arg a=1", "--arg m=NUMBER"),
        (VECTORS, "--global 64/VEC -D T", "--set VEC=V1,V2"),
        (SCALE, "--global 64 --arg aa=1", "did you mean 'a'?"),
        (VECTORS, "--global 64 --set VEC=1 --set VCE=1", "did you mean 'VEC'?"),
        (VECTORS, "--global G*8 --set VEC=1 --set G=1,2", "--arg y=LENGTH --arg x=LENGTH"),
        (f"#define T 16\nkernel void k() {BODY}", "--global 8 --set T=4,8", "'#ifndef T'"),
        (SCALE, "--global 8 --arg a=1 --arg n=1.5", "whole number"),
        ('#include "real.h"\nkernel void k(real a) {}', "--global 8", '"real.h" was not found'),
        (SCALE, "--global 0 --arg a=1", "1 or more"),
        (SCALE, "--global 64x --arg a=1", "not a number or formula"),
        (SCALE, "--global 8x8 --local 4,8,16 --arg a=1", "2 dimensions"),
        (SCALE, "--global n --arg n=n+1", "depends on itself"),
        (SCALE, "--global 8 --arg a=os.exit()", "not a number or formula"),
        (SCALE, "--global 8 --arg a=1 --arg x=absent.npy", "absent.npy: No such file"),
        (SCALE, "--global 8 --kernel scal", "did you mean 'scale'?"),
        (f"kernel void a() {BODY} kernel void b() {BODY}", "--global 8", "--kernel a, or --kernel all"),
        (f"kernel void k(global REAL *x) {BODY}", "--global 8", "-D REAL=float"),
        (
            f"union U {{ int a; }}; kernel void k(global union U *x) {BODY}",
            "--global 8",
            "--arg x=uchar:LENGTH",
        ),
        (f"kernel void k(local float *t) {BODY}", "--global 8 --local auto,8", "--arg t=LENGTH"),
        ("float helper(float x) { return x; }", "--global 8", "no __kernel function"),
        ("k\0e\0r\0", "--global 8", "UTF-16"),
    ],
)
def test_a_refusal_says_what_to_do(clsweep, source, flags, expected):
    clsweep.write("k.cl", source)
    assert expected in run(clsweep, "k.cl", *flags.split(), code=2).stderr
    assert not clsweep.db.exists()


def test_kernel_flags_are_refused_for_a_suite(clsweep):
    assert "kernel file" in run(clsweep, "stream", "--local", "64", code=2).stderr
