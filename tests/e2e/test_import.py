"""clsweep import: clsweep's CSV as people save it, and other tools' files."""

import json
import random
import resource
import subprocess
from itertools import product

import pytest
from conftest import EXECUTABLE, ROOT

DATA = ROOT / "tests/data/import"
HEADER = "started_at,device,benchmark,median_ns\n"
GOOD_ROW = "2026-03-14,GPU,s/b,1500\n"


def picked(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def test_rows_become_runs_with_winners_and_a_second_import_adds_nothing(clsweep):
    assert "3 results added" in clsweep("import", DATA / "history.csv").stdout
    assert "0 results added" in clsweep("import", DATA / "history.csv").stdout
    rows = clsweep.results()
    assert picked(rows, "run_id", "median_ns", "is_best") == [
        (1, 2456.5, 0),
        (1, 1228.25, 1),
        (2, 1250000, 1),
    ]
    assert [row["gb_per_s"] for row in rows] == pytest.approx([5, 10, 0.25])
    assert set(picked(rows, "suite", "benchmark", "origin", "source", "run_state")) == {
        ("stream", "triad", "imported", "history.csv", "complete")
    }


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffstarted_at,device,benchmark,median_ns\r\n2026-03-14T22:05:00Z,GPU,s/b,1234.5\r\n,,,\r\n",
        "Nightly results\n\nStarted At;Device;Benchmark;Median (ns);Notes\n"
        + "14.03.2026 22:05;GPU;s/b;1.234,5;ok\n",
        'sep=,\nmedian_ns,benchmark,device,started_at\n"1,234.5", s/b , GPU ,3/14/26 10:05 PM',
        "started_at\tdevice\tbenchmark\tmedian_ns\r14/03/2026 22:05:00\tGPU\ts/b\t1.2345E+03\r",
        '"","started_at","device","label","benchmark","median_ns"\n'
        + '"1",2026-03-14 22:05:00,"GPU",NA,"s/b",1234.5\n',
        HEADER + "2026-03-15T03:35:00+05:30,GPU,s/b,1234.5\n" + HEADER + "# the end\n",
        HEADER + '"Mar 14, 2026 22:05",GPU,s/b,1 234.5\n',
        HEADER + "46095.9201388889,GPU,s/b,1234.5\n",
        HEADER + "1773525900,GPU,s/b,1234.5\n",
    ],
)
def test_a_table_as_it_is_really_saved(clsweep, text):
    clsweep("import", clsweep.write("a.csv", text))
    assert picked(clsweep.results(), "started_at", "label", "device", "benchmark", "median_ns") == [
        ("2026-03-14T22:05:00.000Z", "", "GPU", "b", 1234.5)
    ]


@pytest.mark.parametrize("size", ['"{ ""n"": 1024.0 }"', '{"n":1024}', "n=1024", "1024"])
def test_a_size_has_one_spelling(clsweep, size):
    clsweep("import", clsweep.write("a.csv", f"size,local_size,{HEADER}{size},64.0,{GOOD_ROW}"))
    assert picked(clsweep.results(), "size", "local_size") == [('{"n":1024}', "64")]


def test_a_host_or_device_is_the_same_in_any_case_and_spacing(clsweep):
    rows = "lab,1,2026-03-14,Test GPU,s/b,5\nLAB,2,2026-03-14,test\u00a0gpu,s/b,5\n"
    clsweep("import", clsweep.write("a.csv", f"host,size,{HEADER}{rows}"))
    assert picked(clsweep.results(), "run_id", "device") == [(1, "Test GPU")] * 2


