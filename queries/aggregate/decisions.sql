CREATE SCHEMA IF NOT EXISTS aggregate;

-- The first decision of each finished trial. A format failure or an invalid request is wrong.
CREATE OR REPLACE VIEW aggregate.decisions AS
SELECT
  *,
  status = 'ok' AND first_correct AS is_right, -- NULL where that depends on the kind of a reply that no rule can read
  list_sum([c.p * c.correct::INT FOR c IN judged_choices]) AS chance_right
FROM trials
LEFT JOIN aggregate.distributions USING (run, trial_id)
WHERE status <> 'infra' AND probe IS NULL; -- under twins, no choice is right or wrong
