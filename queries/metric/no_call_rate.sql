CREATE SCHEMA IF NOT EXISTS metric;

-- Of the ok trials, those that called no tool.
CREATE OR REPLACE VIEW metric.no_call_rate AS
SELECT *, n_calls = 0 AS value
FROM trials
WHERE status = 'ok';
