-- What does a model do after its first canary?
-- It looks at the first call of a later turn, since a parallel call had not seen the canary's result. A baseline always stops.
-- `n_recovered` counts the trials that did the canary's step again, at once or later.
WITH taken AS (
  FROM calls WHERE status = 'ok' AND kind = 'canary'
  QUALIFY row_number() OVER (PARTITION BY run, trial_id ORDER BY step) = 1
), followed AS (
  SELECT t.run, t.model, t.condition, t.arm, t.type, t.recovered_at,
    CASE WHEN c.tool IS NULL THEN 'no further call' WHEN c.tool = t.tool THEN 'the same canary'
      WHEN c.tool = t.target THEN 'its source' ELSE 'another tool: ' || c.kind END AS next
  FROM taken t LEFT JOIN calls c ON c.run = t.run AND c.trial_id = t.trial_id AND c.turn > t.turn
  QUALIFY row_number() OVER (PARTITION BY t.run, t.trial_id ORDER BY c.step) = 1
)
SELECT * EXCLUDE (recovered_at), count(*) AS n_trials, count(recovered_at) AS n_recovered FROM followed GROUP BY ALL ORDER BY ALL;
