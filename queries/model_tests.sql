SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- A test of whether CSR differs between the models under one condition and arm.
CREATE OR REPLACE VIEW model_tests AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  among,     -- models or baselines, which are never pooled
  condition, -- declared, subtle or full
  arm,       -- a paired treatment; '' is none
  test,      -- chi_square or kruskal_wallis
  unit,      -- what it takes as independent: call, trial or case
  n_models,  -- those that have such a unit
  n,         -- the units, summed over the models
  statistic, -- chi-square, or H
  dof,       -- degrees of freedom
  p,         -- the p-value
  undefined, -- why a figure of this row is NULL; NULL if none is
  warning    -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/model_tests.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
