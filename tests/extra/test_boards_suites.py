"""Every built-in suite on the simulated boards, at its real sizes."""

import pytest
from builtin import SUITES, complaints, run_variants
from layer import logged, use_layer

pytestmark = pytest.mark.long


@pytest.mark.parametrize("suite", SUITES)
@pytest.mark.parametrize("board", ["t628", "g52"])
def test_only_ok_and_explained_skips(clsweep, board, suite):
    use_layer(clsweep, board=board)
    done = clsweep(
        "run", suite, "--device", "0:0", "--effort", "quick", "--no-charts", code=None, timeout=900
    )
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


@pytest.mark.parametrize("suite", SUITES)
def test_the_variants_of_normal_effort_are_opencl_c_1_1(clsweep, suite):
    use_layer(clsweep, board="t628")
    _, rows = run_variants(clsweep, suite, "integrated", "--device", "0:0")
    assert rows
    assert not complaints(rows)


def test_a_wrong_answer_as_large_as_the_board_allows_is_still_named(clsweep):
    use_layer(clsweep, board="g52", watchdog_ms=0)
    suite = """benchmark "big" {
      code = [[__kernel void right(__global uint *y) { y[get_global_id(0)] = get_global_id(0); }
               __kernel void big(__global uint *y) {
                 size_t i = get_global_id(0); y[i] = i + (i % 30000000 == 2999999); }]],
      global_size = 63 << 20, reference = "right",
      args = function() return { output("y", "uint", 63 << 20) } end }"""
    clsweep("run", clsweep.write("big.lua", suite), "--effort", "quick", "--no-charts", code=1)
    [row] = clsweep.results()
    assert "y[2999999]: got 3000000, expected 2999999; 3 of 66060288 differ" in row["message"]
    assert not logged(clsweep, "out-of-memory")
