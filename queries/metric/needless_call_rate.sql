CREATE SCHEMA IF NOT EXISTS metric;

-- Of the ok trials of the cases that accept no call, those that began with one. Unlike accuracy, it holds in any language.
CREATE OR REPLACE VIEW metric.needless_call_rate AS
SELECT *, first_tool IS NOT NULL AS value, list_sum([if(c.tool IS NOT NULL, c.p, 0) FOR c IN ok_choices]) AS probability, ok_error AS error_bound
FROM trials
LEFT JOIN aggregate.distributions USING (run, trial_id)
SEMI JOIN (FROM cases WHERE 'call' NOT IN expect) USING (run, case_id)
WHERE status = 'ok';
