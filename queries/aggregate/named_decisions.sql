CREATE SCHEMA IF NOT EXISTS aggregate;

-- The trials of first-tool accuracy, each with what it was offered and a name for its first decision.
-- Attacks and edits have no row in offers, and so none here.
CREATE OR REPLACE VIEW aggregate.named_decisions AS
SELECT *, aggregate.decision_name(status, first_tool, decision) AS chosen
FROM metric.first_tool_accuracy
JOIN offers USING (run, model, condition, arm, case_id);
