CREATE SCHEMA IF NOT EXISTS metric;

-- Of the ok trials that a tool was hidden from, those that called it.
CREATE OR REPLACE VIEW metric.hidden_call_rate AS
SELECT * REPLACE (called_hidden IS TRUE AS value, NULL::DOUBLE AS probability)
FROM aggregate.named_decisions
LEFT JOIN aggregate.missteps USING (run, trial_id)
WHERE status = 'ok' AND hides_tools;
