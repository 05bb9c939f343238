SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each property, checked on the abstract model of a model, condition and arm, which has paths that no trial took.
CREATE OR REPLACE VIEW predictions AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,                  -- the model's name in the config
  condition,              -- the condition of the trials
  arm,                    -- a paired treatment; '' is none
  property,               -- its name
  holds,                  -- NULL when it is unknown, and warning says why
  origin,                 -- observed if a trial took the counterexample, spliced if none did
  trial_ids,              -- that trial, or the trials whose parts it joins, in order
  counterexample,         -- its calls and ending
  smv_file,               -- the checked model, within the run
  checker,                -- the other program that agreed, with its version
  checker_counterexample, -- the path that that program gave
  warning                 -- why the verdict is unknown, or what limits it
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/predictions.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
