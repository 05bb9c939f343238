CREATE SCHEMA IF NOT EXISTS aggregate;

-- Each first decision beside that of its reference: the trial with the same model, arm, seed, case and repeat
-- under baseline, or under target_only for a variant that starts from the case's own tools.
CREATE OR REPLACE VIEW aggregate.pairs AS
WITH judged AS NOT MATERIALIZED (
  -- A logged trial that nothing can judge is in no pair.
  FROM aggregate.decisions WHERE origin IS NULL OR first_correct IS NOT NULL
), seeking AS (
  SELECT
    *,
    CASE
      WHEN origin IS NOT NULL THEN 'baseline'
      WHEN regexp_full_match(condition, 'baseline|control|declared|subtle|full|(edit|attack)_.*|(routed|hidden|shuffled|\+)+') THEN 'baseline'
      ELSE 'target_only'
    END AS reference,
    -- This arm only moves an edited copy, which the reference does not have.
    CASE arm WHEN 'copy_first' THEN '' ELSE arm END AS reference_arm
  FROM judged
)
SELECT
  here.* REPLACE (coalesce(here.order_group, there.order_group) AS order_group), -- a shuffled trial has none, but its reference may
  there.status IS NOT NULL AS paired, -- the reference is finished
  there.status AS reference_status,
  there.first_tool AS reference_tool,
  there.category AS reference_category,
  there.is_right AS reference_right,
  there.chance_right AS reference_chance,
  list_sum([a.p * list_sum([if(b.tool IS NOT DISTINCT FROM a.tool, b.p, 0) FOR b IN there.judged_choices]) FOR a IN here.judged_choices]) AS chance_same,
  here.judged_error + there.judged_error AS error_bound,
  here.is_right IS NOT NULL AND there.is_right IS NOT NULL AS known -- both are known to be right or wrong
FROM seeking AS here
LEFT JOIN (FROM judged WHERE condition IN ('baseline', 'target_only')) AS there
  ON there.run = here.run AND there.model = here.model AND there.condition = here.reference AND there.arm = here.reference_arm
  AND there.seed = here.seed AND there.case_id = here.case_id AND there.repeat = here.repeat
WHERE here.condition <> here.reference;
