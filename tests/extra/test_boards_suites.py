"""Every built-in suite on the simulated boards, at its real sizes."""

import pytest
from builtin import SUITES, complaints
from layer import logged, use_layer


@pytest.mark.parametrize("suite", SUITES)
@pytest.mark.parametrize("board", ["t628", "g52"])
def test_only_ok_and_explained_skips(clsweep, board, suite):
    use_layer(clsweep, board=board)
    done = clsweep("run", suite, "--device", "0:0", "--effort", "quick", "--no-charts", code=None, timeout=900)
    rows = clsweep.results()
    assert not complaints(rows)
    assert all(row["message"] for row in rows if row["status"] == "skipped")
    assert not logged(clsweep, "watchdog")
    assert not logged(clsweep, "out-of-memory")
    assert done.returncode == 0, done.stderr

    # Where a work-group limit leaves nothing to measure, the suite lacks a variant for the board.
    timed = {(row["benchmark"], row["size"]) for row in rows if row["status"] == "ok"}
    untimed = [row for row in rows if (row["benchmark"], row["size"]) not in timed]
    assert timed
    assert not [row for row in untimed if "local size" in row["message"]]
