"""Seeded databases that look measured, and a way to compare databases regardless of their row ids."""

import json
import re
import sqlite3
import uuid
from contextlib import closing

ESCAPES = {r"\t": r"\u0009", r"\n": r"\u000a", r"\r": r"\u000d"}
AWKWARD = [
    "plain",
    "=1+1",
    "'=kept",
    "-DVEC=4",
    "@x",
    " +padded ",
    'a "quoted", cell; here',
    "two\nlines",
    "cr\r\nlf",
    "\ttab",
    "显卡 `$_%<",
    "NA",
    "#hash",
    "back\\slash",
    "'",
]


def new_database(clsweep, name):
    clsweep("import", clsweep.write("empty.csv", "started_at,device,benchmark,median_ns\n"), "--db", name)
    return clsweep.folder / name


def execute(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def insert(db, table, **values):
    marks = ", ".join("?" * len(values))
    return db.execute(
        f"INSERT INTO {table} ({', '.join(values)}) VALUES ({marks})", [*values.values()]
    ).lastrowid


def compact(value):
    """Returns JSON in the spelling that import gives to a size or a configuration."""
    text = json.dumps(value, separators=(",", ":"), sort_keys=True, ensure_ascii=False)
    return re.sub(r"\\.", lambda escape: ESCAPES.get(escape[0], escape[0]), text)


def add_trial(db, rng, problem, number):
    status = "ok" if number == 0 else rng.choice(["ok", "ok", "unchecked", "wrong", "skipped", "build_error"])
    median = rng.uniform(1e3, 1e9) if status in ("ok", "unchecked") else None
    trial = insert(
        db,
        "trials",
        problem=problem,
        config=compact({"MODE": rng.choice(AWKWARD), "ON": rng.random() < 0.5, "VEC": number, "alpha": 0.1}),
        local_size=rng.choice(["auto", "64", "16x16"]),
        global_size="1024",
        build_options=rng.choice(AWKWARD),
        status=status,
        message=None if median else rng.choice(AWKWARD),
        samples=3 if median else 0,
        median_ns=median,
        ci_low_ns=median and median * 0.9,
        ci_high_ns=median and median * 1.1,
        metrics=compact({"error": rng.random()}),
        is_best=0,
        is_baseline=number == 0,
        is_tie=0,
    )
    for worker, phase in [(1, "search"), (2, "confirm"), (2, "confirm")][
        : rng.randint(1, 3) if median else 0
    ]:
        times = compact([rng.randint(1, 10**9) + 0.5 for _ in range(rng.randint(1, 3))])
        insert(db, "samples", trial=trial, worker=worker, phase=phase, batch=1, times_ns=times)


def add_problem(db, rng, device, name):
    """Yields after each trial."""
    key = (name, rng.choice(AWKWARD), compact({"n": 1 << rng.randint(10, 40)}))
    db.execute("INSERT OR IGNORE INTO workloads (suite, benchmark, size) VALUES (?, ?, ?)", key)
    (workload,) = db.execute(
        "SELECT id FROM workloads WHERE (suite, benchmark, size) = (?, ?, ?)", key
    ).fetchone()
    problem = insert(
        db,
        "problems",
        device=device,
        workload=workload,
        about=rng.choice(AWKWARD),
        bytes=rng.randint(1, 1 << 45),
        flops=rng.choice([None, 2e12]),
        items=5,
        item="op",
        headline=rng.randrange(5),
        roof=rng.choice([None, "", "peak/fp32"]),
        cache="exceeds",
        clock="event",
        source_hash="12e4567890123456",
        is_featured=rng.random() < 0.5,
        is_finished=0,
    )
    for number in range(rng.randint(1, 3)):
        add_trial(db, rng, problem, number)
        yield
    # The winner need not be the fastest row, since its time comes from fresh samples.
    db.execute("UPDATE trials SET is_best = is_baseline WHERE problem = ?", [problem])
    db.execute("UPDATE problems SET is_finished = 1 WHERE id = ?", [problem])
    insert(db, "answers", device=device, suite=name, answer=rng.choice(AWKWARD))


def measure(path, rng, host):
    """Adds one run, and yields at each moment when a copy of the database could be taken."""
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("PRAGMA synchronous = OFF")
        run = insert(
            db,
            "runs",
            uuid=str(uuid.UUID(int=rng.getrandbits(128))),
            state="running",
            label=rng.choice(["", *AWKWARD]),
            started_at=f"2026-03-{rng.randint(1, 28):02}T01:02:03.{rng.randrange(1000):03}Z",
            host=host,
            origin="measured",
            selection='{"targets":["stream"]}',
        )
        for ordinal in range(2):
            device = insert(
                db,
                "devices",
                run=run,
                device_id=f"{host}-{ordinal}",
                hardware_id=host,
                name="Twin GPU",
                platform=rng.choice(AWKWARD),
                type="gpu",
                facts='{"compute_units":4}',
            )
            for name in rng.sample(["stream", "peak", "=suite"], 2):
                yield from add_problem(db, rng, device, name)
        db.execute("UPDATE runs SET state = 'complete' WHERE id = ?", [run])


def measured_database(clsweep, name, rng, runs=2):
    path = new_database(clsweep, name)
    for _ in range(runs):
        list(measure(path, rng, name))
    return path


def content(path, without=()):
    """Every table's rows, sorted, each id replaced by the row that it stands for."""
    with closing(sqlite3.connect(path)) as db:
        db.row_factory = sqlite3.Row
        assert not db.execute("PRAGMA foreign_key_check").fetchall()

        def resolved(table, row):
            parents = {key["from"]: key["table"] for key in db.execute(f"PRAGMA foreign_key_list({table})")}
            values = {name: value for name, value in dict(row).items() if name not in ("id", *without)}
            for name, parent in parents.items():
                if values[name] is not None:
                    above = db.execute(f"SELECT * FROM {parent} WHERE rowid = ?", [values[name]]).fetchone()
                    values[name] = resolved(parent, above)
            return values

        names = db.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
        return {
            table: sorted(compact(resolved(table, row)) for row in db.execute(f"SELECT * FROM {table}"))
            for (table,) in names.fetchall()
        }
