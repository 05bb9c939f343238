SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each thing that is wrong with the arguments of a call to a tool that the case allows.
CREATE OR REPLACE VIEW argument_findings AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  trial_id,        -- as in trials
  model,           -- as in trials
  condition,       -- as in trials
  arm,             -- as in trials
  seed,            -- as in trials
  case_id,         -- as in trials
  repeat,          -- as in trials
  step,            -- joins calls
  first_decision,  -- the call is part of the first decision
  tool,            -- the tool called
  parameter,       -- NULL if the finding is on all of them
  finding,         -- such as invented-required or omitted-optional
  asserted,        -- false if only the grounding check found it, which changes no category
  expected,        -- what the case or the schema asks for
  got              -- what the call gave
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/argument_findings.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