def test_an_ambiguous_value_is_settled_by_a_later_line_or_an_option(clsweep):
    text = HEADER.replace(",", ";") + "01/02/2026;GPU;s/b;1.234\n"
    path = clsweep.write("a.csv", text)
    assert "--dates dmy" in clsweep("import", path, code=2).stderr
    assert "--decimal point" in clsweep("import", path, "--dates", "mdy", code=2).stderr
    clsweep("import", path, "--dates", "mdy", "--decimal", "point")
    clsweep("import", clsweep.write("b.csv", text + "13/02/2026;GPU;s/b;0,5\n"))
    assert [(row["started_at"][:10], row["median_ns"]) for row in clsweep.results()] == [
        ("2026-01-02", 1.234),
        ("2026-02-01", 1234),
        ("2026-02-13", 0.5),
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2026-03-15,GPU,s/b,fast\n", "must be a number"),
        ("2026-03-15,GPU,s/b,-1\n", "not negative"),
        ("2026-03-15,GPU,s/b,0\n", "above 0"),
        ("2026-03-15,GPU,s/b,1e999\n", "must be a number"),
        ("2026-03-15,GPU,s/b,\n", "median_ns is empty"),
        ("2026-02-30,GPU,s/b,1\n", "must be a date"),
        ("2026-03-15,,s/b,1\n", "no device"),
        ("2026-03-15,GPU,s/b,1,5\n", "5 cells"),
        ('2026-03-15,"GPU,s/b,1\n', "quote"),
        ("2026-03-15,GP", "the file ends"),
        ("2026-03-14,GPU,s/b,1600\n", "another result already"),
        ("2026-03-15,G\0U,s/b,1\n", "not UTF-8"),
    ],
)
def test_a_bad_row_names_its_line_and_nothing_is_stored(clsweep, row, cause):
    text = HEADER + '2026-03-13,"two\r\nlines",s/b,1\r\n\n' + GOOD_ROW + row
    message = clsweep("import", clsweep.write("a.csv", text), code=2).stderr
    assert "a.csv:6: " in message
    assert cause in message
    assert clsweep.query("SELECT * FROM runs") == []


def test_a_failure_has_no_time_and_never_wins(clsweep):
    path = clsweep.write("a.csv", f"status,{HEADER}wrong,{GOOD_ROW}")
    assert "cannot have a time" in clsweep("import", path, code=2).stderr
    clsweep("import", clsweep.write("a.csv", f"status,{HEADER}Wrong,2026-03-14,GPU,s/b,\n"))
    assert picked(clsweep.results(), "status", "is_best") == [("wrong", 0)]


def test_a_later_export_completes_a_run_and_an_earlier_one_changes_nothing(clsweep):
    header = "run_uuid,run_state,is_finished," + HEADER
    early = clsweep.write("early.csv", f"{header}u,running,0,{GOOD_ROW}")
    clsweep("import", early)
    assert picked(clsweep.results(), "run_state", "is_best") == [("running", 0)]
    clsweep("import", clsweep.write("late.csv", f"{header}u,complete,1,2026-03-14,GPU,s/b,1400\n"), early)
    assert picked(clsweep.results(), "run_state", "is_best", "median_ns") == [("complete", 1, 1400)]


@pytest.mark.parametrize("path", sorted(DATA.glob("clpeak*")), ids=lambda path: path.name)
def test_clpeak_rates_gain_no_time_and_no_size(clsweep, path):
    clsweep("import", path, "--source", "a forum", "--date", "2016-02-07")
    assert (
        "0 results added"
        in clsweep("import", clsweep.write("copy", path.read_text().replace("\n", "\r\n"))).stdout
    )
    clsweep("export", "-o", "out.csv")
    clsweep("import", "out.csv", "--db", "back.db")
    winners = clsweep.results("is_best ORDER BY suite, benchmark")
    assert picked(winners, "suite", "benchmark", "gb_per_s", "gflop_per_s", "published_rate") == [
        ("peak", "fp32", None, 30, 30),
        ("peak", "int32", None, None, 12.5),
        ("stream", "read", 6.25, None, 6.25),
        ("transfer", "read", 2, None, 2),
        ("transfer", "write", 4, None, 4),
    ]
    assert set(
        picked(clsweep.results(), "median_ns", "size", "origin", "source", "device", "driver", "started_at")
    ) == {
        (None, "{}", "imported", "clpeak: a forum", "Test GPU", "1.2 (Linux ARM)", "2016-02-07T00:00:00.000Z")
    }
    assert {row["run_state"] for row in clsweep.results()} == {"complete"}
    assert clsweep.query("SELECT * FROM results", db=clsweep.folder / "back.db") == clsweep.results()
    shown = clsweep("show").stdout
    assert "6.250 GB/s" in shown
    assert "12.50 Gop/s" in shown
    assert "imported from clpeak: a forum" in shown


