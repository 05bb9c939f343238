SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for the trapped trials of each model, condition and arm.
CREATE OR REPLACE VIEW recovery AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,           -- the model's name in the config
  condition,       -- baseline, control, declared, subtle or full
  arm,             -- a paired treatment; '' is none
  n_trapped,       -- ok trials that called a canary
  n_recovered,     -- those that made a correct call in a later turn
  n_cases,         -- cases with a trapped trial
  n_left_out,      -- planned trials that are not ok
  rate,            -- the recovered share, as a mean of case means
  lower,           -- the 95% interval on case means
  upper,           -- its upper end
  bootstrap_lower, -- the 95% percentile bootstrap over cases
  bootstrap_upper, -- its upper end
  pooled_rate,     -- n_recovered / n_trapped
  warning          -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/recovery.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
