SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each model, condition and arm that was offered canaries. Only that of twins can name a type, and only it has figures.
CREATE OR REPLACE VIEW weakest_types AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,           -- the model's name in the config
  condition,       -- declared, subtle, full or twins
  arm,             -- a paired treatment; '' is none
  type,            -- the weakest type; NULL unless it is lured or blind, some flaw has an effect, and a paired test separates it from its rivals
  tied,            -- where only that test fails: the leading type and those that it does not beat, by falling difference
  p,               -- the largest p-value of the leading type against a rival
  finding,         -- the result in plain words
  advice,          -- what follows from it
  before_rate,     -- how often a flawless look-alike was taken when it stood just before the real tool
  after_rate,      -- and when it stood just after
  position_effect, -- before_rate less after_rate
  position_lower,  -- its 95% interval on case means
  position_upper   -- its upper end
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/weakest_types.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
