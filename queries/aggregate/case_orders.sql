CREATE SCHEMA IF NOT EXISTS aggregate;

-- How each case's first decisions vary over the seeds, each of which orders the tools.
CREATE OR REPLACE VIEW aggregate.case_orders AS
WITH by_seed AS (
  SELECT run, model, condition, arm, case_id, order_group, seed, count(*) AS n, count_if(value) AS n_right, n - n_right AS n_wrong
  FROM metric.first_tool_accuracy
  WHERE value IS NOT NULL AND origin IS NULL -- a log's seed is no order
  GROUP BY ALL
)
SELECT
  run, model, condition, arm, case_id, order_group,
  sum(n) AS n_trials,
  list(seed ORDER BY seed) AS seeds,
  list(n_right / n ORDER BY seed) AS accuracies,
  -- The chance that just one of two trials is right: under different seeds, and under the same seed.
  (sum(n_right) * sum(n_wrong) - sum(n_right * n_wrong)) / nullif((sum(n) * sum(n) - sum(n * n)) // 2, 0) AS disagreement,
  sum(n_right * n_wrong) / nullif(sum(n * (n - 1) // 2), 0) AS noise
FROM by_seed
GROUP BY ALL;
