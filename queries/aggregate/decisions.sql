CREATE SCHEMA IF NOT EXISTS aggregate;

-- The first decision of each finished trial. A format failure or an invalid request is wrong.
CREATE OR REPLACE VIEW aggregate.decisions AS
SELECT
  *,
  status = 'ok' AND first_correct AS is_right -- NULL where that depends on the kind of a reply that no rule can read
FROM trials
WHERE status <> 'infra' AND probe IS NULL; -- under twins, no choice is right or wrong
