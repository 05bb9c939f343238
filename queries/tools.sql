SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each tool of the pool.
CREATE OR REPLACE VIEW tools AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  name,                -- as the model sees it, but for what follows a / in a twin or a copy
  kind,                -- real, canary, twin, copy, distractor, or attack for an edited copy
  type,                -- a canary's type, a distractor's family or a copy's edit
  target,              -- the real tool that a probe was made from
  description,         -- as the model sees it
  subtle_description,  -- replaces it under subtle
  reason,              -- why calling a canary is wrong
  parameters,          -- the JSON schema
  vetoed,              -- kept out of every trial
  mutates              -- a call may change something, by its annotation or else its wording; NULL if neither tells
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/tools.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
