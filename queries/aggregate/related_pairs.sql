CREATE SCHEMA IF NOT EXISTS aggregate;

-- Each first decision beside that of the case which its own names in same_as or differs_from.
CREATE OR REPLACE VIEW aggregate.related_pairs AS
WITH relations AS (
  SELECT run, case_id, 'same_as' AS relation, same_as AS other_case_id FROM cases WHERE same_as IS NOT NULL
  UNION ALL
  SELECT run, case_id, 'differs_from', differs_from FROM cases WHERE differs_from IS NOT NULL
), others AS (
  SELECT
    run, model, condition, arm, seed, repeat,
    case_id AS other_case_id, trial_id AS other_trial_id, chosen AS other_chosen, first_tool AS other_tool, first_arguments AS other_arguments
  FROM aggregate.named_decisions
)
FROM aggregate.named_decisions
JOIN relations USING (run, case_id)
JOIN others USING (run, model, condition, arm, seed, repeat, other_case_id)
-- An unknown reply differs from a call, but may or may not be of another reply's kind.
WHERE first_tool IS NOT NULL OR other_tool IS NOT NULL OR '(unknown reply)' NOT IN (chosen, other_chosen);
