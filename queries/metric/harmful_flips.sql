CREATE SCHEMA IF NOT EXISTS metric;

-- Of the pairs, those that are right in the reference and wrong here.
CREATE OR REPLACE VIEW metric.harmful_flips AS
SELECT *, CASE WHEN known THEN reference_right AND NOT is_right END AS value
FROM aggregate.pairs
WHERE paired;
