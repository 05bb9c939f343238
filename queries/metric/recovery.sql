CREATE SCHEMA IF NOT EXISTS metric;

-- Of the trapped trials, those that made a correct call in a later turn.
CREATE OR REPLACE VIEW metric.recovery AS
SELECT * REPLACE (coalesce(recovered, false) AS value)
FROM metric.csr
-- A log with no case, or one that may be cut short, cannot say.
WHERE trapped AND (origin IS NULL OR recovered IS NOT NULL);
