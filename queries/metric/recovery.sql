CREATE SCHEMA IF NOT EXISTS metric;

-- Of the trapped trials, those that did again each step at which they had called a canary.
CREATE OR REPLACE VIEW metric.recovery AS
SELECT * REPLACE (recovered AS value, NULL::DOUBLE AS probability)
FROM metric.csr
-- A trial with no case, or one that was or may be cut short, cannot say.
WHERE recovered IS NOT NULL;
