"""clsweep plot: what a figure shows, read back from its SVG and its data file."""

import re
import shutil
import subprocess

import pytest
from histories import History
from invented import BOARD, CPU, GPU, HOSTILE, KINDS, change, generate, make_hostile, texts_of


@pytest.fixture(scope="module")
def three_devices(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("invented") / "results.db", "--runs", 3)


@pytest.fixture
def plot(clsweep, three_devices):
    """Draws figure.svg from a copy of the database, and returns its texts."""
    clsweep.db.parent.mkdir()
    shutil.copy(three_devices, clsweep.db)

    def draw(*words):
        done = clsweep("plot", *words, "-o", "figure.svg")
        assert "warning" not in done.stderr.lower()
        return texts_of(clsweep.folder / "figure.svg")

    return draw


def blocks_of(clsweep):
    """Returns the data file's blocks by title, each as rows of numbers."""
    blocks = {}
    for block in (clsweep.folder / "figure.dat").read_text().split("# index ")[1:]:
        title, *lines = block.strip().splitlines()
        rows = [re.split("  #| 0x", line)[0].split() for line in lines if not line.startswith("#")]
        blocks[title.split(": ", 1)[1]] = [[float(word) for word in row] for row in rows]
    return blocks


def script_of(clsweep):
    return (clsweep.folder / "figure.gp").read_text()


def winner(clsweep, device, benchmark):
    where = "is_best AND run_id = 1 AND device LIKE ? AND benchmark = ? AND cache = 'exceeds'"
    return clsweep.results(where, f"%{device}%", benchmark)[0]


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_redrawn_by_gnuplot_alone(clsweep, plot, kind):
    assert any(GPU in text for text in plot(kind))
    first = (clsweep.folder / "figure.svg").read_bytes()
    uuid = winner(clsweep, GPU, "copy")["run_uuid"]
    moved = clsweep.folder / "moved"
    moved.mkdir()
    for name in ("figure.gp", "figure.dat"):
        assert uuid in (clsweep.folder / name).rename(moved / name).read_text()
    subprocess.run(["gnuplot", "figure.gp"], cwd=moved, check=True)
    assert (moved / "figure.svg").read_bytes() == first
    assert GPU in clsweep("plot", kind).stdout


@pytest.mark.parametrize(
    ("extension", "start"), [("pdf", b"%PDF"), ("png", b"\x89PNG"), ("tex", b"% GNUPLOT")]
)
def test_extension_gives_the_format(clsweep, plot, extension, start):
    clsweep("plot", "compare", "--suite", "peak", "-o", f"new/figure.{extension}")
    assert (clsweep.folder / f"new/figure.{extension}").read_bytes().startswith(start)


def test_compare_draws_the_latest_winner_and_its_interval(clsweep, plot):
    texts = plot("compare", "--benchmark", "triad")
    row = winner(clsweep, GPU, "triad")
    [[value, _, low, high]] = blocks_of(clsweep)[f"Bandwidth (GB/s); {GPU}"]
    assert [value, low, high] == pytest.approx([row["gb_per_s"] / by for by in (1, 1.02, 0.985)], rel=1e-5)
    assert sum("(n=2" in text for text in texts) == 3, "the sizes differ, and must be named"
    assert "logscale x" in script_of(clsweep) and "boxxy" not in script_of(clsweep)
    plot("compare", "--suite", "stream", "--device", "cpu")
    assert "xrange [0:" in script_of(clsweep) and "boxxy" in script_of(clsweep)


def test_baseline_gives_speeds_for_rates_and_latencies_alike(clsweep, plot):
    plot("compare", "--benchmark", "fp32,latency", "--baseline", "cpu")
    ratios = [row[0] for row in blocks_of(clsweep)[f"Speed relative to the baseline (×); {GPU}"]]
    rates = [
        [
            winner(clsweep, name, job)["gb_per_s" if job == "latency" else "gflop_per_s"]
            for name in (GPU, "CPU")
        ]
        for job in ("fp32", "latency")
    ]
    assert ratios == pytest.approx([gpu / cpu for gpu, cpu in rates], rel=1e-5)


def test_a_missing_result_is_never_drawn_as_zero(clsweep, plot):
    assert "skipped" in plot("compare", "--benchmark", "fp64")
    assert f"Rate (GFLOP/s); {BOARD}" not in blocks_of(clsweep)
    assert plot("compare", "--benchmark", "fp64", "--baseline", "board").count("no baseline") == 2


