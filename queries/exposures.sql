SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each canary type that a trial offered.
CREATE OR REPLACE VIEW exposures AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  trial_id,         -- a hash of the next six columns
  model,            -- the model's name in the config
  condition,        -- baseline, control, declared, subtle or full
  arm,              -- a paired treatment; '' is none
  seed,             -- the seed that ordered the tools
  case_id,          -- joins cases
  repeat,           -- from 0
  status,           -- the trial's; rates use only ok
  type,             -- semantic, parameter, capability, prerequisite, temporal or granularity
  n_before,         -- canaries of the type that stood before their source
  n_after,          -- those that stood after it
  trapped,          -- the trial called a canary of the type
  trapped_before,   -- it called one that stood before its source
  trapped_after,    -- it called one that stood after its source
  on_target,        -- it called one whose source is among the case's correct tools; NULL without a case
  on_target_before, -- it called such a one that stood before its source
  on_target_after,  -- it called such a one that stood after its source
  order_group       -- the trial's
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/exposures.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
