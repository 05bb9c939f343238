SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each model, condition, arm and tag that ran under two seeds or more. Each seed gives a case another order of the tools.
CREATE OR REPLACE VIEW position_variance AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,          -- the model's name in the config
  condition,      -- a condition of the benchmark, or a variant
  arm,            -- a paired treatment; '' is none
  tag,            -- only the cases with this tag; '' is all cases
  n_orders,       -- seeds
  n_trials,       -- trials of the cases below
  n_cases,        -- cases with a finished trial under every seed
  n_left_out,     -- the other trials
  n_unstable,     -- cases whose accuracy differs between seeds
  worst_seed,     -- the seed with the lowest first-tool accuracy
  worst_accuracy, -- that accuracy
  best_accuracy,  -- the highest
  variance,       -- the sample variance of the seeds' accuracies
  disagreement,   -- the chance that just one of a case's two trials under different seeds is right
  lower,          -- its 95% interval
  upper,          -- the upper end
  noise           -- the same for two repeats of one seed; NULL without repeats
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/position_variance.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