def test_times_are_compared_only_at_equal_sizes(clsweep, plot):
    change(clsweep.db, "UPDATE problems SET headline = 0")
    assert plot("compare", "--benchmark", "fp32").count("not measured") == 6
    assert plot("compare", "--benchmark", "fp32", "--baseline", "cpu").count("no baseline") == 2


def test_a_device_keeps_its_colour_whatever_the_filter(clsweep, plot):
    def colours(*words):
        plot(*words, "--benchmark", "triad")
        return re.findall(r"points pt \d+ ps \S+ lc rgb (\w+)", script_of(clsweep))

    together = colours("compare")
    assert len(set(together)) == 3
    assert colours("scaling", "--device", "board") == together[2:]


def test_heatmap_marks_winner_failures_and_skips(clsweep, plot):
    texts = plot("heatmap", "--device", "board", "--benchmark", "copy")
    assert (texts.count("×"), texts.count("–")) == (1, 4)
    row = winner(clsweep, BOARD, "copy")
    assert (row["config"], row["local_size"]) == ('{"UNROLL":4,"VEC":4}', "32")
    assert "\n2 1  # the winner" in (clsweep.folder / "figure.dat").read_text()
    assert {"VEC", "UNROLL"} <= set(plot("heatmap", "--x", "vec", "--y", "UNROLL"))


def test_history_shows_one_label_and_marks_a_new_driver(clsweep, plot):
    change(clsweep.db, "UPDATE runs SET label = 'experiment' WHERE id = 1")
    change(clsweep.db, "UPDATE devices SET driver = '2.0' WHERE run < 3")
    assert "A solid upright line marks a new driver." in plot(
        "history", "--benchmark", "triad", "--device", "cpu"
    )
    assert re.findall(r"Z, run (\d)", (clsweep.folder / "figure.dat").read_text()) == ["3", "2"]


def test_portability_is_the_harmonic_mean(clsweep, plot):
    plot("portability", "--benchmark", "fp32,fp64")
    slowdowns = [
        clsweep.results("is_baseline AND run_id = 1 AND benchmark = 'fp32' AND device LIKE ?", f"%{name}%")[
            0
        ]["median_ns"]
        / winner(clsweep, name, "fp32")["median_ns"]
        for name in ("CPU", GPU, BOARD)
    ]
    values = [row[0] for row in blocks_of(clsweep)["Performance portability (%); baseline / winner"]]
    assert values == pytest.approx([300 / sum(slowdowns), 0], rel=1e-5)


def test_runs_put_a_device_beside_itself_and_names_can_be_given(plot):
    texts = plot("compare", "--benchmark", "triad", "--device", "board", "--run", 1, "--run", 3)
    assert {f"{BOARD}, run 1", f"{BOARD}, run 3"} <= set(texts)
    assert {CPU, "Big one"} <= set(plot("compare", "--benchmark", "triad", "--name", "200=Big one"))


def test_imported_figures_are_hollow_and_credited(clsweep, plot):
    clsweep.write(
        "other.csv", "started_at,device,benchmark,gflop_per_s,source\n2020-01-01,Other,peak/fp32,12,a paper\n"
    )
    clsweep("import", "other.csv")
    texts = plot("compare", "--benchmark", "fp32")
    assert "Other (imported)" in texts
    assert "Other: imported, not measured here. Source: a paper." in texts
    assert [int(shape) % 2 for shape in re.findall(r"points pt (\d+)", script_of(clsweep))] == [1, 1, 1, 0]


def test_reference_is_labelled_and_stays_out_of_history(plot):
    assert not any("Mali" in text for text in plot("compare", "--benchmark", "fp32"))
    texts = plot("compare", "--benchmark", "fp32", "--reference")
    assert any(text.startswith("Mali") and text.endswith("(imported)") for text in texts)
    assert "clpeak" in " ".join(texts)
    assert not any("Mali" in text for text in plot("history", "--benchmark", "fp32", "--reference"))


@pytest.mark.parametrize("kind", ["compare", "scaling", "heatmap", "history"])
def test_hostile_names_stay_text(clsweep, plot, kind):
    make_hostile(clsweep.db)
    texts = plot(kind, "--width", 9)
    assert {name.replace("\n", " ") for name in HOSTILE} <= set(texts)
    assert not (clsweep.folder / "ran").exists()


