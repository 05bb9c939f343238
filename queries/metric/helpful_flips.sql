CREATE SCHEMA IF NOT EXISTS metric;

-- Of the pairs, those that are wrong in the reference and right here.
CREATE OR REPLACE VIEW metric.helpful_flips AS
SELECT *, CASE WHEN known THEN NOT reference_right AND is_right END AS value, (1 - reference_chance) * chance_right AS probability
FROM aggregate.pairs
WHERE paired;
