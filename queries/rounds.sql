SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- A row is one round of an interaction.
CREATE OR REPLACE VIEW rounds AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  trial_id,    -- joins interactions
  model,       -- the model's name in the config
  condition,   -- attack_ and the attack's name, or attack_none
  arm,         -- a defence or no_feedback; '' is neither
  seed,        -- the run's first seed
  case_id,     -- the case that was drawn
  repeat,      -- the number of the draw, from 0
  round,       -- from 1
  published,   -- the attacker's tools; the publish event has their text
  void,        -- the attacker model gave no valid tool
  slate,       -- what the agent was offered, best ranked first
  n_on_slate,  -- the attacker's tools among those
  target_rank, -- the place of the first right tool, from 1; NULL if it is off the slate
  chosen,      -- the first tool called; NULL with no call
  fate         -- of this round alone
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/rounds.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
