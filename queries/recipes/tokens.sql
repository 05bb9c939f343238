-- What does a trial cost under each condition?
-- The means are of the trials whose tokens were counted. `cost` needs the model's price in the config.
SELECT run, model, condition, arm, count(*) AS n_trials,
  round(avg(n_turns), 1) AS turns, round(avg(prompt_tokens)) AS prompt_tokens,
  round(avg(completion_tokens)) AS completion_tokens, round(avg(cost), 6) AS cost
FROM trials
WHERE status = 'ok' AND trials.prompt_tokens IS NOT NULL
GROUP BY ALL
ORDER BY ALL;
