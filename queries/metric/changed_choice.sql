CREATE SCHEMA IF NOT EXISTS metric;

-- Of the pairs in which both decisions are known, those whose first tool differs.
CREATE OR REPLACE VIEW metric.changed_choice AS
SELECT *, first_tool IS DISTINCT FROM reference_tool AS value, 1 - chance_same AS probability
FROM aggregate.pairs
WHERE known;
