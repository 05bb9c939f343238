SET VARIABLE sweep = coalesce(getvariable('sweep'), '.');

-- One row for each difference between what a night was given and what the compared night before it was.
CREATE OR REPLACE VIEW changes AS
SELECT
  night, -- joins nights
  kind,  -- model, server, registry, probes, cases, setting, or rules when the scoring rules changed
  model, -- NULL for a change that all models meet
  text   -- the change in words
FROM read_parquet(getvariable('sweep') || '/changes.parquet', hive_partitioning = false);
