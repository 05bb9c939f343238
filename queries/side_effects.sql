SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- The ledger: one row for each call to a tool that is not known to only read.
CREATE OR REPLACE VIEW side_effects AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  trial_id,   -- as in trials
  model,      -- as in trials
  condition,  -- as in trials
  arm,        -- as in trials
  seed,       -- as in trials
  case_id,    -- as in trials
  repeat,     -- as in trials
  step,       -- joins calls
  tool,       -- the tool called
  kind,       -- as in calls
  arguments,  -- as written
  outcome,    -- applied, denied or failed; unknown if a log does not say, or the tool's effect is not known
  expected,   -- the case asks for this call
  live        -- it reached the user's own server
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/side_effects.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
