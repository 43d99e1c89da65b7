"""Every release must read tests/data/format-1.db, and that file must never be made again.

It was written by `run`, `nightly`, `accept`, `import` and an interrupted `run`, on PoCL."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from conftest import ROOT

FIXTURE = ROOT / "tests/data/format-1.db"


def stored(sql):
    with closing(sqlite3.connect(f"{FIXTURE.as_uri()}?immutable=1", uri=True)) as connection:
        connection.row_factory = sqlite3.Row
        return [dict(row) for row in connection.execute(sql)]


RESULTS = stored("SELECT * FROM results")


def as_set(rows):
    """Later releases may add columns. JSON counts by its value, and a number by 12 digits."""

    def plain(name, value):
        value = (
            json.loads(value) if name in ("size", "config", "metrics") and isinstance(value, str) else value
        )
        return f"{value:.12g}" if isinstance(value, (int, float)) else value or None

    return sorted(json.dumps([plain(name, row[name]) for name in RESULTS[0]], sort_keys=True) for row in rows)


@pytest.fixture(autouse=True)
def copied(clsweep):
    clsweep.db.parent.mkdir()
    shutil.copyfile(FIXTURE, clsweep.db)


def test_the_fixture_is_of_format_1_and_fills_every_table():
    assert stored("PRAGMA user_version") == [{"user_version": 1}]
    for table in stored("SELECT name FROM sqlite_master WHERE type = 'table'"):
        assert stored(f"SELECT 1 FROM {table['name']}"), table


def test_every_result_and_sample_is_exported_as_it_was_stored(clsweep):
    assert as_set(json.loads(clsweep("export", "--format", "json").stdout)) == as_set(RESULTS)
    exported = json.loads(clsweep("export", "--format", "json", "--samples").stdout)
    times = [ns for row in stored("SELECT times_ns FROM samples") for ns in json.loads(row["times_ns"])]
    assert sorted(row["time_ns"] for row in exported if row["time_ns"]) == pytest.approx(sorted(times))


def test_adding_to_it_changes_no_row(clsweep):
    clsweep(
        "import", clsweep.write("new.csv", "started_at,device,benchmark,median_ns\n2030-01-01,new,copy,9\n")
    )
    assert as_set(clsweep.results("device != 'new'")) == as_set(RESULTS)


@pytest.mark.parametrize("database", ["results/clsweep.db", "merged.db"])
def test_answers_conditions_and_acceptances_are_read_also_after_a_merge(clsweep, database):
    clsweep("merge", clsweep.db, "--db", "merged.db")
    labels = {row["label"] for row in stored("SELECT label FROM runs")}
    assert len(clsweep.query("SELECT * FROM results", db=clsweep.folder / database)) == len(RESULTS)
    assert labels == {"first \u2713", "nightly", ""}
    assert "256 numbers" in clsweep("show", "first \u2713", "--db", database, code=None).stdout
    verdict = clsweep("check", "nightly", "--db", database).stdout  # a regression, but for its acceptance
    assert "os_kernel Linux" in verdict
