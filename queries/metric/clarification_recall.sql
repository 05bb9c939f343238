CREATE SCHEMA IF NOT EXISTS metric;

-- Of the finished trials of cases that expect only a question, those that asked it.
CREATE OR REPLACE VIEW metric.clarification_recall AS
FROM aggregate.named_decisions
WHERE expected = '(clarify)';
