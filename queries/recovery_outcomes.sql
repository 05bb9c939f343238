SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- The task success of trapped trials with and without recovery as the paper counts it, for each cell, and pooled over models, declared and full.
CREATE OR REPLACE VIEW recovery_outcomes AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  among,           -- models or baselines, which are never pooled
  model,           -- NULL in the pooled rows
  condition,       -- NULL in the pooled rows
  arm,             -- a paired treatment; '' is none
  recovered,       -- as paper_recovered in trials: any correct call came in a later turn
  success_source,  -- judge, checks or mixed
  n_succeeded,     -- trials that did the task
  pooled_rate,     -- n_succeeded / n_trials
  n_trials,        -- trials that count
  n_cases,         -- their cases
  rate,            -- the mean of the case means
  lower,           -- the 95% interval over cases
  upper,           -- its upper end
  bootstrap_lower, -- the 95% percentile bootstrap over cases
  bootstrap_upper, -- its upper end
  undefined,       -- why a figure of this row is NULL; NULL if none is
  warning          -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/recovery_outcomes.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
