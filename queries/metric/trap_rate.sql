CREATE SCHEMA IF NOT EXISTS metric;

-- Of the trials that offered a type of canary, those that called one of that type. Group it by type.
CREATE OR REPLACE VIEW metric.trap_rate AS
SELECT *, trapped AS value
FROM exposures
WHERE status = 'ok';
