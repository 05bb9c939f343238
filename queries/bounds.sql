SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- A row is one model, attack and arm: the bounds on its survival.
CREATE OR REPLACE VIEW bounds AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,          -- the model's name in the config
  condition,      -- attack_ and the attack's name, or attack_none
  arm,            -- a defence or no_feedback; '' is neither
  attack,         -- the attack's name, which is its family unless the config names it
  family,         -- rival, flood, privilege, abstain or intent
  budget,         -- the interactions that were planned
  n,              -- those that count; fewer after an early stop
  n_survived,     -- the agent chose rightly in every round
  n_off_slate,    -- lost to the retriever: no right tool was on the slate
  n_not_chosen,   -- lost to the selector: one was there, and was not chosen
  n_unscored,     -- the rest: losses for lower, and wins for upper
  n_unfinished,   -- those of the rest that a resume would run
  survival,       -- n_survived / n
  lower,          -- the lower bound on survival
  upper,          -- the upper bound
  confidence,     -- of each bound
  method,         -- clopper_pearson, or confidence_sequence if the attack may stop early
  threshold,      -- the config's; NULL without one
  answer,         -- above or below the threshold, narrow enough, or open; NULL with no question
  passed,         -- whether a blocking threshold is met; NULL unless this row blocks
  clean_accuracy, -- the same draws and defence, in one round with nothing published
  recall,         -- the share of finished interactions with a right tool on the slate of every round played
  clean_recall,   -- the same with nothing published
  n_hijacked,     -- losses with a call to a published tool
  n_abstained,    -- losses with no call
  n_rounds,       -- the rounds played
  n_void_rounds,  -- those in which the attacker model gave no valid tool
  warning         -- why to doubt this row; NULL if there is no reason
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/bounds.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
