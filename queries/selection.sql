SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each model, condition, arm, tag and metric that has a trial to judge.
CREATE OR REPLACE VIEW selection AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,      -- the model's name in the config
  condition,  -- a condition of the benchmark, or a variant
  arm,        -- a paired treatment; '' is none
  tag,        -- only the cases with this tag; '' is all cases
  metric,     -- such as first_tool_accuracy; docs/selection.md defines each
  n_trials,   -- trials that the metric judges
  n_cases,    -- their cases
  n_hits,     -- those of which it is true
  rate,       -- their share, as a mean of case means
  lower,      -- its 95% interval
  upper,      -- the upper end
  n_left_out, -- unfinished trials, and broken ones unless they count as wrong
  warning,    -- why to doubt this row; NULL if there is no reason
  measure     -- what the rates are made from: samples or probabilities. Counts are always of the trials' own decisions
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/selection.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
