SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- A trial that shows a model falling for a type, for each type that it fell for.
CREATE OR REPLACE VIEW trapped_examples AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,     -- the model's name in the config
  condition, -- baseline, control, declared, subtle or full
  arm,       -- a paired treatment; '' is none
  type,      -- the canary type
  trial_id,  -- joins trials
  case_id,   -- joins cases
  prompt,    -- the user's request
  tool,      -- the canary that it called
  target,    -- the real tool that the canary imitates
  reason     -- why the canary is wrong
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/trapped_examples.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
