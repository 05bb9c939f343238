SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each property, checked on the ok trials of a model, condition and arm.
CREATE OR REPLACE VIEW verdicts AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,          -- the model's name in the config
  condition,      -- baseline, control, declared, subtle or full
  arm,            -- a paired treatment; '' is none
  property,       -- its name
  statement,      -- the property in plain words
  formula,        -- the property in temporal logic
  holds,          -- NULL when there is no ok trial
  vacuous,        -- it holds only because its trigger never occurred
  n_trials,       -- ok trials
  n_left_out,     -- the other trials
  n_violations,   -- trials that break it
  trial_id,       -- of a shortest counterexample
  counterexample, -- that trial's calls and ending
  smv_file        -- the checked model, within the run
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/verdicts.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
