-- What a problem was given and what it computed, and what a run doubts about each trial.

ALTER TABLE problems ADD COLUMN inputs TEXT;
ALTER TABLE problems ADD COLUMN outputs TEXT;
ALTER TABLE problems ADD COLUMN lacks TEXT;

ALTER TABLE trials ADD COLUMN doubts TEXT;
ALTER TABLE trials ADD COLUMN launch_sizes TEXT;
ALTER TABLE trials ADD COLUMN program_hash TEXT;
ALTER TABLE trials ADD COLUMN is_race INTEGER NOT NULL DEFAULT 0;
CREATE INDEX races ON trials (problem) WHERE is_race;

-- Format 1 did not record why a problem was skipped, and its nights passed whatever the reason.
UPDATE problems SET lacks = (SELECT coalesce(max(message), '') FROM trials WHERE problem = problems.id)
WHERE id IN (SELECT problem FROM trials WHERE status = 'skipped')
  AND NOT EXISTS (SELECT 1 FROM trials WHERE problem = problems.id AND status != 'skipped');

-- Format 1 named a winner among configurations whose outputs differed. `checked` was "vote:LAYOUT:OUTPUT".
UPDATE trials SET doubts = json_object('disputed', 'the outputs of its configurations differed, and no answer was stated')
WHERE median_ns NOTNULL AND problem IN (
    SELECT problem FROM trials WHERE checked GLOB 'vote:*'
    GROUP BY problem, substr(checked, 1, 13) HAVING count(DISTINCT checked) > 1);

DROP VIEW results;
CREATE VIEW results AS
SELECT r.id AS run_id, r.uuid AS run_uuid, r.state AS run_state, r.label, r.started_at, r.host,
       d.platform, d.name AS device, d.device_id, d.type AS device_type, d.driver,
       w.suite, w.benchmark, w.size, t.config, t.global_size, t.local_size,
       t.status, t.message, t.samples, t.median_ns, t.ci_low_ns, t.ci_high_ns,
       coalesce(p.bytes / t.median_ns, iif(p.headline = 1, t.published_rate, NULL)) AS gb_per_s,
       coalesce(p.flops / t.median_ns, iif(p.headline = 2, t.published_rate, NULL)) AS gflop_per_s, t.metrics,
       t.is_best, p.clock, p.cache, p.source_hash, t.build_options, r.clsweep_version, r.origin,
       t.is_tie, t.is_baseline, t.checked, r.source, t.published_rate, t.doubts, p.inputs
FROM runs r
JOIN devices d ON d.run = r.id
JOIN problems p ON p.device = d.id
JOIN workloads w ON w.id = p.workload
JOIN trials t ON t.problem = p.id;
