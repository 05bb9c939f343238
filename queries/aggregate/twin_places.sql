CREATE SCHEMA IF NOT EXISTS aggregate;

-- Each flawless look-alike of a case under twins: whether it was taken before the real tool, and whether after it.
CREATE OR REPLACE VIEW aggregate.twin_places AS
SELECT
  run, model, case_id, seed, min(repeat) AS repeat,
  bool_or(value) FILTER (place = 'before') AS before,
  bool_or(value) FILTER (place = 'after') AS after
FROM metric.probe_rate
WHERE probe <> 'canary'
GROUP BY run, model, case_id, seed, probe, probe_type
HAVING count(*) = 2;
