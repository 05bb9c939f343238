CREATE SCHEMA IF NOT EXISTS metric;

-- Of the finished trials, those whose first reply could not be read.
CREATE OR REPLACE VIEW metric.format_failure_rate AS
SELECT *, status = 'format_failure' AS value, list_sum([if(c.status = 'format_failure', c.p, 0) FOR c IN if(drawn, all_choices, NULL)]) AS probability, all_error AS error_bound
FROM aggregate.decisions;
