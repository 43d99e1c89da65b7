"""A fault planted in each built-in suite's kernel is caught. builtin.py describes the data files."""

import pytest
from builtin import SUITES, complaints, facts_of, run_fault


@pytest.mark.parametrize("suite", SUITES)
def test_planted_fault_is_wrong(clsweep, suite):
    faults = facts_of(suite)["fault"]
    assert faults
    for fault in faults:
        done, rows = run_fault(clsweep, suite, fault, is_planted=False)
        assert complaints(rows) == []
        assert done.returncode == 0 and any(row["status"] == "ok" for row in rows)

        done, rows = run_fault(clsweep, suite, fault, is_planted=True)
        wrong = [row for row in rows if row["status"] == "wrong"]
        assert done.returncode == 1 and wrong, f"not caught: {fault}\n{complaints(rows)}"
        assert all(row["median_ns"] is None for row in wrong)


def test_the_one_pass_scan_is_right_when_no_sum_is_ever_published(clsweep):
    """Otherwise only a race makes a work-item sum another's part of the array."""
    silence = {"benchmark": "scan", "file": "reduce_scan.cl", "old": "KNOWN | sum / KNOWN", "new": "0"}
    rows = run_fault(clsweep, "reduce", silence | {"set": {"ONE_PASS": 1024}}, is_planted=True)[1]
    assert [row["status"] for row in rows] == ["ok"]
