CREATE SCHEMA IF NOT EXISTS metric;

-- The paper's looser count: of the trapped trials, those that made any correct call in a later turn than their first canary call.
CREATE OR REPLACE VIEW metric.paper_recovery AS
SELECT * REPLACE (paper_recovered AS value)
FROM metric.recovery;
