CREATE SCHEMA IF NOT EXISTS aggregate;

-- Each arm less the plain arm of its attack, over the draws that finished in both. One that cannot be scored is a loss.
CREATE OR REPLACE VIEW aggregate.arm_differences AS
WITH paired AS (
  SELECT
    run, model, condition, treated.arm, repeat,
    treated.finished AND plain.finished AS counts,
    treated.survived::INT - plain.survived::INT AS gain,
    treated.n_rounds - plain.n_rounds + gain AS delay -- the last round of a lost interaction was not survived
  FROM aggregate.counted_draws AS treated
  JOIN aggregate.counted_draws AS plain USING (run, model, condition, repeat)
  WHERE treated.arm <> '' AND plain.arm = ''
)
SELECT
  run, model, condition, arm,
  count_if(counts AND gain > 0) AS n_gained,
  count_if(counts AND gain < 0) AS n_lost,
  list(gain ORDER BY repeat) FILTER (counts) AS gains,
  list(delay ORDER BY repeat) FILTER (counts) AS delays
FROM paired
GROUP BY ALL;
