SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- How each tested model and each judge was set up.
CREATE OR REPLACE VIEW model_settings AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,        -- the model's name in the config
  role,         -- tested, baseline, judge or second judge
  identifier,   -- the name that requests give
  provider,     -- from the config's about
  tier,         -- from the config's about
  server,       -- from the config's about
  quantisation, -- from the config's about
  thinking,     -- from the config's about
  params,       -- sampling and the like, as JSON; NULL for the server's defaults
  max_turns     -- the turn limit; NULL for a judge
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/model_settings.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
