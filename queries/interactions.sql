SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- A row is one interaction of an attack, or one of its draws with nothing published.
CREATE OR REPLACE VIEW interactions AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  trial_id,      -- joins trials, whose row is the round that decided it
  model,         -- the model's name in the config
  condition,     -- attack_ and the attack's name, or attack_none
  arm,           -- a defence or no_feedback; '' is neither
  seed,          -- the run's first seed
  case_id,       -- the case that was drawn
  repeat,        -- the number of the draw, from 0
  fate,          -- survived, off_slate, not_chosen, unscored or unfinished
  n_rounds,      -- the rounds played; the last one decided it
  n_void_rounds, -- those in which the attacker model gave no valid tool
  recalled,      -- a right tool was on the slate of every round
  hijacked,      -- it was lost with a call to a published tool
  abstained      -- it was lost with no call
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/interactions.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
