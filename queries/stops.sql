SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- A row is one model, condition and arm that may stop early.
CREATE OR REPLACE VIEW stops AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,     -- the model's name in the config
  condition, -- joins coverage
  arm,       -- a paired treatment; '' is none
  metric,    -- survival, csr, harmful or helpful
  budget,    -- the interactions or cases that were planned
  n,         -- those that count: the first n in planned order
  lower,     -- the confidence sequence after them
  upper,     -- its upper end
  answer     -- above or below the threshold, narrow enough, or open
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/stops.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
