CREATE SCHEMA IF NOT EXISTS metric;

-- Of the finished trials, those whose first reply could not be read.
CREATE OR REPLACE VIEW metric.format_failure_rate AS
SELECT *, status = 'format_failure' AS value
FROM aggregate.decisions;
