-- Which cases go wrong with no probe in sight?
-- Mend these first: a case that fails under baseline says little about any probe.
SELECT run, model, case_id, count(*) AS n_trials, count(*) FILTER (category <> 'correct') AS n_wrong,
  list_sort(list(DISTINCT category) FILTER (category <> 'correct')) AS categories,
  min(trial_id) FILTER (category <> 'correct') AS example
FROM trials
WHERE status = 'ok' AND condition = 'baseline' AND arm = '' AND (category IS NOT NULL OR first_correct)
GROUP BY ALL
HAVING n_wrong > 0
ORDER BY n_wrong DESC, run, model, case_id;
