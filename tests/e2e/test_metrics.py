"""--metric: a row of the table of metrics is all that `table`, `plot` and `compare` need."""

import csv
import io
import json

import pytest

HEADER = "label,started_at,device,suite,benchmark,size,config,local_size,median_ns,bytes,headline,metrics"


def row(label, day, clock_mhz, n=1024, unroll=1, local_size=64):
    metrics = json.dumps({"clock_mhz": clock_mhz}) if clock_mhz else ""
    time_ns = n * unroll * local_size / 64
    start = f"2024-01-{day:02}T02:00:00Z"
    return [
        label,
        start,
        "Alpha",
        "s",
        "b",
        f"n={n}",
        f"UNROLL={unroll}",
        local_size,
        time_ns,
        8 * n,
        "bytes",
        metrics,
    ]


@pytest.fixture
def stored(clsweep):
    """Made-up runs whose times are all equal, while the clock falls from about 1000 MHz to about 800."""
    rows = [row("before", day, 1000 + day % 3) for day in range(1, 7)]
    rows += [row("after", day, 800 + day % 3) for day in range(7, 13)]
    rows += [row("bare", 13, None)]
    rows += [
        row("sweep", 14, 500 + 100 * unroll + local_size + n // 1024, n, unroll, local_size)
        for n in (1024, 4096)
        for unroll in (1, 2)
        for local_size in (64, 128)
    ]
    text = io.StringIO()
    csv.writer(text).writerows([HEADER.split(","), *rows])
    clsweep("import", clsweep.write("made-up.csv", text.getvalue()))
    return clsweep


@pytest.mark.parametrize(
    ("words", "value", "unit"),
    [([], 8, "GB/s"), (["--metric=clock_mhz"], 800, "MHz"), (["--metric=median_ns"], 1.024, "µs")],
)
def test_a_table_shows_the_metric(stored, words, value, unit):
    (line,) = csv.DictReader(stored("table", "--format=csv", "--label=after", *words).stdout.splitlines())
    assert (float(line["value"]), line["unit"]) == (pytest.approx(value, rel=0.01), unit)


def test_a_reading_is_not_called_a_median(stored):
    assert "the fastest configuration's clock\\_mhz." in stored("table", "--metric=clock_mhz").stdout


@pytest.mark.parametrize(
    ("kind", "label", "value"),
    [
        ("compare", "after", "800"),
        ("history", "before", "1002"),
        ("scaling", "sweep", "668"),
        ("unroll", "sweep", "765"),
        ("heatmap", "sweep", "829"),
    ],
)
def test_a_figure_shows_the_metric(stored, kind, label, value):
    stored("plot", kind, "--label", label, "--metric=clock_mhz", "-o", "figure.svg")
    assert "MHz" in (stored.folder / "figure.svg").read_text()
    assert value in (stored.folder / "figure.dat").read_text().split()


def test_compare_judges_the_metric_in_its_own_direction(stored):
    def first_row(*words):
        return json.loads(stored("compare", "--json", *words).stdout)["devices"][0]["rows"][0]

    assert first_row("before", "after")["verdict"] == "no change"
    found = first_row("before", "after", "--metric=clock_mhz")
    assert (found["verdict"], found["ratio"], found["b"]["value"]) == ("worse", 1.25, 800)
    assert first_row("after", "before", "--metric=clock_mhz")["verdict"] == "better"
    done = stored("compare", "before", "after", "--metric=clock_mhz", "--fail-above=10", code=1)
    assert "clock_mhz A/B" in done.stdout and "worse in B by a factor of 1.25" in done.stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("table --metric=speed", "The metrics are median_ns, gb_per_s"),
        ("table --metric=throttled", "no metric is called"),
        ("table --metric=gpixel_per_s", "none of the selected results has"),
        ("table --metric=clock_mhz --label=bare", "none of the selected results has"),
        ("compare bare after --metric=clock_mhz", "none of the selected results has"),
        ("plot roofline --metric=clock_mhz", "no use for --metric"),
        ("table --metric=clock_mhz --baseline=Alpha", "is no speed"),
        ("plot all --metric=clock_mhz", "no use for --metric"),
        ("compare a.cl b.cl --metric=clock_mhz", "compares stored runs"),
    ],
)
def test_a_metric_that_cannot_be_shown_is_refused(stored, words, message):
    assert message in stored(*words.split(), code=2).stderr