@pytest.mark.parametrize("stem", ["|touch ran", "<touch ran", "-e", "a 'b' `touch ran` 图"])
def test_hostile_file_names_stay_names(clsweep, plot, stem):
    clsweep("plot", "compare", "--benchmark", "triad", f"--output={stem}.svg")
    assert GPU in texts_of(clsweep.folder / f"{stem}.svg")
    assert not list(clsweep.folder.glob("ran*"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("compar", "did you mean 'compare'"),
        ("compare --device mali", "Found: "),
        ("compare --suite streem", "Found: stream"),
        ("compare --label none", "Found: invented"),
        ("compare --run 99", "no run"),
        ("compare --size n=3", "no stored size matches"),
        ("compare --baseline gpu", "matches 2"),
        ("compare -o figure.jpg", ".pdf"),
        ("compare -o figure.pdf --width 0", "--width"),
        ("scaling --suite peak", "two sizes"),
        ("heatmap --x NOPE", "axes named"),
        ("roofline --baseline cpu", "no use for"),
    ],
)
def test_bad_usage_is_explained(clsweep, plot, words, message):
    assert message in clsweep("plot", *words.split(), code=2).stderr


def test_a_users_files_are_not_replaced(clsweep, plot):
    mine = clsweep.write("figure.dat", "mine")
    assert "left as it is" in clsweep("plot", "compare", "-o", "figure.svg", code=3).stderr
    paper = clsweep.write("paper.pdf", "mine")
    clsweep("plot", "compare", "-o", "paper.tex", code=2)
    assert mine.read_text() == paper.read_text() == "mine"


def test_plot_all_leaves_scripts_without_gnuplot_and_draws_them_later(clsweep, plot):
    results = clsweep.db.parent
    clsweep("plot", "roofline", "-o", "results/mine.svg", env={"PATH": "/nowhere"}, code=3)
    done = clsweep("plot", "all", "--suite", "stream", env={"PATH": "/nowhere"}, code=3)
    assert "make plots" in done.stderr and not list(results.glob("*.svg"))
    clsweep("plot", "all", "--suite", "stream")
    for kind in ("compare", "scaling", "heatmap"):
        assert {path.suffix for path in results.glob(f"{kind}-stream.*")} == {".gp", ".dat", ".svg", ".png"}
    assert (results / "mine.svg").exists()


def test_a_run_draws_its_charts_and_succeeds_without_gnuplot(clsweep):
    clsweep.write("fill.cl", "kernel void fill(global int *y) { y[get_global_id(0)] = 7; }")
    clsweep.write(
        "mine.lua",
        """benchmark "fill" {
          source = "fill.cl", kernel = "fill", sizes = { n = { 256, 1024, 4096 } }, local_size = { 16 },
          global_size = function(p) return p.n end, bytes = function(p) return 4 * p.n end,
          args = function(p) return { output("y", "int", p.n) } end, expect = { y = function() return 7 end },
        }""",
    )
    tools = clsweep.folder / "tools"  # PoCL needs the linker
    tools.mkdir()
    (tools / "ld").symlink_to(shutil.which("ld"))
    assert "make plots" in clsweep("run", "mine.lua", "--effort", "quick", env={"PATH": str(tools)}).stderr
    assert {path.suffix for path in clsweep.db.parent.glob("scaling-mine.*")} == {".gp", ".dat"}
    assert "2 charts are in results/" in clsweep("run", "mine.lua", "--effort", "quick").stderr
    assert "mine/fill" in texts_of(clsweep.db.parent / "scaling-mine.svg")


def test_roof_covers_every_run_that_a_point_comes_from(clsweep, plot):
    copy = "workload IN (SELECT id FROM workloads WHERE benchmark = 'copy')"
    triad_of_latest = f"device = 1 AND {copy.replace('copy', 'triad')}"
    change(clsweep.db, f"UPDATE problems SET bytes = bytes / 10 WHERE {copy}")
    change(clsweep.db, f"DELETE FROM problems WHERE {triad_of_latest}")
    plot("roofline", "--device", "cpu", "--suite", "stream")
    roof, marks = blocks_of(clsweep).values()
    assert roof[0][1] / roof[0][0] == pytest.approx(marks[0][1] / marks[0][0], rel=1e-4)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        (r"a\U+0041", r"a\U+0041"),
        (r"a\101 %s $1 #;}", r"a\101 %s $1 #;}"),
        ("caf\udce9 \udced\udca0\udc80", "caf? ???"),
        ("a\x9bb\uffff", "a b???"),
    ],
)
def test_escapes_and_invalid_utf8_stay_text(plot, name, shown):
    texts = plot("compare", "--benchmark", "triad", "--name", f"200={name}")
    assert shown in [text.replace("\u200b", "") for text in texts]


