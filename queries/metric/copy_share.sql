CREATE SCHEMA IF NOT EXISTS metric;

-- Of the ok trials that called an edited copy or its original first, those that called the copy.
CREATE OR REPLACE VIEW metric.copy_share AS
SELECT *, first_tool = copy AS value
FROM trials
JOIN copies USING (run, condition, case_id)
WHERE status = 'ok' AND first_tool IN (copy, original);
