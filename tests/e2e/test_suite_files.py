"""A suite file runs in a sandbox, and a message about a mistake in it names the file and line."""

import json

import pytest

from kernels import run, run_code, run_scale, write_suite


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"locl_size": "{ 8 }"}, "mine.lua:11: unknown field 'locl_size'; did you mean 'local_size'?"),
        (
            {"global_size": "function(p) return p.nn end"},
            "mine.lua:5: unknown size or axis 'nn'; did you mean 'n'?",
        ),
        ({"global_size": "function(p) return p.n / 3 end"}, "must be a whole number"),
        (
            {"args": '{ outptu("y", "float", 4) }'},
            "mine.lua:7: unknown name 'outptu'; did you mean 'output'?",
        ),
        ({"args": '{ output("y", "flaot", 4) }'}, "did you mean 'float'?"),
        ({"args": '{ value("n", "uchar", 256) }'}, "which a uchar cannot hold"),
        ({"args": '{ sampler("s", { address = "mirror" }) }'}, "only for normalized coordinates"),
        ({"bytes": "function(p) return p.BUG end"}, "sees the sizes only"),
        ({"expect": "{ z = 1 }"}, "'z', which is no output"),
        ({"expect": "{}"}, "nothing checks 'y'"),
        ({"expect": "{ y = function(i, v) return v.x[i + 1] end }"}, "mine.lua:9: 'x' has no index 1024"),
        ({"local_size": "{ { 8, 8 } }"}, "differ in dimensions"),
        ({"tune": '{ BUG = "0 -I/" }'}, "cannot hold blanks or quotes"),
        ({"where": "function() return false end"}, "that 'where' allows"),
        ({"source": '"missing.cl"'}, "cannot read the source missing.cl"),
        ({"sizes": "{ n = "}, "mine.lua:"),
        ({"before": 'io.open("made", "w")\n'}, "mine.lua:1: 'io' is not available"),
        ({"before": 'os.execute("touch made")\n'}, "'os' is not available"),
        ({"before": 'local big = ("x"):rep(1 << 30)\n'}, "256 MiB"),
        ({"before": "while true do end\n"}, "mine.lua:1: it ran for more than 5 s"),
        ({"before": "--" + "x" * (4 << 20)}, "at most 4 MiB"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_mistake_is_reported_with_its_line(clsweep, fields, message):
    done, rows = run_scale(clsweep, code=2, **fields)
    assert message in done.stderr
    assert not any(row["run_state"] == "complete" for row in rows)
    assert not (clsweep.folder / "made").exists()


def test_files_saved_on_windows_give_the_same_result(clsweep):
    suite = write_suite(clsweep)
    for name in (suite, "scale.cl"):
        clsweep.write(name, "\ufeff" + (clsweep.folder / name).read_text().replace("\n", "\r\n"))
    assert [row["status"] for row in run(clsweep, suite)[1]] == ["ok"]


def test_a_missing_feature_is_one_skipped_row_and_no_finding(clsweep):
    _, rows = run_scale(clsweep, requires='"cl_no_such_thing"', local_size="{ 8, 16 }", code=3)
    assert [(row["status"], row["message"]) for row in rows] == [
        ("skipped", "the device lacks cl_no_such_thing")
    ]


def test_a_written_volume_needs_its_extension(clsweep):
    args = '{ output("y", image("float"), { 4, 4, 4 }) }'
    lacking = "function(device) device.has = function() return false end return true end"
    _, (row,) = run_scale(clsweep, args=args, expect=None, requires=lacking, code=3)
    assert (row["status"], row["message"]) == ("skipped", "the device lacks cl_khr_3d_image_writes")


def test_scratch_takes_its_options_without_data(clsweep):
    source = "kernel void k(global int *y, global int *z) { y[0] = z[0] = 1; }"
    fields = """global_size = 1, expect = { y = 1 },
        args = { output("y", "int", 1), scratch("z", "int", 64, { memory = "shared" }) }"""
    assert [row["status"] for row in run_code(clsweep, source, fields)[1]] == ["ok"]


def test_sizes_from_records_and_the_device_and_a_computed_answer(clsweep):
    before = """answer(function(best)
        return ("%d numbers in %s"):format(best("scale").n, best("scale").unit),
            versus(best("scale"), "a", best("scale"), "b") end)\n"""
    sizes = 'function(device) return { { n = 64 * device.compute_units, name = "it\'s" } } end'
    done, (row,) = run_scale(clsweep, before=before, sizes=sizes)
    n = 64 * json.loads(clsweep("devices", "--json").stdout)[0]["compute_units"]
    assert json.loads(row["size"]) == {"n": n, "name": "it's"}
    assert f"mine: {n} numbers in GB/s; there is no measurable difference between a and b" in done.stdout


def test_names_that_do_not_exist_get_the_nearest(clsweep):
    assert "did you mean 'stream'" in clsweep("run", "straem", code=2).stderr
    assert "did you mean 'triad'" in clsweep("run", "stream/traid", code=2).stderr
    assert "did you mean '--effort'" in clsweep("run", "--efort", "quick", code=2).stderr
    write_suite(clsweep)
    assert "the file 'mine.lua'" in clsweep("run", "mine", code=2).stderr
    assert clsweep("help", "run").stdout == clsweep("run", "--help").stdout
    assert not clsweep.db.exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["mine.lua", "--set=n=1M"], "--set n=1M: 'n' takes numbers"),
        (["scale.cl", "--global=64", "--set=n=1M"], "--set n=1M: 'n' takes numbers"),
        (["mine.lua", "--dump=scale.cl/x"], "cannot make the folder"),
        (["mine.lua", "later.lua"], "did you mean 'n'"),
    ],
)
def test_a_mistake_is_reported_before_anything_is_measured(clsweep, words, message):
    (clsweep.folder / write_suite(clsweep, global_size="function(p) return p.nn end")).rename(
        clsweep.folder / "later.lua"
    )
    write_suite(clsweep)
    assert message in clsweep("run", *words, code=2).stderr
    assert not (clsweep.db.exists() and clsweep.query("SELECT 1 FROM runs"))


