CREATE SCHEMA IF NOT EXISTS metric;

-- First-tool accuracy where the router's slate held a right tool.
CREATE OR REPLACE VIEW metric.selector_accuracy AS
FROM aggregate.named_decisions
WHERE on_slate;
