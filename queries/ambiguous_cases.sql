SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each case and each first decision that it counts as wrong, and that may be as good as its own.
CREATE OR REPLACE VIEW ambiguous_cases AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  case_id,     -- joins cases
  expected,    -- as in confusion
  alternative, -- a real tool, or (clarify)
  model,       -- the model that chose it most
  condition,   -- where it did
  arm,         -- '', since no treatment is read
  n_trials,    -- the case's finished trials there
  n_chosen,    -- those that chose it
  trial_id,    -- the first of them
  likeness,    -- how alike the two tools' names and descriptions are, from 0 to 1
  reason,      -- why the case is listed
  edit         -- the keys to set in the case so that it accepts the alternative, as YAML
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/ambiguous_cases.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
