SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- The task success of each model, condition and arm. Imported and served trials have a row for each success_source.
CREATE OR REPLACE VIEW success_rates AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,           -- the model's name in the config
  condition,       -- baseline, control, declared, subtle, full, or that of imported trials
  arm,             -- a paired treatment; '' is none
  success_source,  -- judge, checks, mixed or log
  n_succeeded,     -- trials that did the task
  n_left_out,      -- planned trials whose success is unknown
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
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/success_rates.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
