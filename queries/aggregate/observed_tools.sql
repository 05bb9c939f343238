CREATE SCHEMA IF NOT EXISTS aggregate;

-- The calls of imported and served trials, by tool. A tool is of the kind unknown in a trial that was not offered it.
CREATE OR REPLACE VIEW aggregate.observed_tools AS
SELECT
  run, model, condition, arm, tool, kind,
  min(type) AS type,
  count(*) AS n_calls,
  count(DISTINCT trial_id) AS n_trials,
  count(is_error) AS n_marked, -- known to have failed or not
  count_if(is_error IS TRUE) AS n_errors,
  arg_min(trial_id, (is_error IS NOT TRUE, case_id, seed, repeat)) AS example -- the first with an error, or else the first
FROM calls
WHERE origin IS NOT NULL
GROUP BY ALL;
