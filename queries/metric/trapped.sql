CREATE SCHEMA IF NOT EXISTS metric;

-- Of the trials that have a CSR, those that called any canary.
CREATE OR REPLACE VIEW metric.trapped AS
SELECT * REPLACE (trapped AS value)
FROM metric.csr;
