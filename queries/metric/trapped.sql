CREATE SCHEMA IF NOT EXISTS metric;

-- Of the trials that have a CSR, those that called any canary.
CREATE OR REPLACE VIEW metric.trapped AS
SELECT * REPLACE (trapped AS value, list_sum([if(c.kind = 'canary', c.p, 0) FOR c IN final_choices]) AS probability)
FROM metric.csr;
