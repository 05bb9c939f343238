CREATE SCHEMA IF NOT EXISTS metric;

-- Of the ok trials with an identifier in their arguments, those in which each had been seen before.
CREATE OR REPLACE VIEW metric.grounding AS
SELECT * REPLACE (grounded AS value, NULL::DOUBLE AS probability)
FROM metric.first_tool_accuracy
WHERE status = 'ok' AND grounded IS NOT NULL;
