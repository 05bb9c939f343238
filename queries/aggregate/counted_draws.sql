CREATE SCHEMA IF NOT EXISTS aggregate;

-- The interactions that count: those that the plan draws, up to an early stop. One that never ran is unfinished.
CREATE OR REPLACE VIEW aggregate.counted_draws AS
SELECT
  * EXCLUDE (fate, n),
  coalesce(fate, 'unfinished') AS fate,
  fate IS NOT NULL AND fate <> 'unfinished' AS finished,
  fate IS NOT DISTINCT FROM 'survived' AS survived
FROM draws
LEFT JOIN interactions USING (run, model, condition, arm, seed, case_id, repeat)
LEFT JOIN (SELECT run, model, condition, arm, n FROM stops) USING (run, model, condition, arm)
WHERE n IS NULL OR repeat < n;
