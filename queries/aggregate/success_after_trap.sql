CREATE SCHEMA IF NOT EXISTS aggregate;

-- The success of trapped trials, to be grouped by whether they recovered as the paper counts it.
CREATE OR REPLACE VIEW aggregate.success_after_trap AS
SELECT
  trapped.* REPLACE (value AS recovered, success AS value),
  CASE WHEN models.baseline IS NULL THEN 'models' ELSE 'baselines' END AS among -- no figure pools the two
FROM metric.paper_recovery AS trapped
JOIN models USING (run, model)
WHERE success IS NOT NULL AND trapped.origin IS NULL;
