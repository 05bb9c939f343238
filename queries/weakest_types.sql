SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each model, condition and arm that was offered canaries.
CREATE OR REPLACE VIEW weakest_types AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,     -- the model's name in the config
  condition, -- baseline, control, declared, subtle or full
  arm,       -- a paired treatment; '' is none
  type,      -- the weakest type; NULL unless a paired test separates it from every other
  tied,      -- otherwise the leading type and those not separated from it, by falling rate
  p,         -- the largest p-value of the leading type against another
  finding    -- the result in plain words
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/weakest_types.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
