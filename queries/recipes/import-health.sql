-- How much of each log was imported, and what does it tell?
-- `rejects` has the line and the reason of each record that was not.
WITH kept AS (
  SELECT run, source, count(*) AS n_trials, count(*) FILTER (status = 'ok') AS n_ok,
    count(success) AS n_with_verdict, count(n_tools) AS n_with_tool_list, count(prompt_tokens) AS n_with_tokens
  FROM trials WHERE origin = 'import' GROUP BY ALL
), lost AS (
  SELECT run, source, count(*) AS n_rejects FROM rejects GROUP BY ALL
)
SELECT run, source, coalesce(COLUMNS('^n_.*'), 0)
FROM kept FULL JOIN lost USING (run, source)
ORDER BY run, source;
