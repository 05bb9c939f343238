-- Which real tools fail most?
-- `n_known` counts the calls whose log says whether they failed, and the share is of those.
SELECT run, model, condition, arm, tool, count(*) AS n_calls, count(is_error) AS n_known,
  sum(is_error::INTEGER) AS n_errors, round(avg(is_error::INTEGER), 3) AS error_share,
  min(trial_id) FILTER (is_error) AS example
FROM calls
WHERE status = 'ok' AND kind = 'real'
GROUP BY ALL
ORDER BY n_errors DESC, n_calls DESC, run, model, condition, arm, tool;
