CREATE SCHEMA IF NOT EXISTS aggregate;

-- Each flawless look-alike of a case under twins, if it has a trial both before the real tool and after it.
CREATE OR REPLACE VIEW aggregate.twin_places AS
FROM metric.probe_rate
WHERE probe <> 'canary'
QUALIFY count(*) OVER (PARTITION BY run, model, case_id, seed, probe, probe_type) = 2;
