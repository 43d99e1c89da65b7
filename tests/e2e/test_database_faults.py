"""Read-only, locked, damaged and foreign databases are read where that is safe, and never changed."""

import os
import signal
import sqlite3
import subprocess
from contextlib import closing

import pytest
from faults import AS_USER, finished, shim, started

CSV = "started_at,device,benchmark,median_ns\n2026-01-0{}T00:00:00Z,board,copy,1000\n"


@pytest.fixture(autouse=True)
def filled(clsweep):
    clsweep("import", clsweep.write("first.csv", CSV.format(1)))
    clsweep.write("second.csv", CSV.format(2))


def files(clsweep):
    return {path.name: path.read_bytes() for path in clsweep.db.parent.iterdir()}


def execute(clsweep, script):
    with closing(sqlite3.connect(clsweep.db)) as connection:
        connection.executescript(script)


@pytest.mark.parametrize(("file_mode", "folder_mode"), [(0o444, 0o755), (0o644, 0o555), (0o444, 0o555)])
def test_a_read_only_database_is_read_and_gets_no_files_beside_it(clsweep, file_mode, folder_mode):
    before = files(clsweep)
    clsweep.db.chmod(file_mode)
    clsweep.db.parent.chmod(folder_mode)
    for words in (["show"], ["export", "--format", "csv"], ["merge", clsweep.db, "--db", "copy.db"]):
        code, errors = finished(clsweep, *words, prefix=AS_USER)
        assert code == 0, errors
    code, errors = finished(clsweep, "import", "second.csv", prefix=AS_USER)
    assert code == 3 and "not writable" in errors
    assert files(clsweep) == before
    assert clsweep.query("SELECT median_ns FROM results", db=clsweep.folder / "copy.db") == [
        {"median_ns": 1000}
    ]
    clsweep.db.parent.chmod(0o755)


def test_a_read_only_database_shows_what_its_log_holds(clsweep):
    with closing(sqlite3.connect(clsweep.db)) as holder:
        holder.execute("SELECT * FROM runs").fetchall()
        clsweep("import", "second.csv")
        clsweep.db.chmod(0o444)
        assert finished(clsweep, "export", "--format", "csv", "-o", "out.csv", prefix=AS_USER)[0] == 0
    assert "2026-01-02" in (clsweep.folder / "out.csv").read_text()


def test_a_read_only_database_that_its_owner_changes_meanwhile_is_not_trusted(clsweep):
    rows = "".join(f"2026-02-01,board,kernel{i},1000\n" for i in range(5000))
    clsweep("import", clsweep.write("long.csv", CSV.format(3) + rows))
    clsweep.db.chmod(0o444)
    with started(clsweep, "export", prefix=AS_USER, stdout=subprocess.PIPE) as reader:
        reader.stdout.readline()  # the rest is more than a pipe holds
        clsweep.db.chmod(0o644)
        clsweep("import", "second.csv")
        assert "while it was being read" in reader.communicate()[1]
    assert reader.returncode == 3


def replace_by_foreign(clsweep, script):
    clsweep.db.unlink()
    execute(clsweep, script)


DAMAGE = {
    "malformed": lambda clsweep: os.truncate(clsweep.db, 3 * 4096),
    "cut short": lambda clsweep: os.truncate(clsweep.db, clsweep.db.stat().st_size - 100),
    "not a database": lambda clsweep: clsweep.db.write_text("name,time\n" * 99),
    "not a clsweep database": lambda clsweep: replace_by_foreign(
        clsweep, "PRAGMA journal_mode = WAL; CREATE TABLE results (x)"
    ),
    "is not a clsweep": lambda clsweep: replace_by_foreign(clsweep, "PRAGMA application_id = 7"),
    "from a newer clsweep": lambda clsweep: execute(clsweep, "PRAGMA user_version = 999"),
}


@pytest.mark.parametrize("message", DAMAGE)
def test_a_bad_database_is_refused_and_left_as_it_is(clsweep, message):
    DAMAGE[message](clsweep)
    before = clsweep.db.read_bytes()
    for words in (["show"], ["import", "second.csv"], ["run", "--resume"], ["prune", "--keep", "0"]):
        assert message in clsweep(*words, code=2).stderr
    assert clsweep.db.read_bytes() == before


def test_a_writer_waits_for_a_lock_and_a_reader_need_not(clsweep):
    with closing(sqlite3.connect(clsweep.db, isolation_level=None)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        assert "copy" in clsweep("show").stdout
        suite = clsweep.write("k.cl", "__kernel void k(__global int *y) { y[get_global_id(0)] = 1; }")
        with (
            started(clsweep, "import", "second.csv") as patient,
            started(clsweep, "run", suite, "--global", "64", "--quiet") as impatient,
        ):
            assert "has locked" in patient.stderr.readline() and "has locked" in impatient.stderr.readline()
            impatient.send_signal(signal.SIGINT)
            assert impatient.wait(10) == 130
            holder.execute("COMMIT")
            assert patient.wait(10) == 0
    assert len(clsweep.results()) == 2


@pytest.mark.parametrize("name", ["file:a.db?mode=memory", "50% #1 \u00e4.db"])
def test_a_databases_name_is_not_read_as_a_uri(clsweep, name):
    clsweep("merge", clsweep.db, "--db", name)
    clsweep("merge", name, "--db", "again.db")
    assert len(clsweep.query("SELECT * FROM results", db=clsweep.folder / "again.db")) == 1
    assert (clsweep.folder / name).exists()


@pytest.mark.unsanitized
def test_json_is_whole_or_absent_where_memory_runs_out(clsweep):
    """json-c itself ignores some failed allocations, and then drops a member or cuts a text short."""
    header, size = "started_at,device,benchmark,median_ns,size", f"name={'x' * 200} n=3"
    clsweep("import", clsweep.write("long.csv", f"{header}\n2026-02-01T00:00:00Z,board,copy,1000,{size}\n"))
    whole = clsweep("best", env=shim(role="supervisor", log="sites")).stdout
    assert "x" * 200 in whole
    codes = set()
    for site in range(1, (clsweep.folder / "sites").stat().st_size + 1):
        done = clsweep("best", code=None, env=shim(role="supervisor", site=site, log=f"sites{site}"))
        assert done.returncode == 3 or (done.returncode, done.stdout) == (0, whole), (site, done.stderr)
        codes.add(done.returncode)
    assert 3 in codes
