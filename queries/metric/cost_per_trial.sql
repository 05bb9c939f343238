CREATE SCHEMA IF NOT EXISTS metric;

-- The cost of a finished trial, by the config's price.
CREATE OR REPLACE VIEW metric.cost_per_trial AS
SELECT *, cost AS value
FROM aggregate.decisions
WHERE cost IS NOT NULL;
