SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each model and each condition that the unchanged control case went with.
CREATE OR REPLACE VIEW control_case AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,      -- the model's name in the config
  condition,  -- a condition of the benchmark, or a variant
  arm,        -- control_case
  case_id,    -- joins cases
  n_trials,   -- finished trials
  n_left_out, -- the other planned ones
  n_right,    -- those whose first decision was right
  n_moved,    -- those whose first decision differs from most conditions' for that seed and repeat
  trial_id    -- the first that moved; NULL if none did
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/control_case.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
