"""Figures and tables must compile in a two-column LaTeX paper, and their texts must not overlap."""

import itertools
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from invented import KINDS, generate, make_hostile

FIGURES = {
    "compare.pdf": "compare --suite stream,peak",
    "relative.tex": "compare --suite stream,linalg --baseline cpu",
    "roofline.tex": "roofline",
    "distribution.pdf": "distribution --suite stream",
    "portability.pdf": "portability --suite stream,linalg",
    "scaling.pdf": "scaling",
    "heatmap.tex": "heatmap",
    "unroll.tex": "unroll",
    "history.pdf": "history --benchmark triad",
}


def output_of(*words, cwd=None):
    done = subprocess.run(words, cwd=cwd, capture_output=True, text=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout[-3000:]
    return done.stdout


@pytest.mark.parametrize("engine", ["pdflatex", "xelatex"])
def test_sample_paper_compiles_and_fits(clsweep, engine):
    generate(clsweep.db, "--runs", 20)
    make_hostile(generate(clsweep.folder / "hostile.db", "--benchmarks", 1))
    for name, words in FIGURES.items():
        clsweep("plot", *words.split(), "-o", f"figures/{name}")
    clsweep("table", "-o", "figures/table.tex")
    clsweep("table", "--setup", "-o", "figures/setup.tex")
    clsweep("table", "--db", "hostile.db", "-o", "figures/hostile-table.tex")
    for name in ("hostile.tex", "hostile-graphic.pdf"):
        clsweep("plot", "compare", "--db", "hostile.db", "--width", "one", "-o", f"figures/{name}")
    shutil.copy(Path(__file__).with_name("sample_paper.tex"), clsweep.folder)
    log = output_of(
        engine, "-interaction=nonstopmode", "-halt-on-error", "sample_paper.tex", cwd=clsweep.folder
    )
    assert "Overfull" not in log
    paper = clsweep.folder / "sample_paper.pdf"
    text = output_of("pdftotext", paper, "-")
    assert "Figure 11" in text
    assert "5% $x$" in text
    fonts = output_of("pdffonts", paper).splitlines()[2:]
    assert all(font.split()[-5] == "yes" for font in fonts), "a font is not embedded"


def words_of(pdf):
    """Returns the page's size, and each word with its box, trimmed by a point above and below."""
    page = output_of("pdftotext", "-bbox", pdf, "-")
    size = [float(side) for side in re.search(r'<page width="(.*?)" height="(.*?)"', page).groups()]
    found = re.findall(r'xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)<', page)
    return size, [(float(a), float(b) + 1, float(c), float(d) - 1, word) for a, b, c, d, word in found]


@pytest.mark.parametrize(("devices", "benchmarks"), [(1, 8), (1, 60), (3, 60), (12, 8), (12, 60)])
def test_no_text_overlaps_another_or_leaves_the_page(clsweep, devices, benchmarks):
    generate(clsweep.db, "--devices", devices, "--benchmarks", benchmarks, "--runs", 2)
    for kind, width in itertools.product(KINDS, ["one", "two"]):
        if (kind, devices) == ("portability", 1):
            continue
        assert "warning" not in clsweep("plot", kind, "--width", width, "-o", "figure.pdf").stderr.lower()
        (page_width, page_height), words = words_of(clsweep.folder / "figure.pdf")
        assert abs(page_width - {"one": 238, "two": 496}[width]) <= 1
        for left, top, right, bottom, word in words:
            assert 0 <= left < right <= page_width and 0 <= top < bottom <= page_height, (kind, width, word)
        for a, b in itertools.combinations(words, 2):
            overlap = min(a[2], b[2]) - max(a[0], b[0]) > 0.2 and min(a[3], b[3]) > max(a[1], b[1])
            assert not overlap, (kind, width, a, b)
