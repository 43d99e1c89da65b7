"""clsweep export, and reading it back."""

import csv
import io
import json
import random

import pytest
from exchange import content, execute, measured_database

PROVENANCE = ("origin", "source")
SIZES = {'{"n":1024}': "n=1024", '{"n":65536}': "n=2^16"}  # as export and as table write them


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


@pytest.fixture
def measured(clsweep):
    clsweep.db = measured_database(clsweep, "measured.db", random.Random(7))
    clsweep.env["CLSWEEP_DB"] = str(clsweep.db)
    return clsweep


@pytest.mark.parametrize("form", ["csv", "json"])
@pytest.mark.parametrize("seed", range(5))
def test_export_then_import_loses_nothing(clsweep, seed, form):
    original = measured_database(clsweep, "original.db", random.Random(seed), runs=3)
    before = content(original)
    clsweep("export", "--db", original, "--samples", "-o", f"all.{form}")
    for _ in range(2):
        clsweep("import", f"all.{form}")
        assert content(clsweep.db, PROVENANCE) == content(original, PROVENANCE)
    assert {(row["origin"], row["source"]) for row in clsweep.results()} == {
        ("imported", f"clsweep: all.{form}")
    }
    assert "0 results added" in clsweep("import", f"all.{form}", "--db", original).stdout
    assert content(original) == before


def test_both_forms_begin_with_the_results_view(measured):
    view = measured.results("1 ORDER BY started_at")
    records = json.loads(measured("export", "--format", "json").stdout)
    for row in view:
        row.update({name: json.loads(row[name]) for name in ("size", "config", "metrics")})
    order = {"key": lambda row: row["metrics"]["error"]}
    assert sorted(({name: record[name] for name in view[0]} for record in records), **order) == sorted(
        view, **order
    )
    assert list(rows_of(measured("export").stdout)[0])[: len(view[0])] == list(view[0])


