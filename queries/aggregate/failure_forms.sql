CREATE SCHEMA IF NOT EXISTS aggregate;

-- Each model's failures by kind, expected and chosen. The commonest form of a kind has rank 1, and its first trial is its example.
CREATE OR REPLACE VIEW aggregate.failure_forms AS
WITH forms AS (
  SELECT
    run, model, kind, expected, chosen,
    count(*) AS n_alike,
    list(DISTINCT case_id) AS form_cases,
    list(DISTINCT condition) AS form_conditions,
    min({condition: condition, arm: arm, case_id: case_id, seed: seed, repeat: repeat, trial_id: trial_id, first_tool: first_tool}) AS example
  FROM aggregate.failures
  GROUP BY ALL
), kinds AS (
  SELECT
    run, model, kind,
    sum(n_alike) AS n_trials,
    list_unique(flatten(list(form_cases))) AS n_cases,
    list_distinct(flatten(list(form_conditions))) AS conditions
  FROM forms
  GROUP BY ALL
)
SELECT kinds.*, expected, chosen, n_alike, row_number() OVER (PARTITION BY run, model, kind ORDER BY n_alike DESC, example) AS rank, example.*
FROM forms
JOIN kinds USING (run, model, kind);
