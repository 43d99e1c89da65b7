-- What the nightly keeps beside the results, and the indexes that let `check` read a long history in one pass.

CREATE INDEX runs_in_time ON runs (label, host, started_at);
-- These two hold all that a replay reads, so that it never visits the tables.
CREATE INDEX problems_replayed ON problems (device, source_hash, data_hash, workload, strategy, is_finished);
CREATE INDEX winners_replayed ON trials (problem, median_ns, config, local_size, is_best) WHERE is_best;

-- The state of the machine and of the user's kernels: commit, os_kernel, governor, load, temperature.
CREATE TABLE conditions (
    run INTEGER NOT NULL REFERENCES runs,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (run, name)
) WITHOUT ROWID;

-- Suspects that were measured again in fresh workers.
CREATE TABLE rechecks (
    device INTEGER NOT NULL REFERENCES devices,
    workload INTEGER NOT NULL REFERENCES workloads,
    PRIMARY KEY (device, workload)
) WITHOUT ROWID;

-- `clsweep accept`: a series is taken as it stood after `run`. Without a workload, the device's own shift is.
CREATE TABLE acceptances (
    run INTEGER NOT NULL REFERENCES runs,
    device_id TEXT NOT NULL,
    workload INTEGER REFERENCES workloads,
    reason TEXT NOT NULL,
    accepted_at TEXT NOT NULL
);
CREATE INDEX acceptances_of_run ON acceptances (run);
