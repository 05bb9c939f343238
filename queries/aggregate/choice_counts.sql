CREATE SCHEMA IF NOT EXISTS aggregate;

-- How often each case got each first decision, for the confusion table. One tool can have a right and a wrong row:
-- the case may name its arguments, or the model may have made a wrong call beside it.
CREATE OR REPLACE VIEW aggregate.choice_counts AS
WITH counted AS NOT MATERIALIZED (
  FROM aggregate.named_decisions WHERE is_right IS NOT NULL
), shares AS (
  SELECT
    run, model, condition, arm, case_id, order_group, expected, chosen, is_right AS correct,
    1 AS made, (chance_right IS NULL)::DOUBLE AS share, if(chance_right IS NOT NULL, judged_error, NULL) AS error_bound
  FROM counted
  UNION ALL
  SELECT run, model, condition, arm, case_id, order_group, expected, aggregate.decision_name(c.status, c.tool, c.decision), c.correct, 0, c.p, NULL
  FROM (SELECT *, unnest(judged_choices) AS c FROM counted)
)
SELECT
  run, model, condition, arm, case_id, order_group, expected, chosen, correct,
  sum(made) AS n_chosen,
  sum(share::DECIMAL(18, 12))::DOUBLE AS total, -- the same count, with probabilities in place of the trials that have them
  count(error_bound) AS n_measured,
  coalesce(sum(error_bound::DECIMAL(18, 12)), 0)::DOUBLE AS total_error
FROM shares
GROUP BY ALL;