@pytest.mark.parametrize("name", ["clpeak-1.log", "clpeak-2.log"])
def test_clpeak_failures_and_equal_devices(clsweep, name):
    text = (DATA / name).read_text().replace(" ", "\u00a0")  # as pasted from a forum
    assert (
        "left out"
        in clsweep("import", clsweep.write("two.log", text + text.replace("30.00", "15.00"))).stderr
    )
    peaks = clsweep.results("benchmark = 'fp32' AND is_best")
    assert picked(peaks, "gflop_per_s", "config") == [(30, '{"VEC":1}'), (15, '{"VEC":1}')]
    assert peaks[0]["device_id"] != peaks[1]["device_id"]
    assert set(picked(clsweep.results("status != 'unchecked'"), "benchmark", "status", "message")) == {
        ("read", "launch_error", "clEnqueueNDRangeKernel (-5)"),
        ("fp64", "skipped", "No double precision support"),
    }


@pytest.mark.parametrize(
    ("name", "end"), [("clpeak-1.log", "6.2"), ("clpeak-2.xml", "6.2"), ("clpeak-2.json", "6.2")]
)
def test_a_file_that_is_cut_short_is_refused(clsweep, name, end):
    text = (DATA / name).read_text()
    clsweep("import", clsweep.write(name, text[: text.index(end) + len(end)]), code=2)
    assert clsweep.results() == []


def test_babelstream(clsweep):
    assert "Nstream" in clsweep("import", DATA / "babelstream.csv").stderr
    rows = clsweep.results()
    assert picked(rows, "benchmark", "gb_per_s") == [("copy", 8), ("scale", 4), ("triad", 7.5005)]
    assert set(picked(rows, "device", "driver", "size", "median_ns", "is_best")) == {
        ("Test GPU", "1.2", '{"n":1000000}', None, 1)
    }
    assert json.loads(rows[0]["metrics"]) == {"min_ns": 1e6, "mean_ns": 1.5e6, "max_ns": 3e6}
    path = clsweep.write(
        "doubles.csv", "function,num_times,n_elements,sizeof,max_GiB_per_sec\nDot,10,64,8,2.5\n"
    )
    assert "--device" in clsweep("import", path, code=2).stderr
    clsweep("import", path, "--device", "Other")
    assert picked(clsweep.results("device = 'Other'"), "size", "gb_per_s") == [
        ('{"n":64,"type":"double"}', 2.68435456)
    ]


def test_google_benchmark(clsweep):
    clsweep("import", DATA / "gbench.json", DATA / "gbench.json")
    rows = clsweep.results("1 ORDER BY benchmark")
    assert picked(rows, "benchmark", "size", "samples", "median_ns", "gb_per_s", "message") == [
        ("BM_bad", "{}", 0, None, None, "got NaN"),
        ("BM_copy", '{"n":1024,"threads":2}', 3, 1500, 2, None),
        ("BM_old", "{}", 1, 10, None, None),
        ("BM_sort", '{"n":8,"n2":64}', 1, 1.5e6, None, None),
    ]
    assert set(picked(rows, "started_at", "host", "suite")) == {("2026-03-14T22:00:00.000Z", "lab", "gbench")}
    assert picked(clsweep.query("SELECT * FROM samples"), "times_ns") == [("[3000,1000,1500]",)]
    entries = [{"name": "even", "real_time": ns, "bytes_per_second": 6e9 / ns} for ns in (1, 3)]
    clsweep("import", clsweep.write("even.json", json.dumps({"benchmarks": entries})), "--date", "2026-01-01")
    assert picked(clsweep.results("benchmark = 'even'"), "median_ns", "gb_per_s") == [(2, 3)]


