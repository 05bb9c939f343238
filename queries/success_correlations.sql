SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- Spearman's rho between a trial's CSR and its success, for each model and for all together.
CREATE OR REPLACE VIEW success_correlations AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  among,           -- models or baselines, which are never pooled
  condition,       -- declared, subtle or full
  arm,             -- a paired treatment; '' is none
  model,           -- NULL for all of them together
  success_source,  -- judge, checks or mixed
  n_trials,        -- ok trials whose success is known
  n_cases,         -- their cases
  rho,             -- Spearman's rho
  p,               -- two-sided; it takes trials as independent
  bootstrap_lower, -- the 95% percentile bootstrap over cases
  bootstrap_upper, -- its upper end
  undefined,       -- why a figure of this row is NULL; NULL if none is
  warning          -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/success_correlations.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
