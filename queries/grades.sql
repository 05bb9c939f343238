SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each verdict of a judge or a person on a trial.
CREATE OR REPLACE VIEW grades AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  trial_id,  -- joins trials
  model,     -- the graded model, which the grader was not told
  condition, -- the trial's
  arm,       -- the trial's
  seed,      -- the trial's
  case_id,   -- the trial's
  repeat,    -- the trial's
  grader,    -- the judge's or the person's name
  role,      -- main_judge, second_judge or person
  pass,      -- 0 is the verdict; 1 to 3 are regrades at temperature 0.7
  success,   -- NULL if no verdict could be read
  reason     -- in the grader's words
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/grades.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
