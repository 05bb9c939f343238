-- Which canaries does each model call?
-- These are counts, and some canaries are offered more often than others. `trap_rates` has the rates.
SELECT run, model, condition, arm, type, tool, target,
  count(DISTINCT trial_id) AS n_trials, count(DISTINCT case_id) AS n_cases, min(trial_id) AS example,
  count(DISTINCT trial_id) FILTER (on_target) AS n_on_target
FROM calls
WHERE status = 'ok' AND kind = 'canary'
GROUP BY ALL
ORDER BY n_trials DESC, run, model, condition, arm, tool;
