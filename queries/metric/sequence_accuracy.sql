CREATE SCHEMA IF NOT EXISTS metric;

-- Of the finished trials that had steps to take, those that took each in order, with no forbidden call.
CREATE OR REPLACE VIEW metric.sequence_accuracy AS
SELECT * REPLACE (CASE WHEN is_right IS NOT NULL THEN status = 'ok' AND sequence_correct END AS value, NULL::DOUBLE AS probability)
FROM aggregate.named_decisions
WHERE CASE status WHEN 'ok' THEN sequence_correct IS NOT NULL ELSE needs_steps END;
