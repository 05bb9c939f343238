-- Which real tool follows which?
-- A pair that always comes together may be better as one tool.
WITH pairs AS (
  SELECT run, model, condition, arm, trial_id, tool, lead(tool) OVER trial AS next_tool
  FROM calls
  WHERE status = 'ok'
  WINDOW trial AS (PARTITION BY run, trial_id ORDER BY step)
  QUALIFY kind = 'real' AND lead(kind) OVER trial = 'real'
)
SELECT run, model, condition, arm, tool, next_tool, count(*) AS n_times, count(DISTINCT trial_id) AS n_trials
FROM pairs
GROUP BY ALL
ORDER BY n_times DESC, run, model, condition, arm, tool, next_tool;
