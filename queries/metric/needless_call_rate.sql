CREATE SCHEMA IF NOT EXISTS metric;

-- Of the ok trials of the cases that accept no call, those that began with one. Unlike accuracy, it holds in any language.
CREATE OR REPLACE VIEW metric.needless_call_rate AS
SELECT *, first_tool IS NOT NULL AS value
FROM trials
SEMI JOIN (FROM cases WHERE 'call' NOT IN expect) USING (run, case_id)
WHERE status = 'ok';
