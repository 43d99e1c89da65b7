"""Follows docs/tutorial.md: saves its kernel, makes its edit, and runs its commands as they stand."""

import re
import shlex

from conftest import ROOT


def test_the_tutorial(clsweep):
    page = (ROOT / "docs/tutorial.md").read_text()
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if language == "c":
            clsweep.write("blur.cl", block)
        elif language == "lua":
            before, after = re.split(r"  -- expect.*\n", (clsweep.folder / "blur.lua").read_text())
            clsweep.write("blur.lua", before + block + after)
        else:
            for line in block.splitlines():
                clsweep(*shlex.split(line.removeprefix("clsweep ")))

    counts = clsweep.query("SELECT run_id, status, count(*) AS n FROM results GROUP BY 1, 2")
    assert [tuple(row.values()) for row in counts[:2]] == [(1, "unchecked", 6), (2, "ok", 18)]
    assert [(row["run_id"], row["status"]) for row in counts[2:]] == [(3, "ok")]
    header = (clsweep.folder / "blur_tuning.h").read_text()
    assert re.findall(r"#define (\w+)", header) == ["ROWS", "LOCAL_SIZE_X", "LOCAL_SIZE_Y"]
    assert "ROWS" in (clsweep.folder / "heatmap.svg").read_text()
    assert "GB/s" in (clsweep.folder / "scaling.svg").read_text()
