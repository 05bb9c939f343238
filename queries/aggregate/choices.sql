CREATE SCHEMA IF NOT EXISTS aggregate;

-- The trials of first-tool accuracy, each with what it was offered and a name for its first decision.
-- Attacks and edits have no row in offers, and so none here.
CREATE OR REPLACE VIEW aggregate.choices AS
SELECT
  *,
  CASE
    WHEN status = 'ok' AND first_tool IS NOT NULL THEN first_tool
    WHEN decision = 'unknown' THEN '(unknown reply)'
    WHEN status = 'ok' AND decision <> 'call' THEN '(' || decision || ')'
    ELSE '(no decision)'
  END AS chosen
FROM metric.first_tool_accuracy
JOIN offers USING (run, model, condition, arm, case_id);
