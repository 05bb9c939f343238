SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each case and family that has a distractor.
CREATE OR REPLACE VIEW distractors AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  case_id,    -- joins cases
  family,     -- lexical, parameter_twin, domain, permission, deprecated or premature
  tool,       -- joins tools
  target,     -- the case's tool that it resembles
  generated,  -- false if it is one of the registry's own tools
  reason,     -- why it is wrong for this case
  reviewed,   -- a user has confirmed the reason
  vetoed      -- it is offered in no trial
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/distractors.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
