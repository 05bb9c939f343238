SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each pair of steps that followed each other, at one place in the ok traces of a model, condition and arm.
CREATE OR REPLACE VIEW transitions AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,     -- the model's name in the config
  condition, -- the condition of the trials
  arm,       -- a paired treatment; '' is none
  step,      -- the place of target in the trace, from 1
  source,    -- the step before; NULL at step 1
  target,    -- a tool with its mark, or an ending
  kind,      -- of the tool in target; NULL for an ending
  n_trials   -- trials that took this transition; under an attack, rounds
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/transitions.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
