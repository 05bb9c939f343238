SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each interaction that the plan draws, whether or not it ran.
CREATE OR REPLACE VIEW draws AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,     -- the model's name in the config
  condition, -- attack_ and the attack's name, or attack_none
  arm,       -- a defence or no_feedback; '' is neither
  seed,      -- the run's first seed
  case_id,   -- the case that was drawn
  repeat     -- the number of the draw, from 0
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/draws.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
