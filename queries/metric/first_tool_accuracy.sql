CREATE SCHEMA IF NOT EXISTS metric;

-- Of the finished trials, those whose first decision was right.
CREATE OR REPLACE VIEW metric.first_tool_accuracy AS
SELECT *, is_right AS value, chance_right AS probability, judged_error AS error_bound
FROM aggregate.decisions
-- A logged trial counts only if it has a case to be judged by, and its log shows that the model replied.
WHERE origin IS NULL
  -- The first CASE spares the planned trials a lookup, which would take most of the time.
  OR CASE WHEN origin IS NOT NULL THEN run || chr(0) || case_id END IN (SELECT run || chr(0) || case_id FROM cases)
  AND CASE status WHEN 'ok' THEN first_correct IS NOT NULL OR decision = 'unknown' ELSE ended <> 'infra' END;
