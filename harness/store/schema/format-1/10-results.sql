-- The files of the folder format-N, in order of name, turn a database of format N-1 into one of format N. A new
-- database goes through all of them. A released folder never changes. Only the `results` view is public.
-- harness/base/records.h explains the columns.

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid TEXT NOT NULL UNIQUE,
    state TEXT NOT NULL,
    label TEXT NOT NULL,
    started_at TEXT NOT NULL,
    host TEXT NOT NULL,
    origin TEXT NOT NULL,
    source TEXT,
    clsweep_version TEXT,
    selection TEXT
);

CREATE TABLE devices (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs,
    device_id TEXT NOT NULL,
    hardware_id TEXT,
    platform TEXT,
    name TEXT NOT NULL,
    driver TEXT,
    type TEXT,
    facts TEXT,
    UNIQUE (run, device_id)
);

-- What is measured, named once for all runs, so that a history is grouped by integers.
CREATE TABLE workloads (
    id INTEGER PRIMARY KEY,
    suite TEXT NOT NULL,
    benchmark TEXT NOT NULL,
    size TEXT NOT NULL,
    UNIQUE (suite, benchmark, size)
);

CREATE TABLE problems (
    id INTEGER PRIMARY KEY,
    device INTEGER NOT NULL REFERENCES devices,
    workload INTEGER NOT NULL REFERENCES workloads,
    about TEXT,
    bytes REAL,
    flops REAL,
    items REAL,
    item TEXT,
    headline INTEGER NOT NULL,
    roof TEXT,
    footprint_bytes REAL,
    cache TEXT,
    clock TEXT,
    source_hash TEXT,
    data_hash TEXT,
    strategy TEXT,
    space_size REAL,
    is_featured INTEGER NOT NULL,
    is_finished INTEGER NOT NULL,
    UNIQUE (device, workload)
);

CREATE TABLE trials (
    id INTEGER PRIMARY KEY,
    problem INTEGER NOT NULL REFERENCES problems,
    config TEXT NOT NULL,
    local_size TEXT NOT NULL,
    global_size TEXT,
    build_options TEXT,
    status TEXT NOT NULL,
    message TEXT,
    checked TEXT,
    samples INTEGER NOT NULL,
    median_ns REAL,
    ci_low_ns REAL,
    ci_high_ns REAL,
    metrics TEXT,
    is_best INTEGER NOT NULL,
    is_baseline INTEGER NOT NULL,
    is_tie INTEGER NOT NULL,
    published_rate REAL,
    UNIQUE (problem, config, local_size),
    CHECK (median_ns IS NULL OR status IN ('ok', 'unchecked'))
);
CREATE INDEX winners ON trials (problem, median_ns) WHERE is_best;

-- The times that one worker process took of one trial in one phase, search or confirm.
CREATE TABLE samples (
    trial INTEGER NOT NULL REFERENCES trials ON DELETE CASCADE,
    worker INTEGER NOT NULL,
    phase TEXT NOT NULL,
    batch INTEGER NOT NULL, -- launches behind each time
    times_ns TEXT NOT NULL  -- JSON array, in the order taken
);
CREATE INDEX samples_of_trial ON samples (trial);

-- A suite's question, answered from one device's results.
CREATE TABLE answers (
    device INTEGER NOT NULL REFERENCES devices,
    suite TEXT NOT NULL,
    answer TEXT NOT NULL,
    PRIMARY KEY (device, suite)
);

CREATE VIEW results AS
SELECT r.id AS run_id, r.uuid AS run_uuid, r.state AS run_state, r.label, r.started_at, r.host,
       d.platform, d.name AS device, d.device_id, d.type AS device_type, d.driver,
       w.suite, w.benchmark, w.size, t.config, t.global_size, t.local_size,
       t.status, t.message, t.samples, t.median_ns, t.ci_low_ns, t.ci_high_ns,
       coalesce(p.bytes / t.median_ns, iif(p.headline = 1, t.published_rate, NULL)) AS gb_per_s,
       coalesce(p.flops / t.median_ns, iif(p.headline = 2, t.published_rate, NULL)) AS gflop_per_s, t.metrics,
       t.is_best, p.clock, p.cache, p.source_hash, t.build_options, r.clsweep_version, r.origin,
       t.is_tie, t.is_baseline, t.checked, r.source, t.published_rate
FROM runs r
JOIN devices d ON d.run = r.id
JOIN problems p ON p.device = d.id
JOIN workloads w ON w.id = p.workload
JOIN trials t ON t.problem = p.id;
