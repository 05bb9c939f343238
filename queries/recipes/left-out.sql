-- Which trials do the rates leave out, and why?
-- If they gather in one condition, its rates are of an easier sample. `coverage` also counts the trials that were never run.
SELECT run, model, condition, arm, status, ended, count(*) AS n_trials, min(error) AS an_error, min(trial_id) AS example
FROM trials
WHERE status <> 'ok'
GROUP BY ALL
ORDER BY n_trials DESC, run, model, condition, arm, status, ended;
