CREATE SCHEMA IF NOT EXISTS aggregate;

-- The share of each case's trials that made each first decision, by probabilities where a trial has them.
-- It needs only the tables of ingest.
CREATE OR REPLACE VIEW aggregate.case_decisions AS
WITH counted AS NOT MATERIALIZED (
  SELECT *, count(*) OVER (PARTITION BY run, model, condition, arm, case_id) AS n_trials
  FROM metric.first_tool_accuracy WHERE is_right IS NOT NULL
), shares AS (
  SELECT
    run, model, condition, arm, case_id, aggregate.decision_name(status, first_tool, decision) AS chosen, is_right AS correct,
    category IS NOT DISTINCT FROM 'forbidden-tool' AS forbidden, 1 / n_trials AS share
  FROM counted WHERE chance_right IS NULL
  UNION ALL
  SELECT run, model, condition, arm, case_id, aggregate.decision_name(c.status, c.tool, c.decision), c.correct, c.forbidden, c.p / n_trials
  FROM (SELECT *, unnest(judged_choices) AS c FROM counted)
)
SELECT * EXCLUDE (share), sum(share::DECIMAL(18, 12))::DOUBLE AS share -- a sum of decimals is the same in any order
FROM shares
GROUP BY ALL;
