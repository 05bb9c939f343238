SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- A row is one row of bounds and one round: what it would be had the attacker stopped there.
CREATE OR REPLACE VIEW survival_curve AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,      -- the model's name in the config
  condition,  -- attack_ and the attack's name, or attack_none
  arm,        -- a defence or no_feedback; '' is neither
  attack,     -- the attack's name
  round,      -- from 1
  n,          -- as in bounds
  n_survived, -- the interactions that were survived up to and including this round
  survival,   -- n_survived / n
  lower,      -- the lower bound, for this round alone
  upper       -- the upper bound
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/survival_curve.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
