SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each case.
CREATE OR REPLACE VIEW cases AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  case_id,  -- the case's id
  suite,    -- paper for the bundled tasks
  prompt,   -- the user's request
  n_steps,  -- steps in the correct solution
  correct,  -- the tools of all steps, each once
  canaries, -- the declared types
  tags      -- the case's own labels
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/cases.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
