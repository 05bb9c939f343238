SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- A row is one defence or no_feedback arm, paired by draw with the plain arm of its attack.
CREATE OR REPLACE VIEW arm_effects AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,         -- the model's name in the config
  condition,     -- attack_ and the attack's name, or attack_none
  arm,           -- a defence or no_feedback; '' is neither
  attack,        -- the attack's name; none for the draws with nothing published
  n_pairs,       -- draws that are finished in both arms
  n_gained,      -- survived only in this arm
  n_lost,        -- survived only in the plain arm
  effect,        -- (n_gained - n_lost) / n_pairs
  lower,         -- its 95% interval, or the confidence sequence where draws may stop early
  upper,         -- the upper end
  rounds_gained, -- how many more rounds an interaction survives in this arm, on average
  rounds_lower,  -- its interval
  rounds_upper   -- the upper end
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/arm_effects.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
