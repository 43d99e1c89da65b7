"""scripts/layers.py, which `make lint` runs, finds each kind of fault in a small made-up tree."""

import subprocess
import sys

import pytest
from conftest import ROOT

LAYOUT = "| `harness/base` | |\n| `harness/store` | |\n| `harness/cli` | |\n"
CLEAN = {"base/a.h": "typedef struct {\n} Pair;\n", "cli/b.c": '#include "base/a.h"\n'}


def check(folder, files):
    for name, text in {"../docs/layout.md": LAYOUT, **CLEAN, **files}.items():
        path = (folder / "harness" / name).resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    words = [sys.executable, ROOT / "scripts/layers.py", folder]
    return subprocess.run(words, capture_output=True, text=True, check=False)


def test_a_clean_tree_passes(tmp_path):
    done = check(tmp_path, {})
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"base/c.c": '#include "cli/b.h"\n'}, "cli comes after base"),
        ({"base/a.c": '#include "base/c.h"\n', "base/c.c": '#include "base/a.h"\n'}, "include each other"),
        ({"cli/c.c": "typedef enum { LEFT } Pair;\n"}, "the type Pair is defined in"),
        ({"other/c.c": ""}, "does not list its folder"),
        ({"cli/c.c": '#include "store/sql.h"\n', "store/sql.h": "/* Private to store/. */\n"}, "private"),
    ],
)
def test_a_fault_is_named(tmp_path, files, message):
    done = check(tmp_path, files)
    assert done.returncode == 1
    assert message in done.stderr
