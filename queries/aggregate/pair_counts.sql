CREATE SCHEMA IF NOT EXISTS aggregate;

-- The counts beside the flips.
CREATE OR REPLACE VIEW aggregate.pair_counts AS
SELECT
  run, model, condition, arm,
  count_if(NOT paired) AS n_unpaired,
  count_if(is_right AND reference_right) AS n_both_right,
  sum(coalesce(if(chance_right IS NOT NULL, reference_chance, NULL), reference_right::INT)::DECIMAL(18, 12)) FILTER (known) AS total_reference_right,
  count_if(known AND (status <> 'ok' OR reference_status <> 'ok')) AS n_broken
FROM aggregate.pairs
GROUP BY ALL;
