"""clsweep merge."""

import random
import sqlite3
from contextlib import closing

import pytest
from exchange import content, execute, measure, measured_database, new_database

HEADER = "started_at,device,benchmark,config,median_ns\n"


def copy_of(path, name):
    with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(path.with_name(name))) as copy:
        source.backup(copy)
    return path.with_name(name)


@pytest.mark.parametrize("seed", range(4))
def test_any_order_and_any_earlier_snapshot_give_the_union_of_the_final_databases(clsweep, seed):
    rng = random.Random(seed)
    finals, snapshots = [], []
    for host in ("a", "b"):
        finals.append(new_database(clsweep, f"{host}.db"))
        for _ in range(2):
            for _ in measure(finals[-1], rng, host):
                if rng.random() < 0.2:
                    snapshots.append(copy_of(finals[-1], f"snapshot{len(snapshots)}.db"))
    first, second = map(content, finals)
    expected = {table: sorted(first[table] + second[table]) for table in first}
    expected["workloads"] = sorted(set(expected["workloads"]))
    for attempt in range(2):
        sources = rng.sample(finals * 2 + snapshots, len(snapshots) + 4)
        cut = rng.randrange(1, len(sources))
        clsweep("merge", *sources[:cut], "--db", f"part{attempt}.db")
        clsweep("merge", *sources[cut:], f"part{attempt}.db", "--db", f"all{attempt}.db")
        assert content(clsweep.folder / f"all{attempt}.db") == expected
    assert content(finals[0]) == first


def test_a_later_merge_completes_a_run_and_keeps_its_id(clsweep):
    board = new_database(clsweep, "board.db")
    run = measure(board, random.Random(1), "board")
    next(run)
    assert "1 run added" in clsweep("merge", board).stdout
    assert [(row["run_id"], row["run_state"]) for row in clsweep.results()] == [(1, "running")]
    list(run)
    assert "0 runs added, 1 brought up to date" in clsweep("merge", board).stdout
    assert {(row["run_id"], row["run_state"]) for row in clsweep.results()} == {(1, "complete")}
    assert content(clsweep.db) == content(board)
    assert "0 runs added, 0 brought up to date, 1 there already" in clsweep("merge", clsweep.db).stdout


def test_a_database_that_is_being_written_can_be_merged(clsweep):
    board = measured_database(clsweep, "board.db", random.Random(2))
    before = content(board)
    with closing(sqlite3.connect(board, isolation_level=None)) as writer:
        writer.executescript("BEGIN IMMEDIATE; UPDATE runs SET label = 'uncommitted'")
        clsweep("merge", board, timeout=20)
    assert content(clsweep.db) == before


@pytest.mark.parametrize("order", [1, -1])
def test_the_measured_run_takes_the_place_of_its_imported_copy(clsweep, order):
    board = measured_database(clsweep, "board.db", random.Random(3))
    clsweep("export", "--db", board, "--best", "-o", "best.csv")
    clsweep("import", "best.csv", "--db", "copy.db")
    clsweep("merge", *[board, "copy.db"][::order])
    assert content(clsweep.db) == content(board)


@pytest.mark.parametrize("order", [1, -1])
def test_imported_parts_of_one_sweep_are_pooled_under_one_winner(clsweep, order):
    for name, rows in (("a", ["V=1,30", "V=2,20"]), ("b", ["V=2,20", "V=4,10"])):
        text = HEADER + "".join(f"2026-01-01,GPU,s/b,{row}\n" for row in rows)
        clsweep("import", clsweep.write("part.csv", text), "--db", f"{name}.db")
    clsweep("merge", *["a.db", "b.db"][::order])
    assert sorted((row["median_ns"], row["is_best"]) for row in clsweep.results()) == [
        (10, 1),
        (20, 0),
        (30, 0),
    ]


def test_imports_that_disagree_are_refused(clsweep):
    for time in (10, 20):
        clsweep(
            "import", clsweep.write("a.csv", f"{HEADER}2026-01-01,GPU,s/b,,{time}\n"), "--db", f"{time}.db"
        )
    assert "different imported results for s/b" in clsweep("merge", "10.db", "20.db", code=2).stderr
    assert [row["median_ns"] for row in clsweep.results()] == [10]


def test_tables_that_merge_does_not_know_are_copied(clsweep):
    schema = """
        CREATE TABLE a_remarks (id INTEGER PRIMARY KEY, reading INTEGER REFERENCES readings, text TEXT);
        CREATE TABLE readings (device INTEGER PRIMARY KEY REFERENCES devices, heat REAL);
        CREATE TABLE tags (run REFERENCES runs, name, value, PRIMARY KEY (run, name)) WITHOUT ROWID;
    """
    local = measured_database(clsweep, "local.db", random.Random(4))
    board = new_database(clsweep, "board.db")
    execute(local, schema)
    run = measure(board, random.Random(5), "board")
    next(run)
    execute(board, schema + "INSERT INTO readings VALUES (1, 40); INSERT INTO tags VALUES (1, 'load', 1)")
    clsweep("merge", board, "--db", local)
    list(run)
    execute(board, "UPDATE readings SET heat = 70; UPDATE tags SET value = 2")
    clsweep("merge", board, "--db", local)
    execute(board, "INSERT INTO a_remarks (reading, text) VALUES (1, 'hot'), (NULL, 'general')")
    clsweep("merge", board, board, "--db", local)
    for table in ("a_remarks", "readings", "tags"):
        assert content(local)[table] == content(board)[table] != []


def test_an_acceptance_made_later_on_either_side_is_kept(clsweep):
    board = measured_database(clsweep, "board.db", random.Random(8))
    execute(board, "INSERT INTO conditions VALUES (2, 'governor', 'performance')")
    clsweep("merge", board)
    accept = "INSERT INTO acceptances (run, device_id, workload, reason, accepted_at)"
    accept += " VALUES (1, 'd', {}, 'why', 'now')"
    execute(board, accept.format(1))
    execute(clsweep.db, accept.format("NULL"))
    clsweep("merge", board, board)
    clsweep("merge", clsweep.db, "--db", board)
    assert content(clsweep.db) == content(board)
    assert [len(content(board)[table]) for table in ("acceptances", "conditions")] == [2, 1]


def test_a_bad_source_is_named_and_changes_nothing(clsweep):
    good = measured_database(clsweep, "good.db", random.Random(6))
    execute(clsweep.folder / "foreign.db", "CREATE TABLE t (x)")
    execute(copy_of(good, "orphans.db"), "DELETE FROM devices")
    (clsweep.folder / "cut.db").write_bytes(good.read_bytes()[:20000])
    clsweep("merge", good)
    for name in ("missing.db", "empty.csv", "foreign.db", "orphans.db", "cut.db"):
        assert name in clsweep("merge", name, code=2).stderr
    assert content(clsweep.db) == content(good)
