CREATE SCHEMA IF NOT EXISTS aggregate;

-- The imported and served trials, by the log or client that they came from.
CREATE OR REPLACE VIEW aggregate.observed_trials AS
SELECT
  run, model, condition, arm, source, format, incomplete,
  count(*) AS n_trials,
  sum(n_calls) AS n_calls,
  count_if(trapped) AS n_trapped,
  min((case_id, seed, repeat)) AS first_trial
FROM trials
WHERE origin IS NOT NULL
GROUP BY ALL;
