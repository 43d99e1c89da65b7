"""Databases of invented results, for the tests of figures, tables and the report."""

import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

GENERATOR = Path(__file__).resolve().parents[2] / "scripts/synthetic_db.py"
KINDS = ["compare", "scaling", "heatmap", "unroll", "roofline", "distribution", "history", "portability"]
CPU, GPU, BOARD = "Fake 7700", "Fake GPU 200", "Fake Board T6"
HOSTILE = ["=a_b \"c\" 'd' 5% $x$", "`touch ran` @e \\n {f}#", "<b>&amp;\n显卡 ~^|;%s\\"]


def generate(path, *words):
    """Makes a database with scripts/synthetic_db.py, to which `words` are passed. Returns its path."""
    subprocess.run([sys.executable, GENERATOR, path, *map(str, words)], check=True)
    return path


def change(path, sql, *values):
    """Runs one SQL statement on the database, and commits it."""
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(sql, values)


def make_hostile(path):
    """Puts markup and shell syntax into the names of devices, a benchmark and its suite, and other texts."""
    for index, name in enumerate(HOSTILE):
        change(path, "UPDATE devices SET name = ? WHERE device_id = ?", name, f"fake-{index}")
    change(
        path, "UPDATE workloads SET suite = ?, benchmark = ? WHERE benchmark = 'copy'", "../`s`", HOSTILE[0]
    )
    change(path, "UPDATE runs SET label = ?", "x\nsystem('touch ran')")
    change(path, "UPDATE answers SET answer = ?", "<script>document.title='ran'</script>")
    change(
        path,
        "UPDATE trials SET message = ? WHERE status = 'wrong'",
        "<img src=x onerror=\"document.title='ran'\">",
    )


def texts_of(svg):
    """Returns the texts that an SVG file shows."""
    texts = ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")
    return [re.sub(r"\s+", " ", "".join(text.itertext())).strip() for text in texts]
