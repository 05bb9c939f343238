CREATE SCHEMA IF NOT EXISTS metric;

-- Of the trials that have a CSR, those that called no canary.
CREATE OR REPLACE VIEW metric.untrapped AS
SELECT * REPLACE (NOT value AS value, 1 - probability AS probability)
FROM metric.trapped;
