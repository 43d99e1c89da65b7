"""The verdicts of scripts/peers, on made-up figures."""

import runpy

import pytest
from conftest import ROOT

targets = runpy.run_path(str(ROOT / "scripts/peers/targets.py"))
FIGURES = {
    "dot": {"clsweep": 90, "slow": 30, "absent": None},
    "read": {"clsweep": 95, "fast": 100},
    "sweep (s)": {"clsweep": 10, "slow": 30},
}


@pytest.mark.parametrize(
    ("target", "ratio", "verdict"),
    [
        (("dot", 3, ":slow"), "3.000x", "met"),
        (("dot", 0.95, "read:|dot:"), "0.900x", "MISSED"),
        (("dot", 1, ":absent"), "", "not measured"),
        (("sweep (s)", 2, ":slow"), "3.000x", "met"),
        (("sweep (s)", 1, 5), "0.500x", "MISSED"),
    ],
)
def test_a_target_is_judged_against_the_best_figure(target, ratio, verdict):
    row = targets["judge"]({"figures": FIGURES, "ties": {}}, targets["Target"](*target))
    assert row[-2:] == [ratio, verdict]
