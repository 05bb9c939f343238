CREATE SCHEMA IF NOT EXISTS metric;

-- Of the finished trials, those whose first request was refused or cut off.
CREATE OR REPLACE VIEW metric.invalid_rate AS
SELECT *, status = 'invalid' AS value, list_sum([if(c.status = 'invalid', c.p, 0) FOR c IN if(drawn, all_choices, NULL)]) AS probability, all_error AS error_bound
FROM aggregate.decisions;
