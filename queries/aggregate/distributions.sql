CREATE SCHEMA IF NOT EXISTS aggregate;

-- Each trial's choices as three lists, for the metrics to add up: all of them, those that are known to be right or wrong,
-- and those that are ok. In each, p is scaled to add up to 1, so a sum of p is at most that list's error from the truth.
CREATE OR REPLACE VIEW aggregate.distributions AS
WITH listed AS (
  SELECT
    run, trial_id, any_value(open_mass) AS open,
    list({p: probability, tool: tool, status: choices.status, decision: choices.decision, correct: correct, category: choices.category, forbidden: forbidden,
      kind: kind, type: type, on_target: on_target, place: choices.place} ORDER BY rank) AS every,
    [c FOR c IN every IF c.correct IS NOT NULL] AS judged,
    [c FOR c IN every IF c.status = 'ok'] AS ok,
    list_sum([c.p FOR c IN every]) AS mass, list_sum([c.p FOR c IN judged]) AS judged_mass, list_sum([c.p FOR c IN ok]) AS ok_mass,
    any_value(drawn) AS drawn
  FROM choices
  JOIN trials USING (run, trial_id)
  GROUP BY run, trial_id
)
SELECT
  run, trial_id,
  [struct_update(c, p := c.p / mass) FOR c IN every] AS all_choices, open AS all_error,
  [struct_update(c, p := c.p / judged_mass) FOR c IN judged] AS judged_choices, open / (open + judged_mass) AS judged_error,
  [struct_update(c, p := c.p / ok_mass) FOR c IN ok] AS ok_choices, open / (open + ok_mass) AS ok_error,
  -- For a metric of the whole trial, the choices speak only where nothing came after them.
  if(drawn, ok_choices, NULL) AS final_choices
FROM listed;
