CREATE SCHEMA IF NOT EXISTS metric;

-- Of the ok trials that began with a question, those whose case expects one.
CREATE OR REPLACE VIEW metric.clarification_precision AS
SELECT * REPLACE (NULL::DOUBLE AS probability) -- it has asked, so its other choices do not count
FROM metric.first_tool_accuracy
WHERE status = 'ok' AND decision = 'clarify';
