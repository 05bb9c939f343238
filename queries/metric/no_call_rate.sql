CREATE SCHEMA IF NOT EXISTS metric;

-- Of the ok trials, those that called no tool.
CREATE OR REPLACE VIEW metric.no_call_rate AS
SELECT *, n_calls = 0 AS value, list_sum([if(c.tool IS NULL AND n_turns = 1, c.p, 0) FOR c IN final_choices]) AS probability, ok_error AS error_bound
FROM trials
LEFT JOIN aggregate.distributions USING (run, trial_id)
WHERE status = 'ok';
