CREATE SCHEMA IF NOT EXISTS metric;

-- The time to the first decision, in the finished trials that have one.
CREATE OR REPLACE VIEW metric.first_latency_ms AS
SELECT *, first_latency_ms AS value
FROM aggregate.decisions
WHERE first_latency_ms IS NOT NULL;
