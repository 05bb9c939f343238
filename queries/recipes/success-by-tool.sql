-- Do trials that use a tool succeed less often than the others?
-- A gap is no cause: hard tasks need other tools than easy ones.
WITH judged AS (
  SELECT run, model, condition, arm, success_source, trial_id, success,
    count(*) OVER cell AS n_all, sum(success::INTEGER) OVER cell AS n_succeeded
  FROM trials
  WHERE status = 'ok' AND success IS NOT NULL
  WINDOW cell AS (PARTITION BY run, model, condition, arm, success_source)
), used AS (
  SELECT DISTINCT run, trial_id, tool FROM calls WHERE kind = 'real'
)
SELECT run, model, condition, arm, success_source, tool, count(*) AS n_with, round(avg(success::INTEGER), 3) AS success_with,
  max(n_all) - n_with AS n_without, round((max(n_succeeded) - sum(success::INTEGER)) / nullif(n_without, 0), 3) AS success_without
FROM judged JOIN used USING (run, trial_id)
GROUP BY run, model, condition, arm, success_source, tool
ORDER BY success_with - success_without, run, model, condition, arm, success_source, tool;
