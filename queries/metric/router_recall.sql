CREATE SCHEMA IF NOT EXISTS metric;

-- Of the finished, routed trials of cases with a right tool, those whose slate held one.
CREATE OR REPLACE VIEW metric.router_recall AS
SELECT * REPLACE (on_slate AS value, NULL::DOUBLE AS probability)
FROM aggregate.named_decisions
WHERE on_slate IS NOT NULL;
