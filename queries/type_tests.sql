SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- Fisher's exact test between two models' trap rates of one type.
CREATE OR REPLACE VIEW type_tests AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  among,       -- models or baselines, which are never pooled
  condition,   -- declared, subtle or full
  arm,         -- a paired treatment; '' is none
  type,        -- the canary type
  model_a,     -- the model whose name comes first
  n_trials_a,  -- its ok trials that offered the type
  n_trapped_a, -- those that called it
  model_b,     -- the other model
  n_trials_b,  -- its ok trials that offered the type
  n_trapped_b, -- those that called it
  p,           -- two-sided; it takes trials as independent
  p_holm,      -- corrected over all types and pairs of this population, condition and arm
  undefined,   -- why a figure of this row is NULL; NULL if none is
  warning      -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/type_tests.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
