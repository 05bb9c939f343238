CREATE SCHEMA IF NOT EXISTS metric;

-- Of the pairs, those that are right in the reference and wrong here. Its probability is the chance of that for one sample of each.
CREATE OR REPLACE VIEW metric.harmful_flips AS
SELECT *, CASE WHEN known THEN reference_right AND NOT is_right END AS value, reference_chance * (1 - chance_right) AS probability
FROM aggregate.pairs
WHERE paired;