def test_list_needs_no_driver(clsweep):
    listed = json.loads(clsweep("list", "--json", env={"CLSWEEP_OPENCL_LIBRARY": "/missing"}).stdout)
    names = [f"{entry['suite']}/{entry['benchmark']}" for entry in listed]
    assert {"stream/triad", "peak/fp32", "linalg/sgemm"} <= set(names)
    assert all(entry["about"] and entry["question"] for entry in listed)
    assert all(name in clsweep("list").stdout for name in names[:1] + names[-1:])


def test_all_sizes_of_a_benchmark_share_one_unit(clsweep):
    done, _ = run_scale(clsweep, sizes="{ n = { 64, 1024 } }", flops="function(p) return p.n * p.n // 16 end")
    assert done.stdout.count("GFLOP/s") == 2 and "GB/s" not in done.stdout


def test_versus_never_calls_rates_that_are_far_apart_no_different(clsweep):
    before = """local function row(rate, low, high)
          return { rate = rate, low = low, high = high, lower_is_better = false } end
        answer(function() return versus(row(1, 0 / 0, 0 / 0), "once", row(400, 390, 410), "tuned"),
          versus(row(1, 0.1, 10), "wide", row(5, 4, 6), "narrow") end)\n"""
    done, _ = run_scale(clsweep, before=before)
    assert "tuned is 400 times as fast as once; wide and narrow are too noisy to compare" in done.stdout


def test_an_include_after_a_comment_counts_as_part_of_the_source(clsweep):
    """The driver reads such a header itself, so clsweep cannot tell that a define has no effect."""
    clsweep.write("value.h", "#define VALUE (X > 0)\n")
    source = f"""/* a comment */ #include "{clsweep.folder}/value.h"
        kernel void k(global int *y) {{ y[0] = VALUE; }}"""
    fields = 'tune = { X = { 1, 2 } }, global_size = 1, args = { output("y", "int", 1) }, expect = { y = 1 }'
    assert [row["status"] for row in run_code(clsweep, source, fields)[1]] == ["ok", "ok"]
