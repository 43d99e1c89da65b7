"""`clsweep table`, `clsweep report`, and the order of the comments in `clsweep best`'s header."""

import csv
import io
import re

import pytest
from invented import BOARD, GPU, HOSTILE, change, generate, make_hostile


def rows_of(done):
    return list(csv.DictReader(io.StringIO(done.stdout, newline="")))


def test_digits_follow_the_interval(clsweep):
    cases = {  # median, low and high in ns, then the value and margin that are printed
        "a": ("123.456,123.43,123.48", "123.46", "0.03"),
        "b": ("123.456,118,127", "123", "6"),
        "c": ("123.456,122.2,124", "123.5", "1.3"),
        "d": ("876.5,640,1100", "900", "300"),
        "e": ("123.456,,", "123", ""),
        "f": ("123.456,123.456,123.456", "123.46", "0.01"),
        "g": ("2500000,2460000,2530000", "2.50", "0.04"),
    }
    lines = [f"2020-01-01,d,{name},{case[0]}\n" for name, case in cases.items()]
    clsweep.write("in.csv", "started_at,device,benchmark,median_ns,ci_low_ns,ci_high_ns\n" + "".join(lines))
    clsweep("import", "in.csv")
    rows = rows_of(clsweep("table", "--format", "csv"))
    assert [(row["value"], row["margin"]) for row in rows] == [case[1:] for case in cases.values()]
    assert [row["unit"] for row in rows[-2:]] == ["ns", "ms"]
    assert {row["origin"] for row in rows} == {"imported"}


def test_formats_name_sizes_and_what_is_missing(clsweep):
    generate(clsweep.db, "--devices", 6, "--benchmarks", 5)
    markdown = clsweep("table").stdout
    assert re.search(r"\| peak/fp64 \| GFLOP/s \| \d+ ± \d \(n=2\^24\) \|.*\| skipped \|", markdown)
    assert "not measured" in markdown
    clsweep("table", "-o", "t.tex")
    latex = (clsweep.folder / "t.tex").read_text()
    assert latex.count(r"\toprule") == 2, "six devices are too wide for one part"
    assert latex.count(GPU) == latex.count(BOARD) == 1
    rows = rows_of(clsweep("table", "--format", "csv", "--benchmark", "fp64", "--device", "board"))
    assert [(row["value"], row["status"]) for row in rows] == [("", "skipped")]


def test_an_interrupted_run_hides_no_complete_one(clsweep):
    generate(clsweep.db, "--runs", 2, "--benchmarks", 1)
    change(clsweep.db, "UPDATE runs SET state = 'interrupted' WHERE id = 1")
    complete = clsweep.query("SELECT uuid FROM runs WHERE id = 2")[0]["uuid"]
    assert {row["run_uuid"] for row in rows_of(clsweep("table", "--format", "csv"))} == {complete}


@pytest.mark.parametrize(
    ("name", "short"),
    [
        ("pthread-skylake-avx512-Intel(R) Xeon(R) Gold 6248 CPU @ 2.50GHz", "Xeon Gold 6248"),
        ("cpu-znver3-AMD EPYC 7763 64-Core Processor", "EPYC 7763"),
        ("NVIDIA GeForce RTX 4090", "RTX 4090"),
        ("pthread-skylake-avx512-AMD EPYC", "AMD EPYC"),
        ("Mali-T628 4-core", "Mali-T628 4-core"),
        ("CPU", "CPU"),
    ],
)
def test_short_names(clsweep, name, short):
    clsweep.write("in.csv", f"started_at,device,benchmark,median_ns\n2020-01-01,{name},b,5\n")
    clsweep("import", "in.csv")
    assert rows_of(clsweep("table", "--format", "csv"))[0]["device"] == short


def test_equal_devices_get_different_names(clsweep):
    clsweep.write(
        "in.csv",
        "started_at,host,device,benchmark,median_ns\n2020-01-01,a,GPU X,b,5\n2020-01-01,b,GPU X,b,6\n",
    )
    clsweep("import", "in.csv")
    assert [row["device"] for row in rows_of(clsweep("table", "--format", "csv"))] == ["GPU X, a", "GPU X, b"]


def test_hostile_names_stay_text(clsweep):
    make_hostile(generate(clsweep.db, "--benchmarks", 1))
    names = [row["device_name"] for row in rows_of(clsweep("table", "--format", "csv"))]
    assert names == ["'" + HOSTILE[0], *HOSTILE[1:]]
    table = clsweep("table").stdout.split("\n\n")[0].splitlines()
    assert [len(re.findall(r"(?<!\\)\|", line)) for line in table] == [6, 6, 6]
    assert r"5\% \$x\$" in clsweep("table", "--format", "latex").stdout


def test_setup_says_only_what_is_stored(clsweep):
    generate(clsweep.db, "--benchmarks", 1)
    paragraph = clsweep("table", "--setup", "--device", "200").stdout
    for fact in (
        "NVIDIA Fake GPU 200",
        "256 compute units",
        "64 GiB",
        "driver 1.0",
        "exhaustive",
        "25 samples",
    ):
        assert fact in paragraph
    assert BOARD not in paragraph and "were checked." in paragraph
    change(clsweep.db, "UPDATE trials SET status = 'unchecked' WHERE is_best")
    paragraph = clsweep("table", "--setup").stdout
    assert "3 of the 3 results unchecked" in paragraph and "Outputs were checked" not in paragraph
    change(clsweep.db, "UPDATE runs SET origin = 'imported', source = 'a colleague'")
    paragraph = clsweep("table", "--setup").stdout
    assert "We measured" not in paragraph and "a colleague" in paragraph


def test_report_has_every_linked_file_and_needs_no_network(clsweep):
    make_hostile(generate(clsweep.db, "--benchmarks", 3, "--runs", 2))
    clsweep("report", "-o", "site")
    page = (clsweep.folder / "site/index.html").read_text()
    links = re.findall(r'(?:src|href)="(?!#|data:)([^"]*)"', page)
    assert {"roofline.svg", "history-stream.pdf", "summary.tex"} <= set(links)
    assert all("/" not in link and (clsweep.folder / "site" / link).stat().st_size for link in links)
    assert "<td>wrong</td>" in page and "<img src=x" not in page and page.count("<script") == 1


def test_a_users_page_and_the_database_are_not_replaced(clsweep):
    generate(clsweep.db, "--benchmarks", 1)
    mine = clsweep.write("site/index.html", "mine")
    clsweep("report", "-o", "site", code=2)
    clsweep("table", "-o", clsweep.db, code=2)
    assert mine.read_text() == "mine" and clsweep.results()


def test_report_without_gnuplot_still_has_its_tables(clsweep):
    generate(clsweep.db, "--benchmarks", 1)
    assert "gnuplot is not installed" in clsweep("report", env={"PATH": "/nowhere"}, code=3).stderr
    page = (clsweep.db.parent / "report/index.html").read_text()
    assert GPU in page and "<img" not in page


def test_a_common_header_lists_sizes_in_ascending_order(clsweep):
    lines = [f'2020-01-01,d,b,"{{""n"":{n}}}",{n}\n' for n in (1024, 32, 256)]
    clsweep.write("in.csv", "started_at,device,benchmark,size,median_ns\n" + "".join(lines))
    clsweep("import", "in.csv")
    header = clsweep("best", "--common", "--format", "header").stdout
    assert re.findall(r" n=(\d+) on ", header) == ["32", "256", "1024"]
