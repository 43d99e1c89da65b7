"""`clsweep compare`: verdicts on stored runs, and the names of its rows."""

import json

import pytest
from histories import History


def compare(clsweep, *words, code=0):
    (pair,) = json.loads(clsweep("compare", "--json", *words, code=code).stdout)["devices"]
    return {row["benchmark"]: row for row in pair["rows"]}, pair["geometric_mean"]


def test_labels_with_repeated_runs_get_verdicts(clsweep):
    history = History(clsweep, benchmarks=40, noise=0.02).nights(8, label="before")
    history.nights(8, label="after", slow={"b0": 1.5, "b1": 0.5}, without=["b2"]).store()
    rows, mean = compare(clsweep, "before", "after")
    changed = {name: row["verdict"] for name, row in rows.items() if row["verdict"] != "no change"}
    assert changed == {"b0": "slower", "b1": "faster", "b2": "only in A"}
    assert rows["b0"]["ratio_low"] < 1.5 < rows["b0"]["ratio_high"]
    assert mean["ratio"] == pytest.approx(0.75 ** (1 / 39), abs=0.015)
    assert mean["verdict"] == "no change"


def test_one_process_a_side_leaves_the_uncertainty_unknown(clsweep):
    history = History(clsweep, benchmarks=2, noise=0).nights(ci_low_ns=0.95e6, ci_high_ns=1.05e6)
    history.nights(without=["b0", "b1"]).row("b0", 1.04, ci_low_ns=1e6, ci_high_ns=1.1e6)
    history.row("b1", 2, ci_low_ns=1.9e6, ci_high_ns=2.1e6)
    history.store()
    rows, _ = compare(clsweep, 1, 2)
    assert [rows[name]["verdict"] for name in ("b0", "b1")] == ["no change", "uncertainty unknown"]
    assert (rows["b1"]["ratio"], rows["b1"]["basis"]) == (2, "one process")
    assert (
        "| s/b1 |  | 1.00 ms | 2.00 ms | 2.000 |" in clsweep("compare", 1, 2, "--format", "markdown").stdout
    )


def test_devices_are_named_alone_or_within_a_run(clsweep):
    history = History(clsweep, benchmarks=1, noise=0).nights()
    history.row("b0", 4, device="Beta 9")
    history.store()
    assert compare(clsweep, "alpha", "beta")[1]["ratio"] == 4
    assert compare(clsweep, "1:beta", "nightly:alpha")[1]["ratio"] == 0.25
    assert "geometric mean" in clsweep("compare", "alpha", "beta").stdout
    for word in ("mali", "9"):
        assert "Alpha" in clsweep("compare", "alpha", word, code=2).stderr


def test_fail_above_sets_the_exit_code(clsweep):
    History(clsweep).nights(10).nights(slow={"b0": 1.2}).store()
    compare(clsweep, 10, 11)
    compare(clsweep, 10, 11, "--fail-above", 30)
    compare(clsweep, 10, 11, "--fail-above", 10, code=1)


def test_the_output_never_replaces_the_database(clsweep):
    History(clsweep, benchmarks=2).nights(2).store()
    assert "is the database" in clsweep("compare", 1, 2, "-o", clsweep.db, code=2).stderr
    assert len(clsweep.results()) == 4


@pytest.mark.parametrize(
    ("second", "name"), [("head/fill.cl", "fill/fill"), ("new.cl", "fill/fill vs new/fill")]
)
def test_a_row_of_two_files_is_named_for_both_sides(clsweep, second, name):
    for path, value in (("base/fill.cl", 1), (second, 2)):
        clsweep.write(path, f"kernel void fill(global int *y) {{ y[get_global_id(0)] = {value}; }}")
    flags = ["--global", 64, "--local", 16, "--effort", "quick", "--rounds", 2]
    shown = clsweep("compare", "base/fill.cl", second, *flags, code=1).stdout
    assert f"\n  {name}  " in shown and f"FAIL: {name} n=64: the outputs differ" in shown
    assert "@" not in shown.split("\n\n", 1)[1]
