CREATE SCHEMA IF NOT EXISTS aggregate;

-- The wrong first decisions that may be the case's fault: a needless question, or a call to another tool that was on offer.
CREATE OR REPLACE VIEW aggregate.arguable_choices AS
WITH marked AS (
  SELECT *, status = 'ok' AND (category = 'unnecessary-clarification' OR category = 'wrong-tool' AND finding IN ('other-tool', 'probe', 'premature')) AS arguable
  FROM aggregate.named_decisions
  WHERE origin IS NULL AND condition NOT IN ('declared', 'subtle', 'full') AND arm = '' AND on_slate IS NOT FALSE
)
SELECT
  run, model, condition, arm, case_id, order_group, expected, chosen,
  sum(count(*)) OVER (PARTITION BY run, model, condition, case_id) AS n_trials,
  count_if(arguable) AS n_chosen,
  arg_min(trial_id, (seed, repeat)) FILTER (arguable) AS trial_id
FROM marked
GROUP BY run, model, condition, arm, case_id, order_group, expected, chosen
QUALIFY n_chosen > 0;