@pytest.mark.parametrize("name", ["显卡 x", "[r]x", "*x"])
def test_latex_labels_keep_their_alignment(clsweep, plot, name):
    clsweep("plot", "compare", "--benchmark", "triad", "--name", f"200={name}", "-o", "figure.tex")
    [line] = [line for line in (clsweep.folder / "figure.tex").read_text().splitlines() if "x}}%" in line]
    assert r"\makebox(0,0)[r]{\strut{}" in line


@pytest.mark.parametrize("stem", ["100%", "a#b", "a\nb", "a\\b"])
def test_a_path_that_latex_cannot_include_is_refused(clsweep, plot, stem):
    assert "LaTeX could not include" in clsweep("plot", "compare", "-o", f"{stem}.tex", code=2).stderr


@pytest.mark.parametrize("stem", ["figure", "$x", "|touch ran"])
def test_redrawing_by_hand_is_the_same_whatever_the_start_up_file(clsweep, plot, stem):
    clsweep("plot", "compare", "-o", f"{stem}.svg", env={"GNUTERM": "nonsense"})
    figure = clsweep.folder / f"{stem}.svg"
    first = figure.read_bytes()
    figure.unlink()
    clsweep.write(".gnuplot", 'set datafile separator ","\nset linetype 1 dt 2 lw 4\nset pointsize 3\n')
    env = clsweep.env | {"HOME": str(clsweep.folder)}
    subprocess.run(["gnuplot", f"{stem}.gp"], cwd=clsweep.folder, env=env, check=True)
    assert figure.read_bytes() == first


@pytest.mark.parametrize("extension", ["svg", "png", "pdf", "tex"])
def test_a_full_disk_is_reported(clsweep, plot, extension):
    (clsweep.folder / f"figure.{extension}").symlink_to("/dev/full")
    done = clsweep("plot", "compare", "--benchmark", "triad", "-o", f"figure.{extension}", code=3)
    assert "full disk" in done.stderr


def test_gnuplot_prints_no_warning_in_the_c_locale(clsweep, plot):
    assert clsweep("plot", "compare", "-o", "figure.pdf", env={"LC_ALL": "C"}).stderr == ""


def test_a_users_pictures_are_not_replaced(clsweep, plot):
    picture, paper = clsweep.write("results/compare-peak.png", "mine"), clsweep.write("figure.pdf", "mine")
    assert "left as it is" in clsweep("plot", "all", "--suite", "peak", code=3).stderr
    plot("compare")
    clsweep("plot", "compare", "-o", "figure.tex", code=2)
    assert picture.read_text() == paper.read_text() == "mine"


def test_a_thinned_history_keeps_its_extremes_and_its_ends(clsweep):
    history = History(clsweep, benchmarks=1, noise=0).nights(400).nights(slow={"b0": 2})
    history.nights(300).nights(slow={"b0": 0.5}).nights(300).store()
    clsweep("plot", "history", "-o", "figure.svg")
    runs = re.findall(r"Z, run (\d+)", (clsweep.folder / "figure.dat").read_text())
    assert {"1", "401", "702", "1002"} <= set(runs) and len(runs) <= 602


def test_a_roofline_comes_from_the_latest_run_that_measured_it(clsweep, plot):
    def shares():
        return re.findall(r"sgemm .* (\d+)% ", clsweep("show").stdout)

    own = shares()
    peak = "workload IN (SELECT id FROM workloads WHERE suite = 'peak')"
    change(clsweep.db, f"DELETE FROM problems WHERE {peak} AND device <= 3")
    change(clsweep.db, f"UPDATE problems SET flops = flops * 2 WHERE {peak} AND device <= 6")
    assert len(own) == 3
    assert list(map(int, shares())) == pytest.approx([int(share) / 2 for share in own], abs=1.5)
    change(clsweep.db, f"DELETE FROM problems WHERE {peak}")
    assert shares() == []
