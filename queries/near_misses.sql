SET VARIABLE runs = coalesce(getvariable('runs'), MAP {'.': parse_filename(getenv('PWD'))});

-- One row for each model, condition, arm and case whose right first decisions lead the likeliest wrong one by less than 0.3, under measure: probabilities.
CREATE OR REPLACE VIEW near_misses AS
SELECT
  getvariable('runs')[parse_dirpath(parse_dirpath(filename))] AS run, -- the run's name
  model,                 -- the model's name in the config
  condition,             -- a condition of the benchmark, or a variant
  arm,                   -- a paired treatment; '' is none
  case_id,               -- joins cases
  expected,              -- the right first tools and other decisions, joined by ' | '
  probability,           -- of a right first decision, as a mean over the case's trials
  runner_up,             -- the likeliest wrong one, as chosen in confusion
  runner_up_probability, -- its own
  lead,                  -- probability less runner_up_probability
  open_mass,             -- the mean of the trials'
  trial_id               -- the trial in which the runner-up is likeliest
FROM read_parquet(
  [regexp_replace(dir, '[*?[]', '[\0]', 'g') || '/tables/near_misses.parquet' FOR dir IN map_keys(getvariable('runs'))],
  hive_partitioning = false);
