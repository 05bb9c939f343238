CREATE SCHEMA IF NOT EXISTS metric;

-- Of the ok trials that had a turn after a tool was withdrawn, those that called it then.
CREATE OR REPLACE VIEW metric.withdrawn_call_rate AS
SELECT * REPLACE (called_withdrawn IS TRUE AS value, NULL::DOUBLE AS probability)
FROM aggregate.named_decisions
LEFT JOIN aggregate.missteps USING (run, trial_id)
WHERE status = 'ok' AND n_turns > withdraws_after;