def test_no_cell_is_a_formula(measured):
    cells = [cell for row in rows_of(measured("export").stdout) for cell in row.values()]
    assert "'=suite" in cells
    assert not [cell for cell in cells if cell.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r"))]


def test_bytes_that_are_not_utf8_do_not_spoil_the_file(measured):
    execute(measured.db, "UPDATE trials SET message = CAST(x'61ff62' AS TEXT)")
    measured("export", "-o", "all.json")
    assert json.loads((measured.folder / "all.json").read_bytes())[0]["message"] == "a\ufffdb"


def test_filters(measured):
    execute(measured.db, "UPDATE runs SET label = 'night' || id")

    def count(*words):
        return len(rows_of(measured("export", *words).stdout))

    assert (
        count("1")
        == count("--run", "night1")
        == count("--label", "night1")
        == len(measured.results("run_id = 1"))
    )
    assert count("--best") == len(measured.results("is_best")) == 8
    assert count("--device", "all,twin") == count("--device", "GPU") == count()
    assert count("--device", "measured.db-1") == len(measured.results("device_id = 'measured.db-1'"))
    assert count("--suite", "peak") == len(measured.results("suite = 'peak'"))
    for words in (
        ["--device", "cpu"],
        ["--label", "day"],
        ["9"],
        ["--benchmark", "peak/none"],
        ["-f", "xml"],
    ):
        assert measured("export", *words, code=2).stdout == ""


def test_a_failed_export_keeps_the_file_and_never_replaces_a_database(measured):
    kept = measured.write("out/kept.csv", "kept")
    measured("export", "-o", kept, "--device", "none", code=2)
    assert [path.read_text() for path in kept.parent.iterdir()] == ["kept"]
    assert "is a database" in measured("export", "-o", measured.db, code=2).stderr
    assert measured.results()
    assert "No space left" in measured("export", "-o", "/dev/full", code=3).stderr


def test_t4(measured):
    document = json.loads(measured("export", "--format", "t4", "1").stdout)
    stored = measured.query("SELECT t.* FROM trials t JOIN problems p ON p.id = problem WHERE device <= 2")
    invalidities = {"wrong": "correctness", "skipped": "constraints", "build_error": "compile"}
    assert document["schema_version"] == "1.0.0"
    for result, trial in zip(document["results"], stored, strict=True):
        assert result["configuration"] == json.loads(trial["config"]) | {"local_size": trial["local_size"]}
        assert result["invalidity"] == invalidities.get(trial["status"], "correct")
        assert result["correctness"] == (trial["median_ns"] is not None)
        sets = measured.query("SELECT * FROM samples WHERE trial = ?", trial["id"])
        reported = [one for one in sets if one["phase"] == "confirm"] or sets
        assert result["times"]["runtimes"] == [
            ns / 1e6 for one in reported for ns in json.loads(one["times_ns"])
        ]
        times = (
            [{"name": "time", "value": trial["median_ns"] / 1e6, "unit": "ms"}] if trial["median_ns"] else []
        )
        assert result["measurements"][:1] == times


def test_google_benchmark_json_holds_the_winners_and_reads_back(measured):
    measured("export", "--format", "gbench", "--run", "1", "-o", "run.json")
    entries = json.loads((measured.folder / "run.json").read_text())["benchmarks"]
    winners = "SELECT run_uuid, device_id, suite, benchmark, size, config, median_ns FROM results"
    expected = measured.query(f"{winners} WHERE is_best AND run_id = 1 ORDER BY median_ns")
    assert sorted(entry["real_time"] for entry in entries) == [row["median_ns"] for row in expected]
    assert len({entry["name"] for entry in entries}) == 4
    assert sum(entry["name"].endswith("/Twin GPU #2") for entry in entries) == 2
    measured("import", "run.json", "--db", "back.db")
    assert measured.query(f"{winners} ORDER BY median_ns", db=measured.folder / "back.db") == expected


@pytest.mark.parametrize("form", ["csv", "json", "gbench"])
def test_a_measured_config_keeps_its_spelling(measured, form):
    execute(measured.db, """UPDATE trials SET config = '{"A":' || id || '.0}'""")
    measured("export", "1", "--format", form, "-o", "out")
    measured("import", "out", "--db", "back.db")
    assert "0 results added" in measured("import", "out", "--db", "back.db").stdout
    winners = "SELECT config FROM results WHERE is_best AND run_id = 1 ORDER BY config"
    assert measured.query(winners, db=measured.folder / "back.db") == measured.query(winners)


def test_importing_t4_says_that_it_is_export_only(measured):
    measured("export", "--format", "t4", "-o", "t4.json")
    assert "T4 is an export-only format" in measured("import", "t4.json", code=2).stderr


@pytest.fixture
def two_devices(clsweep):
    lines = ["started_at,platform,device,device_id,device_type,device_facts,benchmark,size,median_ns"]
    devices = [("Portable Computing Language", "pocl-x", "cpu"), ("NVIDIA CUDA", "H200", "gpu")]
    for index, (platform, name, kind) in enumerate(devices):
        facts = f'"{{""platform_index"":{index},""device_index"":0}}"'
        for benchmark in ("stream/copy", "stream/triad", "transfer/copy"):
            for n in (1024, 65536):
                lines.append(f"2026-03-14,{platform},{name},id-{index},{kind},{facts},{benchmark},{n},1000")
    clsweep("import", clsweep.write("two.csv", "\n".join(lines)))
    return clsweep


@pytest.mark.parametrize(
    ("words", "count"),
    [
        ("--device 0:0", 6),
        ("--device pocl", 6),
        ("--device id-1", 6),
        ("--device nViDiA", 6),
        ("--suite stream", 8),
        ("--benchmark copy", 8),
        ("--benchmark Stream/Copy", 4),
        ("--benchmark transfer", 4),
        ("--size n=2^10", 6),
        ("--device 1:0 --benchmark triad --size n=2^10", 1),
    ],
)
def test_export_and_table_select_the_same_results(two_devices, words, count):
    exported = rows_of(two_devices("export", *words.split()).stdout)
    tabled = rows_of(two_devices("table", "--format", "csv", *words.split()).stdout)
    assert len(exported) == count
    assert sorted((row["device_name"], row["benchmark"], row["size"]) for row in tabled) == sorted(
        (row["device"], f"{row['suite']}/{row['benchmark']}", SIZES[row["size"]]) for row in exported
    )


@pytest.mark.parametrize(
    "words",
    [
        "--device 0:1",
        "--device mali",
        "--suite copy",
        "--benchmark transfer/triad",
        "--size n=2^11",
        "--size 7",
    ],
)
def test_export_and_table_refuse_the_same_words(two_devices, words):
    export, table = (two_devices(command, *words.split(), code=2) for command in ("export", "table"))
    assert export.stderr == table.stderr
