"""Every release must read tests/data/format-1.db, and that file must never be made again.

It was written by `run`, `nightly`, `accept`, `import` and an interrupted `run`, on PoCL."""

import json
import resource
import shutil
import signal
import sqlite3
from contextlib import closing

import pytest
from conftest import ROOT
from faults import AS_USER, finished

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


def version(clsweep):
    return clsweep.query("PRAGMA user_version")[0]["user_version"]


def add_a_row(clsweep, **options):
    path = clsweep.write("new.csv", "started_at,device,benchmark,median_ns\n2030-01-01,new,copy,9\n")
    return finished(clsweep, "import", path, **options)[0]


@pytest.mark.parametrize("mode", [0o644, 0o444])
def test_reading_and_merging_leave_the_file_as_it_is(clsweep, mode):
    clsweep.db.chmod(mode)
    for words in (["show"], ["check", "nightly"], ["table"], ["merge", clsweep.db, "--db", "merged.db"]):
        code, errors = finished(clsweep, *words, prefix=AS_USER)
        assert code == 0, errors
    assert clsweep.db.read_bytes() == FIXTURE.read_bytes()
    assert as_set(clsweep.query("SELECT * FROM results", db=clsweep.folder / "merged.db")) == as_set(RESULTS)


def test_writing_migrates_it_to_the_schema_of_a_new_database(clsweep):
    assert (add_a_row(clsweep), version(clsweep)) == (0, 2)
    clsweep("import", "new.csv", "--db", "new.db")
    schema = "SELECT sql FROM sqlite_master ORDER BY name"
    assert clsweep.query(schema) == clsweep.query(schema, db=clsweep.folder / "new.db")


@pytest.mark.unsanitized
@pytest.mark.parametrize("is_killed", [False, True])
def test_a_migration_that_runs_out_of_room_or_is_killed_changes_nothing(clsweep, is_killed):
    """The log grows a page at a time. A write past the limit fails, or ends the process with SIGXFSZ."""
    with closing(
        sqlite3.connect(clsweep.db)
    ) as holder:  # a log longer than the index that SQLite makes for it
        holder.executescript("CREATE TABLE padding AS SELECT zeroblob(40000); DROP TABLE padding")
        files = {path: path.read_bytes() for path in clsweep.db.parent.iterdir() if path.suffix != ".db-shm"}
    log_bytes = len(files[clsweep.db.with_suffix(".db-wal")])
    versions = set()
    for limit_bytes in range(log_bytes, log_bytes + 60000, 3000):
        for path, contents in files.items():
            path.write_bytes(contents)

        def limit(limit_bytes=limit_bytes):
            signal.signal(signal.SIGXFSZ, signal.SIG_DFL if is_killed else signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit_bytes, limit_bytes))

        add_a_row(clsweep, preexec_fn=limit, restore_signals=False)
        versions.add(version(clsweep))
        assert clsweep.query("PRAGMA integrity_check") == [{"integrity_check": "ok"}]
        assert ("doubts" in clsweep.results()[0]) == (version(clsweep) == 2)
        assert (add_a_row(clsweep), version(clsweep)) == (0, 2)
        assert as_set(clsweep.results("device != 'new'")) == as_set(RESULTS)
    assert versions == {1, 2}


def test_a_winner_among_outputs_that_differed_is_marked(clsweep):
    with closing(sqlite3.connect(clsweep.db)) as connection, connection:
        connection.execute(
            "UPDATE trials SET checked = printf('vote:0000000a:%08x', id) WHERE median_ns NOTNULL"
        )
    assert "disputed" in clsweep("export").stdout
