SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- How the CSR, or the task success, of each cell varies over its seeds.
CREATE OR REPLACE VIEW seed_spread AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,     -- the model's name in the config
  condition, -- baseline, control, declared, subtle or full
  arm,       -- a paired treatment; '' is none
  measure,   -- csr or success
  seeds,     -- those with a trial that counts
  rates,     -- the mean of case means under each
  mean,      -- of those rates
  sd,        -- their sample standard deviation
  lowest,    -- the lowest of them
  highest,   -- the highest of them
  undefined, -- why a figure of this row is NULL; NULL if none is
  warning    -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/seed_spread.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