def test_input_past_a_limit_is_refused_within_a_cap_on_memory(clsweep):
    def cap():
        if b"__asan_init" not in EXECUTABLE.read_bytes():  # the sanitizer reserves terabytes
            resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))

    with (clsweep.folder / "huge.csv").open("wb") as huge:
        huge.truncate(2 << 30)
    clsweep.write("row.csv", HEADER + '"' + "x" * (2 << 20))
    clsweep.write("deep.json", "[" * 100 + "]" * 100)
    clsweep.write("deep.xml", "<clpeak>" + "<a>" * 100)
    clsweep.write("many.json", "[[" + "0," * (15 << 20) + "0]]")
    clsweep.write("big.json", "{" + " " * (33 << 20) + "}")
    limits = {
        "huge.csv": "1024 MiB",
        "row.csv": "1 MiB",
        "deep.json": "32 levels",
        "many.json": "2000000 values",
        "deep.xml": "16 levels",
        "big.json": "32 MiB",
        "/dev/zero": "32 MiB",
    }
    for name, limit in limits.items():
        words = [EXECUTABLE, "import", name]
        done = subprocess.run(
            words,
            cwd=clsweep.folder,
            env=clsweep.env,
            capture_output=True,
            text=True,
            preexec_fn=cap,
            check=False,
        )
        assert (done.returncode, limit in done.stderr) == (2, True), done.stderr


def test_the_order_of_rows_changes_nothing(clsweep):
    """Consecutive rows often share a run, a problem or a cell, which import then looks up only once."""
    rows = [
        (f"2026-03-{day}", device, f"s/{name}", f"n={n}", f"VEC={vec}", random.Random(i).randint(1, 10**6))
        for i, (day, device, name, n, vec) in enumerate(product((14, 15), "AB", "ab", (1, 2), (1, 2, 4)))
        if vec == 1 or n == 2
    ]
    fastest = {row[:4]: row[5] for row in sorted(rows, key=lambda row: -row[5])}
    expected = sorted((row[1], row[5], row[5] == fastest[row[:4]]) for row in rows)
    for seed in range(3):
        text = "".join(",".join(map(str, row)) + "\n" for row in rows)
        clsweep.write("a.csv", "started_at,device,benchmark,size,config,median_ns\n" + text)
        clsweep("import", "a.csv", "--db", f"{seed}.db")
        stored = clsweep.query("SELECT * FROM results", db=clsweep.folder / f"{seed}.db")
        assert sorted(picked(stored, "device", "median_ns", "is_best")) == expected
        random.Random(seed).shuffle(rows)


def test_typed_dates_below_exported_ones_are_settled_by_a_later_line(clsweep):
    rows = "2026-03-14,GPU,s/b,0.5\n01/04/2026,GPU,s/b,2\n13/04/2026,GPU,s/b,3\n"
    clsweep("import", clsweep.write("a.csv", HEADER + rows))
    days = [row["started_at"][:10] for row in clsweep.results("1 ORDER BY median_ns")]
    assert days == ["2026-03-14", "2026-04-01", "2026-04-13"]


def test_google_benchmark_divides_its_rates_by_processor_time_unless_the_name_says_otherwise(clsweep):
    times = {"real_time": 2e6, "cpu_time": 2e4, "time_unit": "ns"}
    entries = [
        {"name": "sleep", "bytes_per_second": 5e10} | times,
        {"name": "wall/real_time", "bytes_per_second": 5e8} | times,
        {"name": "gpu/manual_time/threads:2", "bytes_per_second": 5e8} | times,
    ]
    clsweep(
        "import",
        clsweep.write("waits.json", json.dumps({"context": {"date": "2026-01-01"}, "benchmarks": entries})),
    )
    assert [row["gb_per_s"] for row in clsweep.results()] == pytest.approx([0.5] * 3)


