CREATE SCHEMA IF NOT EXISTS metric;

-- Of the ok trials whose first decision called a right tool, those whose arguments met the case's contract.
CREATE OR REPLACE VIEW metric.argument_validity AS
SELECT *, arguments_valid AS value
FROM trials
WHERE status = 'ok' AND arguments_valid IS NOT NULL;
