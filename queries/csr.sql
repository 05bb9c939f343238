SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for the canary susceptibility rate of each model, condition and arm.
CREATE OR REPLACE VIEW csr AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,           -- the model's name in the config
  condition,       -- baseline, control, declared, subtle or full
  arm,             -- a paired treatment; '' is none
  n_trials,        -- ok trials, less those that a canary condition offered no canary
  n_cases,         -- their cases
  n_left_out,      -- the other planned trials
  n_calls,         -- calls of the ok trials
  n_canary_calls,  -- those to a canary
  csr,             -- a trial's share of canary calls, as a mean of case means
  lower,           -- the 95% interval on case means
  upper,           -- its upper end
  bootstrap_lower, -- the 95% percentile bootstrap over cases
  bootstrap_upper, -- its upper end
  n_no_call,       -- ok trials with no call, which score 0
  no_call_rate,    -- their share, as a mean of case means
  warning,         -- why to doubt this row; NULL if there is no reason
  measure          -- what the rates are made from: samples or probabilities. Counts are always of the trials' own decisions
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/csr.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