def test_a_size_may_be_a_power(clsweep):
    sizes = ["n=1048576", "n=2^20", "2^20", "n=1<<20"]
    rows = "".join(f"2026-03-1{day},G,a/b,{size},5000\n" for day, size in enumerate(sizes))
    clsweep("import", clsweep.write("sizes.csv", "started_at,device,benchmark,size,median_ns\n" + rows))
    assert [row["size"] for row in clsweep.results()] == ['{"n":1048576}'] * 4


def test_identities_never_change(clsweep):
    """These values come from an earlier release. Any others would make a second import add its rows again."""
    row = '"a\tb\\",l,"x=0.50 y=1e3 z=00 w=null","{""B"":[1.0], ""A"":""a\\nb""}",'
    clsweep("import", clsweep.write("a.csv", f"host,label,size,config,{HEADER}{row}{GOOD_ROW}"))
    assert picked(clsweep.results(), "run_uuid", "device_id", "size", "config") == [
        (
            "ceff422f-168c-8d94-85d0-6fb527604468",
            "c80a5f67-ea53-83af-821d-b62bea9ec06b",
            '{"w":null,"x":0.5,"y":1000,"z":"00"}',
            '{"A":"a\\u000ab","B":[1]}',
        )
    ]


def test_an_exported_config_keeps_its_spelling_unless_it_is_stored_in_the_short_one(clsweep):
    def write(*configs):
        rows = "".join(f"u,{config},2026-03-14,GPU,s/b,{ns}\n" for config, ns in configs)
        return clsweep.write("a.csv", f"run_uuid,config,{HEADER}{rows}")

    clsweep("import", write(('{"A":1}', 5)))  # as earlier releases stored {"A":1.0}
    assert "0 results added" in clsweep("import", write(('{"A":1.0}', 5))).stdout
    for _ in range(2):
        clsweep("import", write(('{"A":2}', 6), ('{"A":2.0}', 7)))
    configs = [row["config"] for row in clsweep.results("1 ORDER BY median_ns")]
    assert configs == ['{"A":1}', '{"A":2}', '{"A":2.0}']


def test_what_is_stored_is_valid_json(clsweep):
    cell = '"{ ""a"": ""é\\ty"", ""b"":1, ""b"":2 }"'
    clsweep("import", clsweep.write("a.csv", f"size,metrics,{HEADER}{cell},{cell},{GOOD_ROW}"))
    (row,) = clsweep.results()
    assert json.loads(row["size"]) == json.loads(row["metrics"]) == {"a": "é\ty", "b": 2}
    path = clsweep.write("b.csv", f"size,{HEADER}n=1 n=2,{GOOD_ROW}")
    assert "gives 'n' twice" in clsweep("import", path, code=2).stderr


def test_a_json_list_is_read_a_record_at_a_time(clsweep):
    record = {"started_at": "2026-03-14", "device": '],"\\', "benchmark": "NaN", "median_ns": 5}
    text = json.dumps(record | {"bytes": float("nan"), "flops": -float("inf")})
    assert "0 results added" in clsweep("import", clsweep.write("a.json", " [ ]\n")).stdout
    for bad in (f"[{text}", f"[{text},]", f"[{text}] x", f"[{text}}}", f"[{text} {text}]", f'[{text},"'):
        assert "not valid JSON" in clsweep("import", clsweep.write("a.json", bad), code=2).stderr
    assert clsweep.results() == []
    clsweep("import", clsweep.write("a.json", f"[\n{text} , {text}\n]\n"))
    assert picked(clsweep.results(), "device", "benchmark") == [('],"\\', "NaN")]


def test_colour_codes_in_a_clpeak_log_are_ignored(clsweep):
    lines = (DATA / "clpeak-2.log").read_text().splitlines()
    clsweep("import", clsweep.write("a.log", "".join(f"\x1b[1;32m{line}\x1b[0m\n" for line in lines)))
    clsweep("import", DATA / "clpeak-2.log", "--db", "plain.db")
    query = "SELECT device, benchmark, config, status, published_rate FROM results"
    assert clsweep.query(query) == clsweep.query(query, db=clsweep.folder / "plain.db")
