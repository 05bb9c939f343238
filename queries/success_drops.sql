SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- The task success under baseline less that of each other cell.
CREATE OR REPLACE VIEW success_drops AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,              -- the model's name in the config
  condition,          -- baseline, control, declared, subtle or full
  arm,                -- a paired treatment; '' is none
  success_source,     -- judge, checks or mixed
  n_cases,            -- cases that have the measure on both sides
  n_trials,           -- their trials under this condition and arm
  n_reference_trials, -- their trials on the other side
  rate,               -- under this condition and arm, on those cases
  reference_rate,     -- on the other side
  delta,              -- reference_rate - rate, so positive means worse than baseline
  lower,              -- the 95% interval of delta, over cases
  upper,              -- its upper end
  bootstrap_lower,    -- the 95% percentile bootstrap over cases
  bootstrap_upper,    -- its upper end
  p,                  -- two-sided sign-flip test over cases
  p_holm,             -- corrected over the models, or the baselines, in this comparison
  cohens_d,           -- the drop over trials, in pooled standard deviations
  undefined,          -- why a figure of this row is NULL; NULL if none is
  warning             -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/success_drops.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
