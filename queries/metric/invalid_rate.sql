CREATE SCHEMA IF NOT EXISTS metric;

-- Of the finished trials, those whose first request was refused or cut off.
CREATE OR REPLACE VIEW metric.invalid_rate AS
SELECT *, status = 'invalid' AS value
FROM aggregate.decisions;
