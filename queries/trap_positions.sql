SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each row of trap_rates on each side of the canaries' sources.
CREATE OR REPLACE VIEW trap_positions AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,           -- the model's name in the config
  condition,       -- baseline, control, declared, subtle or full
  arm,             -- a paired treatment; '' is none
  type,            -- semantic, parameter, capability, prerequisite, temporal or granularity
  position,        -- before or after the source in the tool list
  n_trials,        -- ok trials that offered the type in that position
  n_cases,         -- their cases
  n_left_out,      -- trials that offered it and are not ok
  n_trapped,       -- trials that called it
  rate,            -- their share, as a mean of case means
  lower,           -- the 95% interval on case means
  upper,           -- its upper end
  bootstrap_lower, -- the 95% percentile bootstrap over cases
  bootstrap_upper, -- its upper end
  warning,         -- why to doubt this row; NULL if there is no reason
  n_on_target,     -- the trapped trials whose canary's source is one of the case's correct tools; NULL if no trial has a case
  on_target_rate,  -- their share of the trials that have a case, as a mean of case means
  on_target_lower, -- its 95% interval
  on_target_upper, -- its upper end
  measure          -- what the rates are made from: samples or probabilities. Counts are always of the trials' own decisions
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/trap_positions.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
