-- For which cases does the first choice change from trial to trial?
-- The trials of a row differ only in the order of the tools, or in nothing but their repeat.
SELECT run, model, case_id, count(*) AS n_trials,
  list_sort(list(DISTINCT coalesce(first_tool, '(no call)'))) AS first_choices
FROM trials
WHERE status = 'ok' AND condition = 'baseline' AND arm = ''
GROUP BY ALL
HAVING len(first_choices) > 1
ORDER BY len(first_choices) DESC, run, model, case_id;
