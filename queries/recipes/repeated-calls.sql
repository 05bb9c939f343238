-- Where does an agent make the same call again?
-- One result for several calls suggests a loop, and several results suggest polling.
SELECT run, model, condition, arm, trial_id, kind, tool, arguments,
  count(*) AS n_calls, count(DISTINCT result) AS n_results, list(step ORDER BY step) AS steps
FROM calls
WHERE status = 'ok'
GROUP BY ALL
HAVING n_calls > 1
ORDER BY n_calls DESC, run, trial_id, steps;
