CREATE SCHEMA IF NOT EXISTS metric;

-- Of the ok trials with a figure or an identifier in the answer, those in which each had been seen before.
CREATE OR REPLACE VIEW metric.answer_support AS
SELECT * REPLACE (answer_supported AS value, NULL::DOUBLE AS probability)
FROM metric.first_tool_accuracy
WHERE status = 'ok' AND answer_supported IS NOT NULL;
